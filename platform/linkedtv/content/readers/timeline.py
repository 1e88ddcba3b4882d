"""What a subtitle or chapter file says, before it becomes part of a programme."""

from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

from linkedtv.content.model import Chapter, Cue
from linkedtv.content.readers.source import validated
from linkedtv.errors import TooLargeError

MAX_CUES = 100_000
MAX_CHAPTERS = 2000


@dataclass
class Timeline:
    """`origin` is the time code at which the programme starts, where the file states it."""

    cues: list[Cue] = field(default_factory=list)
    chapters: list[Chapter] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    title: str | None = None
    lang: str | None = None
    origin: float | None = None

    def add_cue(self, start: Any, end: Any, text: str, place: str) -> None:
        if len(self.cues) == MAX_CUES:
            raise TooLargeError(f"{place}: more than {MAX_CUES:,} cues; split the programme")
        lines = (
            " ".join(line.split()) for line in normalize("NFC", text).replace("\0", "\ufffd").split("\n")
        )
        # Line breaks stay until repeated lines have been dropped.
        if text := "\n".join(filter(None, lines)):
            self.cues.append(validated(Cue, {"start": start, "end": end, "text": text}, place))

    def add_chapter(self, fields: dict[str, Any], place: str) -> None:
        if len(self.chapters) == MAX_CHAPTERS:
            raise TooLargeError(f"{place}: more than {MAX_CHAPTERS:,} chapters; split the programme")
        if isinstance(title := fields.get("title"), str):
            fields = fields | {"title": " ".join(normalize("NFC", title).split())}  # the id comes from it
        given = {name: value for name, value in fields.items() if value not in (None, "")}
        self.chapters.append(validated(Chapter, given, place))
