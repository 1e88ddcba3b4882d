"""An item as it is stored: with the annotations of each of its parts, and the work of editors."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace
from math import inf
from typing import Literal

from linkedtv.content.model import Chapter, Cue, Item

Maker = Literal["linker", "source", "editor"]
Part = Item | Chapter
Span = tuple[int, int]


@dataclass(frozen=True)
class Annotation:
    """A part is about an entity, to a degree; or, where an editor rejected it, is not."""

    entity: str
    degree: float
    maker: Maker
    confidence: float | None = None
    spans: tuple[Span, ...] = ()
    """Where the part's text mentions the entity, in code points."""
    rejected: bool = False
    editor: str | None = None
    """The account that decided. Only staff may learn it."""


@dataclass(frozen=True)
class Work:
    """What editors did to a part, apart from its annotations."""

    edited: frozenset[str] = frozenset()
    """What a new import must leave alone: `title`, and for an item also `chapters` and `draft`."""
    enrichments: frozenset[str] = frozenset()
    """The ids of related items."""
    replaces: frozenset[str] = frozenset()
    """The ids of chapters that were merged into it."""


@dataclass
class Document:
    """A part whose `entities` is None is linked from its text; otherwise the source gave them."""

    item: Item
    annotations: dict[str, list[Annotation]] = field(default_factory=dict)
    source_digest: str = ""
    work: dict[str, Work] = field(default_factory=dict)
    only_enrichment: bool = False
    """Such an item is published exactly while something published is enriched by it."""

    @property
    def parts(self) -> dict[str, Part]:
        """The item and its chapters, by id."""
        return {self.item.id: self.item} | {str(chapter.id): chapter for chapter in self.item.chapters}

    @property
    def entities(self) -> set[str]:
        return {note.entity for notes in self.annotations.values() for note in notes if not note.rejected}

    @property
    def enrichments(self) -> set[str]:
        return {item_id for work in self.work.values() for item_id in work.enrichments}

    def work_on(self, part_id: str) -> Work:
        return self.work.get(part_id, Work())

    def cues_of(self, part: Part) -> list[Cue]:
        """A cue belongs to the chapter that holds its middle."""
        if isinstance(part, Item):
            return [] if part.chapters else part.cues
        end = part.end or inf
        return [cue for cue in self.item.cues if part.start <= (cue.start + cue.end) / 2 < end]

    def text_of(self, part: Part) -> str:
        return part.text or _joined(self.cues_of(part))

    def texts(self) -> dict[str, str]:
        """`text_of` every part, without a pass over all cues for each."""
        cues = self.item.cues
        middles = sorted(((cue.start + cue.end) / 2, place) for place, cue in enumerate(cues))
        texts = {self.item.id: self.text_of(self.item)}
        for chapter in self.item.chapters:
            first, last = (bisect_left(middles, (time,)) for time in (chapter.start, chapter.end or inf))
            places = sorted(place for _, place in middles[first:last])
            texts[str(chapter.id)] = chapter.text or _joined([cues[place] for place in places])
        return texts

    def fork(self, **item_fields: object) -> Document:
        """A cheap copy to edit. Replace its chapters, cues and lists of annotations; do not change them."""
        return replace(
            self,
            item=self.item.model_copy(update=item_fields),
            annotations=dict(self.annotations),
            work=dict(self.work),
        )


Revision = tuple[Document | None, Document | None]
"""A document before and after a change."""


def _joined(cues: list[Cue]) -> str:
    return " ".join(cue.text for cue in cues if cue.text)
