"""XMLTV programme guides."""

import re
from datetime import UTC, datetime
from typing import Any

from linkedtv.content.readers.markup import Element, words_in, xml_elements
from linkedtv.content.readers.source import Reading, ReadOptions, Source, language
from linkedtv.content.readers.times import Calendar, convert
from linkedtv.errors import InputError

_TIME = re.compile(r"\s*(\d{4})(\d\d)(\d\d)(\d\d)?(\d\d)?(\d\d)?\s*(\S*)\s*")
_USED = frozenset(("title", "sub-title", "desc", "category", "keyword", "credits", "url", "icon"))


def read(source: Source, options: ReadOptions) -> Reading:
    reading, calendar, unused = Reading(), Calendar(options.timezone, options.dayfirst), set[str]()
    for programme in xml_elements(source, "programme"):
        place = source.line(programme.sourceline)
        reading.add(_fields(programme, calendar, place, unused), place)
    if unused:
        reading.notes.append(f"{source.name}: ignored {', '.join(sorted(unused)[:30])}")
    reading.notes += calendar.notes(source.name)
    return reading


def _start(programme: Element, calendar: Calendar, place: str) -> datetime:
    if not (match := _TIME.fullmatch(programme.get("start", ""))):
        raise InputError(f'{place}: a programme needs a start such as start="20241231201500 +0100"')
    start: datetime = convert(
        {"start": "{}-{}-{} {}:{}:{} {}".format(*match.groups("00"))}, {"start": calendar.read}, place
    )["start"]
    return start


def _fields(programme: Element, calendar: Calendar, place: str, unused: set[str]) -> dict[str, Any]:
    title, channel = programme.find("title"), programme.get("channel")
    if title is None or not words_in(title) or not channel:
        raise InputError(f"{place}: XMLTV requires a channel and a <title> for each programme; add them")
    lang, start = title.get("lang"), _start(programme, calendar, place)
    parts: dict[str, list[str]] = {}
    for child in programme.iterchildren("{*}*"):
        if child.tag not in _USED:
            unused.add(f"<{child.tag}>")
        elif child.tag in ("title", "desc", "sub-title") and child.tag in parts and child.get("lang") != lang:
            unused.add("texts in further languages")
        elif child.tag == "credits":
            parts["credits"] = [" ".join((person.text or "").split()) for person in child]
        else:
            parts.setdefault(child.tag, []).append(child.get("src") or words_in(child))
    if "stop" in programme.attrib:
        unused.add("stop times (a programme stays on offer after its broadcast)")
    topics = parts.get("category", []) + parts.get("keyword", [])
    lists = (", ".join(filter(None, words)) for words in (topics, parts.get("credits", [])))
    lines = [*parts["title"][1:], *parts.get("sub-title", []), *parts.get("desc", []), *lists]
    # Guides do list several programmes in one slot, so the title is part of the id.
    name = "-".join(re.findall(r"\w+", parts["title"][0].lower()))[:60]
    clump = programme.get("clumpidx", "0").partition("/")[0]
    return {
        "id": f"{channel}-{start.astimezone(UTC):%Y%m%dT%H%M%SZ}-{name}"
        + ("" if clump == "0" else f"-{clump}"),
        "kind": "programme",
        "title": parts["title"][0],
        "text": "\n".join(filter(None, lines)) or None,
        "lang": language(lang),
        "published": start,
        "url": parts.get("url", [""])[0] or None,
        "image": parts.get("icon", [""])[0] or None,
    }
