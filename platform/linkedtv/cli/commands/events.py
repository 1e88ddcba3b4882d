"""linkedtv events"""

from pathlib import Path

import click

from linkedtv.cli.output import counted, tell
from linkedtv.cli.reading import FILE, time_options
from linkedtv.cli.session import Session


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
    from linkedtv.events.history import read_events

    notes: list[str] = []
    events = (placed for path in files for placed in read_events(path, timezone, dayfirst, notes))
    counts = upload(session.api, "/events", events, 10_000, consented=consented)
    session.api.settle()
    for note in notes:
        tell(f"Note: {note}")
    known = f", {counts['duplicates']:,} already known" if counts["duplicates"] else ""
    tell(f"{counted(counts['stored'], 'event')} stored{known}.")
