"""The options that say how content files are read, shared by the commands that read them."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from linkedtv.cli.output import tell

if TYPE_CHECKING:
    from linkedtv.content.readers import Reading

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def time_options[Command: Callable[..., Any]](command: Command) -> Command:
    zone = click.option(
        "--timezone", metavar="ZONE", help="For times without one, such as Europe/Berlin; otherwise UTC."
    )
    order = click.option(
        "--dayfirst/--monthfirst", default=None, help="How to read a date such as 01/02/2024."
    )
    return zone(order(command))


def read_files(paths: Iterable[Path], chapters: Path | None = None, **options: Any) -> list[Reading]:
    """What each file holds. The readers' notes go to standard error."""
    from linkedtv.content.readers import ReadOptions, Source, read_items

    read_options = ReadOptions(chapters=Source.from_path(chapters) if chapters else None, **options)
    readings = []
    for path in paths:
        reading = read_items(Source.from_path(path), read_options)
        readings.append(reading)
        for note in reading.notes:
            tell(f"Note: {note}")
    return readings
