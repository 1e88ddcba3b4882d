"""Tables of content: a list of items, or the rundown of one programme."""

import re
from io import BytesIO
from itertools import islice
from typing import Any

from linkedtv.content.readers.programme import BROADCAST_START, HOUR, LONGEST_LEADER, clock, read_programme
from linkedtv.content.readers.source import Reading, ReadOptions, Source
from linkedtv.content.readers.table import Columns, Table, as_text
from linkedtv.content.readers.timeline import Timeline
from linkedtv.content.readers.times import Calendar, convert
from linkedtv.errors import InputError

_DESCRIBED = {
    "title": "title titel headline ueberschrift schlagzeile chapter chaptertitle kapitel story slug "
    "thema topic beitrag segment name",
    "text": "text body content inhalt description beschreibung summary zusammenfassung script moderation",
    "kind": "kind",
    "lang": "lang language sprache",
    "url": "url link adresse",
    "entities": "entities entitaeten",
}
_TOTAL = re.compile(r"(totals?|sum|summe|gesamt(dauer|länge)?):?", re.I).fullmatch
_TIMED = {
    "start": "start starttime begin beginn anfang startzeit in tcin timecodein timecode tc from von",
    "end": "end endtime ende endzeit out tcout timecodeout stop to bis",
    "duration": "duration dauer length laenge dur",
}
RUNDOWN = Columns(
    _DESCRIBED | _TIMED | {"id": "id chapterid kapitelid", "start": _TIMED["start"] + " time zeit uhrzeit"},
    required=(("title", "text"), ("start", "duration")),
)
ITEMS = Columns(
    _DESCRIBED
    | {
        "id": "id itemid guid kennung articleid artikelid programmeid",
        "kind": "kind type typ art",
        "media": "media mediaurl video videourl audio medien",
        "image": "image imageurl bild thumbnail",
        "published": "published publishedat pubdate veroeffentlicht date datum sendedatum",
        "expires": "expires expiresat expiry ablauf ablaufdatum verfuegbarbis",
        "draft": "draft entwurf",
    },
    required=(("id", "url"),),
)
_WORDS = ("id", "title", "text", "kind", "lang", "entities")
_GERMAN_TRUTH = {"ja": True, "wahr": True, "x": True, "nein": False, "falsch": False}


def _table(source: Source, columns: Columns) -> Table:
    return Table(source.name, lambda: BytesIO(source.data), columns)


def _first_fields(source: Source, columns: Columns) -> set[str]:
    try:
        return {name for _, record in islice(_table(source, columns).records(), 5) for name in record}
    except InputError:
        return set()


def _is_rundown(source: Source) -> bool:
    timed = _first_fields(source, RUNDOWN)
    return (
        bool(timed)
        and ("start" in timed or "id" not in timed)
        and "published" not in _first_fields(source, ITEMS)
    )


def _described(record: dict[str, Any], place: str) -> dict[str, Any]:
    as_text(record, _WORDS, place)
    if "entities" in record:
        # An IRI may hold a comma, so a comma alone does not separate two.
        iris = re.split(r"[;,]?\s+|[|;]|,(?=https?:|dbr:)", record["entities"])
        record["entities"] = [{"iri": iri} for iri in iris if iri]
    return record


def read(source: Source, options: ReadOptions) -> Reading:
    if _is_rundown(source):
        return read_programme(source, options, is_chapter_file=True)
    table = _table(source, ITEMS)
    calendar = Calendar(options.timezone, options.dayfirst, lambda: table.values("published", "expires"))
    readers: dict[str, Any] = {
        "published": calendar.read,
        "expires": calendar.read,
        "draft": lambda word: _GERMAN_TRUTH.get(str(word).lower(), word),
    }
    reading = Reading()
    for place, record in table.records():
        if record.keys() == {"id"}:
            reading.notes.append(f"{place}: skipped a row that has only an id: {str(record['id'])[:60]!r}")
            continue
        if "id" not in record and "url" in record:
            record["id"] = record["url"]
        reading.add(convert(_described(record, place), readers, place), place)
    reading.notes += table.notes + calendar.notes(source.name)
    return reading


def read_rundown(source: Source) -> Timeline:
    table, timeline = _table(source, RUNDOWN), Timeline()
    readers: dict[str, Any] = dict.fromkeys(_TIMED, lambda value: _position(table, value))
    previous_end: float | None = 0
    for place, record in table.records():
        if table.sheets_read > 1:
            raise InputError(f"{place}: a second sheet holds a rundown; keep one programme to a workbook")
        if not record.keys() & _TIMED.keys():
            timeline.notes.append(
                f"{place}: skipped a row with no time: {str(next(iter(record.values())))[:60]!r}"
            )
            continue
        if timeline.chapters and _TOTAL(str(record.get("title", ""))):
            timeline.notes.append(f"{place}: skipped the row of totals")
            continue
        convert(_described(record, place), readers, place)
        if record.setdefault("start", previous_end) is None:
            raise InputError(f"{place}: has no start, and the row before it has no end or duration; add one")
        if "duration" in record:
            record.setdefault("end", round(record["start"] + record.pop("duration"), 3))
        if record.get("id", "").isdecimal():
            del record["id"]  # a running number, which other programmes use too
        previous_end = record.get("end")
        timeline.add_chapter(record, place)
    timeline.notes += table.notes
    first = min((chapter.start for chapter in timeline.chapters), default=0)
    if first >= HOUR and not BROADCAST_START - LONGEST_LEADER <= first < BROADCAST_START + HOUR:
        timeline.origin = first  # times of day
    elif LONGEST_LEADER < first < HOUR:
        timeline.notes.append(
            f"{source.name}: the first chapter starts at {clock(first)}; if that was a time of day, add seconds"
        )
    return timeline


def _position(table: Table, value: Any) -> float:
    seconds = table.read_seconds(value)
    if not isinstance(seconds, int | float):
        raise ValueError(f"{value} is a date; write the position within the programme, as H:MM:SS")
    return seconds
