"""linkedtv import"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from linkedtv.cli.output import counted, print_json, tell
from linkedtv.cli.reading import FILE, read_files, time_options
from linkedtv.cli.session import Session
from linkedtv.errors import InputError

if TYPE_CHECKING:
    from linkedtv.content.model import Item
    from linkedtv.content.readers import Reading


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--chapters", type=FILE, help="The chapter file that belongs to the subtitles.")
@click.option("--media", metavar="URL", help="The address of the video or audio.")
@click.option("--id", help="The item's id; otherwise the file's name.")
@click.option(
    "--replace", is_flag=True, help="Replace a stored item of the file's name even if its text is another."
)
@click.option("--title")
@click.option("--lang", help="The language, such as en or de, where the file does not say.")
@click.option("--draft", is_flag=True, help="Keep it from viewers until an editor publishes it.")
@click.option("--dry-run", is_flag=True, help="Print what was read, as JSON, and store nothing.")
@click.option(
    "--fetch-linked", is_flag=True, help="Fetch the transcripts and chapter files that a feed links to."
)
@click.option(
    "--max-fetches", default=200, show_default=True, type=click.IntRange(1), help="The most files to fetch."
)
@time_options
@click.pass_obj
def command(
    session: Session, /, files: tuple[Path, ...], replace: bool, draft: bool, dry_run: bool, **options: Any
) -> None:
    """Add content, and link its text where no entities are given."""
    from linkedtv.cli.uploading import upload_groups

    if len(files) > 1 and any(options[name] for name in ("chapters", "media", "id")):
        raise InputError("--chapters, --media and --id describe one programme; import its file on its own")
    fetch_linked, max_fetches = options.pop("fetch_linked"), options.pop("max_fetches")
    if fetch_linked:
        from linkedtv.content.fetching import FetchSettings, limited_fetch

        options["fetch"] = limited_fetch(FetchSettings.load(session.folder), max_fetches)
    readings = read_files(files, **options)
    placed = _placed(readings)
    _refuse_repeated_ids(placed)
    for _, item in placed:
        item.draft |= draft
    if dry_run:
        from linkedtv.content.library import with_proposed_chapters

        items = (with_proposed_chapters(item) for _, item in placed)
        print_json([item.model_dump(mode="json", exclude_defaults=True) for item in items])
        return
    groups = [
        (_placed(reading for reading in readings if not reading.named_by_file), {}),
        (_placed(reading for reading in readings if reading.named_by_file), {"only_revisions": not replace}),
    ]
    counts = upload_groups(session.api, "/items", groups, 2000)
    session.api.settle()
    tell(
        f"{counted(counts['added'], 'item')} added, {counts['changed']:,} changed, {counts['unchanged']:,} unchanged."
    )


def _placed(readings: Iterable[Reading]) -> list[tuple[str, Item]]:
    return [pair for reading in readings for pair in zip(reading.places, reading.items, strict=True)]


def _refuse_repeated_ids(placed: list[tuple[str, Item]]) -> None:
    """The API sees one batch at a time, so it cannot notice a repeat between two."""
    first_places: dict[str | None, str] = {}
    for place, item in placed:
        for part_id in (item.id, *(chapter.id for chapter in item.chapters)):
            if part_id in first_places:
                raise InputError(
                    f"{place}: the id {part_id!r} is already used in {first_places[part_id]}; give each its own"
                )
            first_places[part_id] = place
