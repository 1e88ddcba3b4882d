"""linkedtv events"""

import sys
from collections.abc import Iterator
from hashlib import file_digest
from pathlib import Path
from typing import TYPE_CHECKING

import click

from linkedtv.cli.output import counted, tell
from linkedtv.cli.progress import progress_hidden, progress_shown
from linkedtv.cli.reading import FILE, time_options
from linkedtv.cli.session import Session
from linkedtv.errors import InputError
from linkedtv.operation.progress import tracked

if TYPE_CHECKING:
    from linkedtv.events.model import Event


@click.group("events")
def command() -> None:
    """Work with viewers' events."""


@command.command("import")
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--consented", is_flag=True, help="Record that you hold these viewers' consent.")
@time_options
@click.pass_obj
def import_events(
    session: Session, files: tuple[Path, ...], consented: bool, timezone: str | None, dayfirst: bool | None
) -> None:
    """Add history from JSON Lines, JSON, CSV or xlsx."""
    from linkedtv.cli.uploading import upload
    from linkedtv.content.readers.times import ASSUMED_UTC
    from linkedtv.events.history import read_events

    notes: list[str] = []

    def events() -> Iterator[tuple[str, Event]]:
        for path in files:
            yield from _named(read_events(path, timezone, dayfirst, notes), path)
        # Nothing is stored before all is read.
        if any(note.endswith(ASSUMED_UTC) for note in notes):
            _confirm_utc()
            notes.append("importing these events again with --timezone would store them a second time")

    api = session.api
    with progress_shown():
        counts = upload(api, "/events", tracked("Checking events", events()), 10_000, consented=consented)
    api.settle()
    for note in notes:
        tell(f"Note: {note}")
    known = f", {counts['duplicates']:,} already known" if counts["duplicates"] else ""
    tell(f"{counted(counts['stored'], 'event')} stored{known}.")


def _confirm_utc() -> None:
    """Under another zone they would be other events, so a second import could not mend the first."""
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return
    with progress_hidden():
        if not click.confirm("Some times have no zone. Store them as UTC?", err=True):
            raise InputError("nothing was stored; give the zone, such as --timezone Europe/Berlin")


def _named(events: Iterator[tuple[str, Event]], path: Path) -> Iterator[tuple[str, Event]]:
    """An event with neither id nor time is known by its place in this very file, so a second import skips it."""
    with path.open("rb") as file:
        content = file_digest(file, "sha256").hexdigest()
    for number, (place, event) in enumerate(events):
        if event.id is None and event.time is None:
            event.id = f"{content}-{number}"
        yield place, event
