"""An item as it is stored: with the annotations of each of its parts."""

from dataclasses import dataclass, field
from typing import Literal

from linkedtv.content.model import Chapter, Cue, Item

Maker = Literal["linker", "source", "editor"]
Part = Item | Chapter


@dataclass(frozen=True)
class Annotation:
    """A part is about an entity, to a degree; or, where an editor rejected it, is not."""

    entity: str
    degree: float
    maker: Maker
    confidence: float | None = None
    spans: tuple[tuple[int, int], ...] = ()
    """Where the part's text mentions the entity, in code points."""
    rejected: bool = False


@dataclass
class Document:
    """A part whose `entities` is None is linked from its text; otherwise the source gave them."""

    item: Item
    annotations: dict[str, list[Annotation]] = field(default_factory=dict)
    source_digest: str = ""

    @property
    def parts(self) -> dict[str, Part]:
        """The item and its chapters, by id."""
        return {self.item.id: self.item} | {str(chapter.id): chapter for chapter in self.item.chapters}

    @property
    def entities(self) -> set[str]:
        return {note.entity for notes in self.annotations.values() for note in notes if not note.rejected}

    def cues_of(self, part: Part) -> list[Cue]:
        """A cue belongs to the chapter that holds its middle."""
        if isinstance(part, Item):
            return [] if part.chapters else part.cues
        end = part.end or float("inf")
        return [cue for cue in self.item.cues if part.start <= (cue.start + cue.end) / 2 < end]

    def text_of(self, part: Part) -> str:
        return part.text or " ".join(cue.text for cue in self.cues_of(part) if cue.text)
