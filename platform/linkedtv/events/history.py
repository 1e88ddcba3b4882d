"""Event history from JSON Lines, a JSON array, CSV or xlsx, read as a stream."""

import json
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, get_args

from linkedtv.content.readers.json_values import json_records
from linkedtv.content.readers.source import ZIP_SIGNATURE, Source, open_file, text_stream, validated
from linkedtv.content.readers.table import Columns, Table, as_text
from linkedtv.content.readers.times import Calendar, convert, read_number, read_seconds
from linkedtv.errors import InputError
from linkedtv.events.model import Action, Event

Records = Iterator[tuple[str, dict[str, Any]]]

COLUMNS = Columns(
    {
        "id": "eventid ereignisid id",
        "viewer": "viewer viewerid user userid zuschauer zuschauerid nutzer nutzerid benutzer benutzerid",
        "item": "item itemid contentid programmeid programme program videoid articleid article video "
        "beitrag beitragid beitragsid sendung sendungid sendungsid artikel inhalt",
        "action": "action aktion event eventtype ereignis",
        "value": "value wert rating bewertung",
        "time": "time timestamp datetime zeitpunkt zeitstempel zeit uhrzeit",
        "date": "date datum day tag",
        "position": "position pos offset",
        "context": "context kontext",
    },
    required=(("viewer",), ("item",), ("action",)),
    prefix=("context", "context|kontext"),
)
_PLAIN_FIELDS = COLUMNS.words.keys() - {"context"}
_TRUTH = {"true": True, "wahr": True, "false": False, "falsch": False}
_ACTIONS: dict[str, str] = {action.replace("_", ""): action for action in get_args(Action)}
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d")


def read_events(
    source_path: Path,
    timezone: str | None = None,
    dayfirst: bool | None = None,
    notes: list[str] | None = None,
) -> Iterator[tuple[str, Event]]:
    """Each event with its place. After the last one, `notes` holds what was skipped or assumed."""
    name = str(source_path)
    table = Table(name, partial(open_file, source_path), COLUMNS)
    if _is_json(source_path):
        records, seconds = _json_records(source_path), read_seconds
        calendar = Calendar(
            timezone, dayfirst, lambda: (one.get("time") for _, one in _json_records(source_path))
        )
    else:
        records, seconds = _table_records(table), table.read_seconds
        calendar = Calendar(timezone, dayfirst, lambda: table.values("time", "date"))
    readers: dict[str, Callable[[Any], Any]] = {
        "time": calendar.read,
        "value": read_number,
        "position": seconds,
    }
    place = None
    try:
        for place, record in records:
            if isinstance(action := record.get("action"), str):
                record["action"] = _action(action[:100])
            yield place, validated(Event, convert(record, readers, place), place)
    except UnicodeError as error:
        raise InputError(f"{name}: mixes text encodings ({error}); save all of it as UTF-8") from error
    if notes is not None:
        notes += table.notes + calendar.notes(name) + ([] if place else [f"{name}: holds no events"])


@lru_cache(maxsize=256)
def _action(spelling: str) -> str:
    return _ACTIONS.get(re.sub(r"[\s_]|-(?=\w)", "", spelling.lower()), spelling)


def _is_json(path: Path) -> bool:
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: is a folder or a pipe; give a file")
    with open_file(path) as file:
        head = file.read(4096)
    if head.startswith(ZIP_SIGNATURE):
        return False
    Source(str(path), head).refuse_binary()
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    return start[:1] in (b"{", b"[", b"")


def _json_records(path: Path) -> Records:
    with open_file(path) as file:
        yield from json_records(str(path), text_stream(str(path), file))


def _table_records(table: Table) -> Records:
    for place, record in table.records():
        as_text(record, ("id", "viewer", "item"), place)
        if "date" in record:
            record["time"] = _joined(record.pop("date"), record.get("time"))
        if not record.keys() <= _PLAIN_FIELDS:
            record["context"] = _context(record, place)
        yield place, record


def _joined(date: Any, time: Any) -> Any:
    if time is None or not _TIME_OF_DAY.match(str(time)):
        return date if time is None else time
    return f"{date.date() if isinstance(date, datetime) else date} {time}"


def _context(record: dict[str, Any], place: str) -> dict[str, Any]:
    """From a cell of JSON, and from columns such as `context.place`."""
    try:
        context: dict[str, Any] = {**json.loads(record.get("context", "{}"))}
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(
            f'{place}: context: write JSON such as {{"place": "home"}}, or use a column named context.place'
        ) from error
    for name in [name for name in record if name.startswith("context.")]:
        value = record.pop(name)
        context[name.removeprefix("context.")] = _TRUTH.get(str(value).lower(), str(value))
    return context
