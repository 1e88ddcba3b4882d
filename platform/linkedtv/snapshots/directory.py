"""Look-ups over the cards of an index, revised row by row so that one edit needs no pass over all of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linkedtv.snapshots.cards import Card
from linkedtv.snapshots.model import Floats


@dataclass(frozen=True, eq=False)
class Directory:
    """The dictionaries hold only what is published. A time that is not known is infinite."""

    cards: Sequence[Card | None] = ()
    row_of: dict[str, int] = field(default_factory=dict)
    row_of_id: dict[str, int] = field(default_factory=dict)
    chapters_of: dict[int, list[int]] = field(default_factory=dict)
    is_story: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(0, bool))
    """An entity that enriches a chapter is none."""
    is_chapter: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(0, bool))
    published: Floats = field(default_factory=lambda: np.zeros(0))
    expires: Floats = field(default_factory=lambda: np.zeros(0))

    def revised(self, items: Sequence[str], cards: Sequence[Card | None], rows: Sequence[int]) -> Directory:
        """For cards that differ from ours in these rows alone, which include all new ones."""
        gone = {row: card for row in rows if row < len(self.cards) and (card := self.cards[row])}
        come = {row: card for row in rows if (card := cards[row])}
        row_of, row_of_id = self.row_of.copy(), self.row_of_id.copy()
        for row, card in gone.items():
            del row_of[items[row]]
            row_of_id.pop(card.id, None)
        row_of.update(zip(map(items.__getitem__, come), come, strict=True))
        row_of_id.update((card.id, row) for row, card in come.items())
        emptied, filled = (np.fromiter(found, np.intp) for found in (gone, come))

        def column(old: NDArray[Any], absent: object, values: list[Any]) -> NDArray[Any]:
            new = np.append(old, np.full(len(cards) - len(old), absent))
            new[emptied], new[filled] = absent, values
            return new

        return Directory(
            cards,
            row_of,
            row_of_id,
            self._chapters_after(gone, come, row_of_id),
            column(self.is_story, False, [card.kind != "entity" for card in come.values()]),
            column(self.is_chapter, False, [bool(card.programme) for card in come.values()]),
            column(self.published, inf, [_or_never(card.published) for card in come.values()]),
            column(self.expires, inf, [_or_never(card.expires) for card in come.values()]),
        )

    def _chapters_after(
        self, gone: dict[int, Card], come: dict[int, Card], row_of_id: dict[str, int]
    ) -> dict[int, list[int]]:
        joining = defaultdict(list)
        for row, card in come.items():
            if card.programme in row_of_id:
                joining[row_of_id[card.programme]].append(row)
        left = {self.row_of_id[card.programme] for card in gone.values() if card.programme in self.row_of_id}
        chapters_of = self.chapters_of.copy()
        for programme in left | joining.keys():
            staying = [row for row in chapters_of.pop(programme, ()) if row not in gone]
            if chapters := sorted(staying + joining[programme]):
                chapters_of[programme] = chapters
        return chapters_of


def _or_never(seconds: float | None) -> float:
    return inf if seconds is None else seconds
