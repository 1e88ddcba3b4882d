"""Items as JSON or JSON Lines."""

from collections.abc import Iterator
from io import StringIO
from typing import Any

from linkedtv.content.model import Item
from linkedtv.content.readers.json_values import json_records
from linkedtv.content.readers.source import Reading, ReadOptions, Source
from linkedtv.content.readers.times import Calendar, convert, read_seconds

DATES = ("published", "expires")


def _records(source: Source) -> Iterator[tuple[str, dict[str, Any]]]:
    for place, record in json_records(source.name, StringIO(source.text)):
        wrapped = record.get("items") if "id" not in record else None
        if isinstance(wrapped, list) and all(isinstance(inner, dict) for inner in wrapped):
            yield from ((f"{source.name}, item {number}", inner) for number, inner in enumerate(wrapped, 1))
        else:
            yield place, record


def read(source: Source, options: ReadOptions) -> Reading:
    calendar = Calendar(
        options.timezone,
        options.dayfirst,
        lambda: (record.get(name) for _, record in _records(source) for name in DATES),
    )
    dates = dict.fromkeys(DATES, calendar.read)
    reading, unknown = Reading(), set[str]()
    for place, record in _records(source):
        record = {name: value for name, value in record.items() if value is not None}
        unknown |= record.keys() - Item.model_fields.keys()
        chapters = record.get("chapters")
        for chapter in chapters if isinstance(chapters, list) else []:
            if isinstance(chapter, dict):
                convert(chapter, {"start": read_seconds, "end": read_seconds}, place)
        reading.add(convert(record, dates, place), place)
    if unknown:
        reading.notes.append(
            f"{source.name}: ignored the fields {', '.join(map(repr, sorted(unknown)[:20]))}"
        )
    reading.notes += calendar.notes(source.name)
    return reading
