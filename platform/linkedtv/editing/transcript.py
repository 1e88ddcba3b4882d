"""A chapter's text as timed lines, cut at its mentions."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from linkedtv.content.document import Document, Part
from linkedtv.content.model import Chapter
from linkedtv.editing.state import Explained

_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s+[^\sa-z])|$)", re.MULTILINE)


@dataclass(frozen=True)
class Line:
    offset: int
    time: float | None
    """For a text that does not come from subtitles, an estimate."""
    pieces: list[tuple[str, Explained | None]]


def transcript(document: Document, part: Part, notes: Sequence[Explained]) -> list[Line]:
    marks: list[tuple[int, int, Explained]] = []
    spans = [(start, end, note) for note in notes for start, end in note.spans]
    for mark in sorted(spans, key=lambda mark: (mark[2].verdict == "rejected", mark[0])):
        place = bisect_right(marks, mark[0], key=lambda other: other[1])
        if place == len(marks) or mark[1] <= marks[place][0]:
            marks.insert(place, mark)
    return [
        Line(offset, time, list(_pieces(offset, words, marks)))
        for offset, time, words in _lines(document, part)
    ]


def duration_of(document: Document) -> float:
    item = document.item
    ends = [*(cue.end for cue in item.cues), *(chapter.end or chapter.start + 1 for chapter in item.chapters)]
    return max(ends, default=0)


def _lines(document: Document, part: Part) -> Iterator[tuple[int, float | None, str]]:
    if part.text:
        for sentence in _SENTENCE.finditer(part.text):
            yield sentence.start(), _estimated_time(part, sentence.start() / len(part.text)), sentence[0]
        return
    offset = 0
    for cue in document.cues_of(part):
        if cue.text:
            yield offset, cue.start, cue.text
            offset += len(cue.text) + 1


def _estimated_time(part: Part, share: float) -> float | None:
    return (
        round(part.start + share * (part.end - part.start), 1)
        if isinstance(part, Chapter) and part.end
        else None
    )


def _pieces(
    offset: int, words: str, marks: list[tuple[int, int, Explained]]
) -> Iterator[tuple[str, Explained | None]]:
    done = 0
    for place in range(bisect_right(marks, offset, key=lambda mark: mark[1]), len(marks)):
        start, end, note = marks[place]
        if start >= offset + len(words):
            break
        yield words[done : max(start - offset, 0)], None
        yield words[max(start - offset, 0) : (done := end - offset)], note
    yield words[done:], None
