"""What `transcribe` and `ocr` share: their options, the progress bar, and where the text goes."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import click

from linkedtv.cli.output import counted, tell
from linkedtv.cli.progress import progress_shown
from linkedtv.cli.reading import FILE
from linkedtv.cli.session import Session
from linkedtv.errors import InputError
from linkedtv.operation.progress import job

if TYPE_CHECKING:
    from linkedtv.content.model import Item
    from linkedtv.media.decoding import Recording
    from linkedtv.media.timed_text import TimedText


def media_options[Command: Callable[..., Any]](command: Command) -> Command:
    options = (
        click.argument("path", metavar="MEDIA", type=FILE),
        click.option("--lang", help="The language, such as en or de."),
        click.option("--import", "add", is_flag=True, help="Add the programme instead of printing WebVTT."),
        click.option("--id", help="With --import: the item's id; otherwise the file's name."),
        click.option("--title", help="With --import: the programme's title."),
        click.option(
            "--media", metavar="URL", help="With --import: the address at which viewers get the file."
        ),
        click.option("--draft", is_flag=True, help="With --import: keep it from viewers for now."),
        click.option("--replace", is_flag=True, help="With --import: replace an item that has this id."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def read_media(
    session: Session, read: Callable[[Recording], TimedText], path: Path, add: bool, **given: Any
) -> None:
    """Print what `read` finds, or import it. The options are checked first, as reading may take hours."""
    from linkedtv.media.decoding import Recording
    from linkedtv.media.timed_text import as_webvtt

    if not add and (idle := [name for name, value in given.items() if value and name != "lang"]):
        raise InputError(f"--{idle[0]} describes the imported programme; add --import")
    replace = given.pop("replace")
    item = _programme(path, given)
    if add and not replace:
        _refuse_existing(session, item.id)
    with path.open("rb") as file, progress_shown(), job("Seconds read") as reading:

        def advance(position: float, length: float | None) -> None:
            reading.done, reading.total = int(position), round(length) if length else None

        timed = read(Recording(str(path), file, progress=advance))
    if add:
        _import(session, path, item, timed)
    else:
        click.echo(as_webvtt(timed).encode(), nl=False)
        tell(f"{counted(len(timed.cues), 'cue')} found.")


def _programme(path: Path, given: dict[str, Any]) -> Item:
    from pydantic import ValidationError

    from linkedtv.content.model import Item
    from linkedtv.records import describe_fault

    fields = {"id": path.stem, "kind": "programme", "title": given["id"] or path.stem}
    try:
        return Item.model_validate(fields | {name: value for name, value in given.items() if value})
    except ValidationError as error:
        raise InputError(f"--{describe_fault(error)}") from error


def _refuse_existing(session: Session, item_id: str) -> None:
    """Recognised text must not silently take the place of real subtitles."""
    # A session of its own, so that the data folder is not held while the file is read.
    with Session() as brief:
        brief.path = session.path
        try:
            brief.api.get(f"/items/{quote(item_id, safe='')}")
        except InputError:
            return
    raise InputError(f"there is already an item {item_id!r}; give another --id, or --replace")


def _import(session: Session, path: Path, item: Item, timed: TimedText) -> None:
    from linkedtv.cli.uploading import upload

    if not timed.cues:
        raise InputError(f"{path}: no text was found in it, so nothing was imported")
    item = item.model_copy(update={"cues": timed.cues, "lang": item.lang or timed.lang})
    upload(session.api, "/items", [(str(path), item)], 1)
    session.api.settle()
    tell(f"Imported {item.id!r} with {counted(len(timed.cues), 'cue')}.")
