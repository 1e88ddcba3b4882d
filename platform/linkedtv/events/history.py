"""Event history from a file, read as a stream."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from linkedtv.content.readers.json_values import json_records
from linkedtv.content.readers.source import validated
from linkedtv.content.readers.times import Calendar, convert, read_number, read_seconds
from linkedtv.events.model import Event


def _records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    with path.open(encoding="utf-8-sig") as stream:
        yield from json_records(str(path), stream)


def read_events(
    source_path: Path, timezone: str | None = None, dayfirst: bool | None = None
) -> Iterator[tuple[str, Event]]:
    calendar = Calendar(
        timezone, dayfirst, lambda: (record.get("time") for _, record in _records(source_path))
    )
    readers = {"time": calendar.read, "value": read_number, "position": read_seconds}
    for place, record in _records(source_path):
        yield place, validated(Event, convert(record, readers, place), place)
