"""TTML, EBU-TT-D and EBU STL subtitles, through ttconv's document model."""

import logging
import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

from ttconv import model
from ttconv.imsc import reader as ttml_reader
from ttconv.stl import reader as stl_reader

from linkedtv.content.model import MAX_SECONDS
from linkedtv.content.readers.markup import Element, xml_root
from linkedtv.content.readers.source import Source, language
from linkedtv.content.readers.timeline import Timeline
from linkedtv.errors import InputError

STL_HEADER, STL_BLOCK = 1024, 128
OPEN_CUE_SECONDS = 5
_TT = "{http://www.w3.org/ns/ttml}"
_DRAFT_NAMESPACE = re.compile(r"http://www\.w3\.org/2006/(?:04|10)/ttaf1")
_ABOUT_TIME = re.compile(r"\b(begin|end|dur)\b|frameRate|tickRate|\bTC[IO]\b|timecode|DFC|CCT", re.I)


class _Complaints(logging.Handler):
    """ttconv only logs what it skips. Imports run in parallel, so keep to this thread's records."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.thread = threading.get_ident()
        self.counts: Counter[str] = Counter()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread and _ABOUT_TIME.search(record.getMessage()):
            self.counts[record.getMessage()] += 1


@contextmanager
def _converting(source: Source) -> Iterator[Counter[str]]:
    logger, complaints = logging.getLogger("ttconv"), _Complaints()
    logger.addHandler(complaints)
    try:
        yield complaints.counts
    except Exception as error:  # ttconv has no error class of its own
        raise InputError(f"{source.name}: is damaged ({str(error)[:100]}); export it again") from error
    finally:
        logger.removeHandler(complaints)


def _pieces(element: Any, start: float, end: float) -> Iterator[tuple[Any, float, float]]:
    """The element and all below it, each with its time on screen."""
    if not isinstance(element, model.Text | model.Br):
        if element.get_end() is not None:
            end = min(end, start + float(element.get_end()))
        start += float(element.get_begin() or 0)
    if start < end:
        yield element, start, end
        for child in element:
            yield from _pieces(child, start, end)


def _paragraphs(document: Any) -> list[tuple[float, float, str]]:
    """A paragraph whose words appear one by one is still one cue."""
    paragraphs: list[list[tuple[str, float, float]]] = []
    for element, start, end in (
        _pieces(document.get_body(), 0, math.inf) if document.get_body() is not None else ()
    ):
        if isinstance(element, model.P):
            paragraphs.append([])
        elif isinstance(element, model.Text | model.Br):
            text = element.get_text().replace("\n", " ") if isinstance(element, model.Text) else "\n"
            paragraphs[-1].append((text, start, end))
    return [
        (
            min(start for start, _ in shown),
            max(end for _, end in shown),
            "".join(text for text, _, _ in pieces),
        )
        for pieces in paragraphs
        if (shown := [(start, end) for text, start, end in pieces if text.strip()])
    ]


def _timeline(source: Source, document: Any) -> Timeline:
    timeline, open_cues = Timeline(lang=language(document.get_lang())), 0
    for number, (start, end, text) in enumerate(_paragraphs(document), 1):
        if end >= MAX_SECONDS:
            end, open_cues = start + OPEN_CUE_SECONDS, open_cues + 1
        timeline.add_cue(round(start, 3), round(end, 3), text, f"{source.name}, subtitle {number}")
    if open_cues:
        timeline.notes.append(
            f"{source.name}: {open_cues} cue(s) have no end and were given {OPEN_CUE_SECONDS} s"
        )
    return timeline


def _keep_open(element: Element) -> None:
    """ttconv ends a container that has only `begin` too early, and so loses its cues."""
    if element.get("timeContainer") == "seq":
        return
    for child in element.iterchildren(f"{_TT}body", f"{_TT}div", f"{_TT}p", f"{_TT}span"):
        if "begin" in child.attrib and not {"end", "dur"} & set(child.attrib):
            child.set("end", f"{MAX_SECONDS}s")
        _keep_open(child)


def _written_text(element: Element) -> str:
    inner = (
        (_written_text(child) if child.tag == f"{_TT}span" else "") + (child.tail or "") for child in element
    )
    return (element.text or "") + "".join(inner)


def _unshown(source: Source, root: Element, timeline: Timeline) -> Iterator[str]:
    shown = Counter("".join(cue.text.split()) for cue in timeline.cues)
    for paragraph in root.iter(f"{_TT}p"):
        words = _written_text(paragraph).split()
        shown["".join(words)] -= 1
        if words and shown["".join(words)] < 0:
            yield (
                f"{source.line(paragraph.sourceline)}: skipped text that its times never show, "
                f"in {' '.join(words)[:60]!r}"
            )


def read_ttml(source: Source) -> Timeline:
    root = xml_root(Source(source.name, _DRAFT_NAMESPACE.sub(_TT[1:-1], source.text).encode()))
    if root.tag != f"{_TT}tt":
        raise InputError(f'{source.name}: is not in the TTML namespace; add xmlns="{_TT[1:-1]}" to <tt>')
    _keep_open(root)
    with _converting(source) as complaints:
        document = ttml_reader.to_model(root.getroottree())
    if complaints:
        raise InputError(f"{source.name}: {next(iter(complaints))}; write times as 00:00:01.500")
    timeline = _timeline(source, document)
    timeline.notes += _unshown(source, root, timeline)
    if root.xpath("//*[@*[local-name() = 'backgroundImage']]"):
        timeline.notes.append(f"{source.name}: skipped subtitles that are images; export them as text")
    timeline.origin = _time_code(root.findtext(".//{*}documentStartOfProgramme", "").replace(":", ""))
    return timeline


def _time_code(digits: str) -> float | None:
    match = re.match(r"\s*(\d\d)(\d\d)(\d\d)", digits)
    return int(match[1]) * 3600 + int(match[2]) * 60 + int(match[3]) if match else None


def _with_length(block: bytes) -> bytes:
    """A subtitle may start and end on one frame, but ttconv then omits it."""
    return block[:12] + bytes([(block[12] + 1) % 256]) + block[13:] if block[5:9] == block[9:13] else block


def read_stl(source: Source) -> Timeline:
    header, size = source.data[:STL_HEADER], len(source.data)
    if header[3:6] != b"STL" or size < STL_HEADER or size % STL_BLOCK:
        raise InputError(
            f"{source.name}: is not a complete EBU STL file; export it again, and copy it as binary"
        )
    blocks = [source.data[start : start + STL_BLOCK] for start in range(STL_HEADER, size, STL_BLOCK)]
    # ttconv would read translators' comments as subtitles, and divides by the stated number of blocks.
    subtitles = [_with_length(block) for block in blocks if block[15] != 1]
    counted = header[:238] + b"%05d" % max(1, len(subtitles)) + header[243:]
    with _converting(source) as complaints:
        document = stl_reader.to_model(BytesIO(counted + b"".join(subtitles)))
    timeline = _timeline(source, document)
    timeline.origin = _time_code(header[256:264].decode("latin-1"))
    timeline.notes += (f"{source.name}: {count} time(s): {cause}" for cause, count in complaints.items())
    if len(subtitles) < len(blocks):
        timeline.notes.append(f"{source.name}: skipped {len(blocks) - len(subtitles)} comment block(s)")
    if (stated := header[238:243].strip()).isdigit() and int(stated) > len(blocks):
        timeline.notes.append(
            f"{source.name}: has {len(blocks)} of {int(stated)} blocks; it may have been cut off"
        )
    return timeline
