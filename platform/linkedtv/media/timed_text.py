"""Timed text that was read from media, and its WebVTT form."""

import html
from dataclasses import dataclass

from linkedtv.content.exports import vtt_time
from linkedtv.content.model import Cue


@dataclass(frozen=True)
class TimedText:
    cues: list[Cue]
    """As an item takes them."""
    lang: str | None = None


def as_webvtt(timed: TimedText) -> str:
    blocks = ["WEBVTT" + (f"\nLanguage: {timed.lang}" if timed.lang else "")]
    for cue in timed.cues:
        words = html.escape(" ".join(cue.text.split()), quote=False)
        blocks.append(f"{vtt_time(cue.start)} --> {vtt_time(cue.end)}\n{words}")
    return "\n\n".join(blocks) + "\n"
