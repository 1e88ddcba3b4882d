"""On-screen text by OCR. A caption becomes one cue, however long it stays."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import groupby

import numpy as np

from linkedtv.content.model import Cue
from linkedtv.media.decoding import Pixels, Recording, pictures
from linkedtv.media.extras import require_extra
from linkedtv.media.timed_text import TimedText

_LEAST_CONFIDENCE = 0.8
_FEWEST_LETTERS = 3
_LEAST_LIKENESS = 0.85
_MISSED_FRAMES = 1
_SMALLEST_SIDE = 32
_CHANGED_LEVEL = 40
_CHANGED_PIXELS = 12


@dataclass(eq=False)
class _Line:
    start: float
    end: float = 0
    missed: int = 0
    readings: Counter[str] = field(default_factory=Counter)

    @property
    def text(self) -> str:
        return self.readings.most_common(1)[0][0]


def _likeness(one: str, other: str) -> float:
    """A changed number is news, such as a goal; a changed letter is more likely a misreading."""
    if list(filter(str.isdigit, one)) != list(filter(str.isdigit, other)):
        return 0
    return SequenceMatcher(None, one.casefold(), other.casefold()).ratio()


def cues_of_frames(frames: Iterable[tuple[float, list[str]]], step: float) -> list[Cue]:
    """Each line is followed by itself, so a logo does not repeat with every caption.

    Lines that come and go together share a cue.
    """
    lines: list[_Line] = []
    showing: list[_Line] = []
    for time, readings in frames:
        for line in showing:
            line.missed += 1
        for reading in dict.fromkeys(readings):
            likeness = {line: _likeness(line.text, reading) for line in showing if line.missed}
            if max(likeness.values(), default=0) >= _LEAST_LIKENESS:
                line = max(likeness, key=likeness.__getitem__)
            else:
                line = _Line(round(time, 3))
                lines.append(line)
                showing.append(line)
            line.end, line.missed = round(time + step, 3), 0
            line.readings[reading] += 1
        showing = [line for line in showing if line.missed <= _MISSED_FRAMES]
    lines.sort(key=lambda line: (line.start, line.end))
    return [
        Cue(start=start, end=end, text=", ".join(line.text for line in together))
        for (start, end), together in groupby(lines, lambda line: (line.start, line.end))
    ]


class ScreenReader:
    def __init__(self) -> None:
        require_extra("ocr")
        from rapidocr import RapidOCR

        self._ocr = RapidOCR(
            params={
                "Global.log_level": "error",
                "Global.text_score": _LEAST_CONFIDENCE,
                "Global.use_cls": False,
                # By default small frames are blown up, which costs much and finds no more.
                "Det.limit_side_len": 320,
            }
        )

    def read(self, recording: Recording, step: float = 1, lang: str | None = None) -> TimedText:
        """Looks at one frame every `step` seconds. `lang` is only passed on."""
        return TimedText(cues_of_frames(self._frames(recording, step), step), lang)

    def _frames(self, recording: Recording, step: float) -> Iterator[tuple[float, list[str]]]:
        last_read, lines = None, []
        for time, pixels in pictures(recording, step):
            if last_read is None or _differ(last_read, pixels):
                last_read, lines = pixels, self._lines(pixels)
            yield time, lines

    def _lines(self, pixels: Pixels) -> list[str]:
        if min(pixels.shape[:2]) < _SMALLEST_SIDE:
            return []
        found = getattr(self._ocr(pixels), "txts", None) or ()
        return [" ".join(line.split()) for line in found if sum(map(str.isalpha, line)) >= _FEWEST_LETTERS]


def _differ(one: Pixels, other: Pixels) -> bool:
    if one.shape != other.shape:
        return True
    distance = np.maximum(one, other) - np.minimum(one, other)
    return bool(np.count_nonzero(distance > _CHANGED_LEVEL) > _CHANGED_PIXELS)
