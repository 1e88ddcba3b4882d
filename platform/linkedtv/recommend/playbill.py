"""A published item as a player needs it: its parts, their entities, and when each entity is mentioned."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from linkedtv.content.document import Annotation, Document, Part
from linkedtv.content.model import Item
from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError
from linkedtv.snapshots.cards import Card

ENTITIES_PER_PART = 24
_CACHED_ITEMS = 32


@dataclass(frozen=True)
class ShownEntity:
    label: str
    moments: list[tuple[float, float]]
    """The start and end of each cue that mentions it."""


@dataclass(frozen=True)
class Playbill:
    item: Item
    entities: dict[str, list[ShownEntity]]
    """By the id of the item or chapter, the most central first."""

    @property
    def duration(self) -> float:
        ends = [chapter.end or chapter.start for chapter in self.item.chapters]
        return max([*ends, *(cue.end for cue in self.item.cues)], default=0)


@dataclass(frozen=True)
class _Edition:
    """An item gets a new card whenever it changes, even an equal one. So the card's identity marks the edition."""

    card: Card
    identity: int
    generation: int


class Playbills:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._read = lru_cache(_CACHED_ITEMS)(self._read_edition)

    def of(self, part_id: str, lang: str) -> Playbill:
        """That of the item, or of a chapter's programme."""
        index = self._engine.snapshots.current.index
        if part_id not in index.row_of_id:
            raise NotFoundError(f"{part_id!r} is not a published item or chapter")
        card = index.card(index.row_of_id[index.card(index.row_of_id[part_id]).programme or part_id])
        return self._read(_Edition(card, id(card), self._engine.inference.generation), lang)

    def _read_edition(self, edition: _Edition, lang: str) -> Playbill:
        document = self._engine.library.get(edition.card.id)
        if document.item.draft:
            raise NotFoundError(f"{edition.card.id!r} is not a published item or chapter")
        labels = self._engine.concepts.labels(document.entities, lang)
        entities = {name: _entities(document, name, part, labels) for name, part in document.parts.items()}
        return Playbill(document.item, entities)


def _entities(document: Document, part_id: str, part: Part, labels: dict[str, str]) -> list[ShownEntity]:
    notes = [note for note in document.annotations.get(part_id, ()) if note.degree and not note.rejected]
    notes.sort(key=lambda note: -note.degree)
    # Spans count in the part's own text if it has one, and otherwise in its cues, joined by spaces.
    cues = [] if part.text else [cue for cue in document.cues_of(part) if cue.text]
    ends = list(accumulate(len(cue.text) + 1 for cue in cues))

    def moments(note: Annotation) -> list[tuple[float, float]]:
        places = sorted({bisect_right(ends, start) for start, _ in note.spans})
        return [(cues[place].start, cues[place].end) for place in places if place < len(cues)]

    return [ShownEntity(labels[note.entity], moments(note)) for note in notes[:ENTITIES_PER_PART]]
