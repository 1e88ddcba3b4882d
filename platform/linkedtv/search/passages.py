"""The published words of items and chapters, with the moment at which each is spoken."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from math import inf
from typing import NamedTuple

from linkedtv.graph.queries import query
from linkedtv.graph.store import Store
from linkedtv.graph.terms import iris
from linkedtv.search.words import composed
from linkedtv.snapshots.index import Index


class Passage(NamedTuple):
    text: str
    moments: list[tuple[int, float]]
    """For each cue, its offset in the text and its start in seconds."""

    def moment_at(self, offset: int) -> float | None:
        place = bisect_right(self.moments, offset, key=lambda moment: moment[0])
        return self.moments[place - 1][1] if place else None

    def spoken(self, start: float, end: float) -> str:
        """The cues that begin in this span."""
        ends = [*(offset for offset, _ in self.moments[1:]), len(self.text)]
        cues = zip(self.moments, ends, strict=False)
        return "".join(self.text[first:last] for (first, time), last in cues if start <= time <= end)


class _Shot(NamedTuple):
    middle: float
    start: float
    text: str


def read_passages(store: Store, index: Index, rows: list[int]) -> dict[int, Passage]:
    """A passage is a part's own text, and then its cues. Those of a programme belong to its chapters."""
    wholes = {row: index.row_of_id[index.card(row).programme or index.card(row).id] for row in rows}
    own: dict[str, str] = dict(
        store.select(query("search/texts.rq", item=iris(index.items[row] for row in rows)))
    )
    shots = defaultdict(list)
    programmes = iris(index.items[row] for row in set(wholes.values()))
    for programme, start, end, text in store.select(query("search/cues.rq", item=programmes)):
        shots[programme].append(_Shot((float(start) + float(end)) / 2, float(start), text))
    for found in shots.values():
        found.sort()
    passages = {}
    for row, whole in wholes.items():
        card, found = index.card(row), [] if row in index.chapters_of else shots.get(index.items[whole], [])
        first, last = (bisect_left(found, (time,)) for time in (card.start or 0, card.end or inf))
        passages[row] = _joined(own.get(index.items[row], ""), found[first:last])
    return passages


def _joined(own: str, shots: list[_Shot]) -> Passage:
    pieces = [composed(own)] if own else []
    offset, moments = sum(len(piece) + 1 for piece in pieces), []
    for shot in shots:
        pieces.append(composed(shot.text))
        moments.append((offset, shot.start))
        offset += len(pieces[-1]) + 1
    return Passage(" ".join(pieces), moments)
