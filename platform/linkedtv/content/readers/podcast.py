"""The chapter and transcript files of podcasts: Podcasting 2.0 JSON and HTML, and Podlove."""

from collections.abc import Iterator
from io import StringIO
from itertools import pairwise
from typing import Any

from linkedtv.content.model import Cue
from linkedtv.content.readers.json_values import json_records
from linkedtv.content.readers.markup import Element, html_root, words_in, xml_root
from linkedtv.content.readers.source import Source
from linkedtv.content.readers.timeline import Timeline
from linkedtv.content.readers.times import convert, read_seconds
from linkedtv.errors import InputError

WORDS_A_SECOND = 2.5
LONGEST_JOINED_CUE = 6
_TIMES = {"start": read_seconds, "end": read_seconds}


def _document(source: Source) -> dict[str, Any]:
    records = [record for _, record in json_records(source.name, StringIO(source.text))]
    return records[0] if len(records) == 1 and "startTime" not in records[0] else {"chapters": records}


def _entries(source: Source, document: dict[str, Any], key: str) -> Iterator[tuple[str, dict[str, Any]]]:
    entries = document.get(key)
    if not isinstance(entries, list):
        raise InputError(f"{source.name}: needs a list called {key!r}")
    for number, entry in enumerate(entries, 1):
        place = f"{source.name}, {key[:-1]} {number}"
        if not isinstance(entry, dict) or "startTime" not in entry:
            raise InputError(f"{place}: needs a startTime")
        yield (
            place,
            convert(entry | {"start": entry["startTime"], "end": entry.get("endTime")}, _TIMES, place),
        )


def read_chapters(source: Source) -> Timeline:
    document = _document(source)
    timeline = Timeline(title=document.get("title"))
    for place, entry in _entries(source, document, "chapters"):
        if entry.get("toc") is False:
            timeline.notes.append(f"{place}: skipped, as it is marked as not in the table of contents")
        else:
            timeline.add_chapter({name: entry.get(name) for name in ("start", "end", "title", "url")}, place)
    return timeline


def read_transcript(source: Source) -> Timeline:
    """Segments of single words are joined into phrases, since a cue serves as a pseudo-shot."""
    timeline, speaker, joinable = Timeline(), None, False
    for place, entry in _entries(source, _document(source), "segments"):
        if not isinstance(text := entry.get("body"), str):
            raise InputError(f"{place}: needs a body of text")
        count, is_word = len(timeline.cues), len(text.split()) == 1
        timeline.add_cue(
            entry["start"], entry["start"] if entry["end"] is None else entry["end"], text, place
        )
        if (
            joinable
            and is_word
            and count
            and entry.get("speaker") == speaker
            and _continues(*timeline.cues[-2:])
        ):
            word, phrase = timeline.cues.pop(), timeline.cues[-1]
            phrase.text, phrase.end = f"{phrase.text} {word.text}", max(phrase.end, word.end)
        speaker, joinable = entry.get("speaker"), is_word
    return timeline


def _continues(phrase: Cue, word: Cue) -> bool:
    is_close = phrase.start <= word.start < min(phrase.end + 1, phrase.start + LONGEST_JOINED_CUE)
    return is_close and not phrase.text.endswith((".", "?", "!"))


def read_html_transcript(source: Source) -> Timeline:
    timeline = Timeline(notes=[f"{source.name}: gives no end times, so they were estimated"])
    start = 0
    for element in html_root(source.text).iter("time", "p"):
        place, text = source.line(element.sourceline), words_in(element)
        if element.tag == "time":
            start = convert({"start": text}, _TIMES, place)["start"]
        else:
            timeline.add_cue(start, start + len(text.split()) / WORDS_A_SECOND, text, place)
    for cue, following in pairwise(timeline.cues):
        cue.end = following.start if following.start > cue.start else cue.end
    return timeline


def podlove_chapters(source: Source, chapters: Element) -> Timeline:
    timeline = Timeline()
    for chapter in chapters.iterchildren("{*}chapter"):
        place = source.line(chapter.sourceline)
        fields = {"start": chapter.get("start"), "title": chapter.get("title"), "url": chapter.get("href")}
        timeline.add_chapter(convert(fields, _TIMES, place), place)
    return timeline


def read_podlove(source: Source) -> Timeline:
    return podlove_chapters(source, xml_root(source))
