"""SRT and WebVTT, scanned line by line so that every line is either used or reported.

The `srt` package needs minutes for a few thousand digits in a row, and `webvtt-py` either drops
faulty blocks unreported or refuses files that the standard allows. Neither gives line numbers.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from linkedtv.content.readers.source import Source
from linkedtv.content.readers.timeline import Timeline
from linkedtv.errors import InputError

_VTT_TIME = r"(?:(\d{1,9}):)?([0-5]\d):([0-5]\d)\.(\d{3})(?!\d)"
_VTT_TIMING = re.compile(rf"[ \t\f]*{_VTT_TIME}[ \t\f]*-->[ \t\f]*{_VTT_TIME}")
_SRT_TIME = r"(?:(\d{1,3}):)?([0-5]?\d):([0-5]?\d)(?:[,.:](\d{1,6}))?"
_SRT_TIMING = re.compile(rf"\s*{_SRT_TIME}\s*(?:--?|- |[–—]) ?>\s*{_SRT_TIME}(?!\S)")
_BROKEN_TIMING = re.compile(r"\s*-?\d{1,9}:\S{1,20}\s*-->|.{0,30}-->\s*\d{1,9}:\d\d:\d")
_SRT_MARKUP = re.compile(
    r"</?(?:[biusc]|font|span|em|strong|v)(?:[ .][^<>]{0,200})?>|\{\\[^{}]{0,200}\}", re.I
)
_VTT_MARKUP = re.compile(r"<rt>[^<]*|</?[a-zA-Z\d][^<>\n]{0,200}>")
_LINE_BREAK = re.compile(r"<br ?/?>", re.I)
_REFERENCE = re.compile(r"&#?\w{1,10};")
_NOT_A_CUE = re.compile(r"(NOTE|STYLE|REGION)(\s|$)")


@dataclass
class _Block:
    line: int
    id: str = ""
    timing: str = ""
    lines: list[str] = field(default_factory=list)


def _times(timing: re.Match[str]) -> tuple[float, float]:
    start, end = (
        round(int(hours) * 3600 + int(minutes) * 60 + int(seconds) + float(f"0.{fraction}"), 3)
        for hours, minutes, seconds, fraction in (timing.groups("0")[:4], timing.groups("0")[4:])
    )
    return start, end


def _plain(lines: list[str], markup: re.Pattern[str]) -> str:
    text = markup.sub("", _LINE_BREAK.sub("\n", "\n".join(lines)))
    return _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)


def _srt_blocks(source: Source) -> Iterator[_Block]:
    """Blank lines mean nothing in real SRT files: a cue runs to the next line of times."""
    block = _Block(1)
    for number, line in enumerate(source.text.split("\n"), 1):
        line = line.strip("\ufeff\x1a \t\xa0")
        if ">" in line and (_SRT_TIMING.match(line) or _BROKEN_TIMING.match(line)):
            # A number before the times is the counter, unless the file has none and it is text.
            counted = block.lines and block.lines[-1].isdecimal() and (block.id or not block.timing)
            counter = block.lines.pop() if counted else ""
            yield block
            block = _Block(number, counter, line)
        elif line:
            block.lines.append(line)
    yield block


def read_srt(source: Source) -> Timeline:
    timeline = Timeline()
    for block in _srt_blocks(source):
        place = source.line(block.line)
        if timing := _SRT_TIMING.match(block.timing):
            timeline.add_cue(*_times(timing), _plain(block.lines, _SRT_MARKUP), place)
        elif block.timing:
            raise InputError(
                f"{place}: cannot read the times {block.timing[:80]!r}; write 00:00:01,000 --> 00:00:02,500"
            )
        elif block.lines:
            timeline.notes.append(f"{place}: skipped text before the first cue: {block.lines[0][:60]!r}")
    return timeline


def _vtt_blocks(source: Source) -> Iterator[_Block]:
    """The blocks after the signature. The first is the rest of the header."""
    signature, *lines = source.text.lstrip().split("\n")
    if not re.match(r"WEBVTT(\s|$)", signature):
        raise InputError(f"{source.line(1)}: a WebVTT file must start with the line WEBVTT; add it")
    first = 2 + source.text.count("\n", 0, source.text.index("WEBVTT"))
    block = _Block(first, lines=["NOTE", "header"])
    for number, line in enumerate(lines, first):
        if "-->" in line:
            cue_id = block.lines.pop() if not block.timing and len(block.lines) == 1 else ""
            yield block
            block = _Block(number, cue_id.strip(), line)
        elif line.strip() or (line and block.timing and not block.lines):
            block.lines.append(line)  # automatic captions open with a line of one space
        else:
            yield block
            block = _Block(number + 1)
    yield block


def _vtt_cues(source: Source, notes: list[str]) -> Iterator[tuple[_Block, float, float]]:
    """The standard has players skip faulty blocks, so they are noted and not refused."""
    for block in _vtt_blocks(source):
        place = source.line(block.line)
        if timing := _VTT_TIMING.match(block.timing):
            start, end = _times(timing)
            if end < start:
                notes.append(f"{place}: the cue ends before it starts, so it was given no length")
            yield block, start, max(start, end)
        elif block.timing:
            notes.append(
                f"{place}: skipped a cue: {block.timing[:60]!r} is not like 00:00:01.000 --> 00:00:02.500"
            )
        elif block.lines and not _NOT_A_CUE.match(block.lines[0]):
            notes.append(f"{place}: skipped text that has no times: {block.lines[0][:60]!r}")


def read_vtt(source: Source) -> Timeline:
    timeline = Timeline()
    header = source.text.partition("-->")[0][:1000]
    if language := re.search(r"^Language: *([a-zA-Z]{2,3}(-\w{2,8})?) *$", header, re.M):
        timeline.lang = language[1]
    for block, start, end in _vtt_cues(source, timeline.notes):
        timeline.add_cue(start, end, _plain(block.lines, _VTT_MARKUP), source.line(block.line))
    return timeline


def read_vtt_chapters(source: Source) -> Timeline:
    timeline = Timeline()
    for block, start, end in _vtt_cues(source, timeline.notes):
        title = " ".join(_plain(block.lines, _VTT_MARKUP).split())
        chapter_id = None if block.id.isdecimal() else block.id
        timeline.add_chapter(
            {"id": chapter_id, "start": start, "end": end, "title": title}, source.line(block.line)
        )
    return timeline
