"""Chapters as a list of lines such as `0:00 Headlines`."""

import re

from linkedtv.content.readers.source import Source
from linkedtv.content.readers.timeline import Timeline
from linkedtv.content.readers.times import convert, read_seconds

_TIME = r"\d{1,3}(?::\d\d){1,3}(?:[.,]\d{1,3})?"
_BULLET = r"(?:[-*•►] ?|\d{1,3}[.)] )?"
_TIME_FIRST = re.compile(
    rf"{_BULLET}[(\[]?(?P<start>{_TIME})(?: ?(?:[-–—]|-->) ?(?P<end>{_TIME}))?[)\]]?"
    r"(?:(?: ?[-–—:|;,] ?| )(?P<title>.*))?"
)
_TIME_LAST = re.compile(rf"{_BULLET}(?P<title>.{{1,100}}?)(?: ?[-–—:|])? [(\[]?(?P<start>{_TIME})[)\]]?")
_LINK = re.compile(r" <(https?://\S+)>$")


def _match(line: str) -> re.Match[str] | None:
    line = " ".join(line.split())
    return _TIME_FIRST.fullmatch(line) or _TIME_LAST.fullmatch(line)


def is_list(text: str) -> bool:
    """Whether most lines are chapters, so that an article that mentions a time stays an article."""
    lines = [line for line in text[:20_000].split("\n") if line.strip()]
    matches = sum(1 for line in lines if len(line) < 200 and _match(line))
    return matches >= 2 and matches >= 0.6 * len(lines)


def read(source: Source) -> Timeline:
    timeline = Timeline()
    for number, line in enumerate(source.text.split("\n"), 1):
        place = source.line(number)
        if match := _match(line):
            fields = convert(match.groupdict(), {"start": read_seconds, "end": read_seconds}, place)
            if link := _LINK.search(fields["title"] or ""):
                fields |= {"title": fields["title"][: link.start()], "url": link[1]}
            timeline.add_chapter(fields, place)
        elif line.strip():
            timeline.notes.append(f"{place}: skipped a line that has no time: {line.strip()[:60]!r}")
    return timeline
