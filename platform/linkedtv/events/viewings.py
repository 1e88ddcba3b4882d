"""Lay a viewer's observations out along each programme, as the interest classifier sees them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from math import inf

from linkedtv.events.classifier import Clue, PseudoShot
from linkedtv.events.model import WHOLE_VALUES
from linkedtv.events.table import ACTION_NAMES, Entry, read_entries
from linkedtv.graph.queries import query
from linkedtv.graph.store import Row, Store
from linkedtv.graph.terms import Term, iris

LABEL_FROM = 0.25
"""A weaker judgement, such as three stars, is neutral."""

Span = tuple[float, float]
WHOLE: Span = (-inf, inf)


@dataclass
class RunningOrder:
    """The pseudo-shots of one programme, by their place. Each lasts until the next starts."""

    starts: list[float]
    clues: defaultdict[int, set[Clue]] = field(default_factory=lambda: defaultdict(set))
    judgements: list[tuple[range, float]] = field(default_factory=list)
    """Oldest first."""

    def places(self, start: float, end: float) -> range:
        first = max(bisect_right(self.starts, start) - 1, 0)
        return range(first, max(bisect_left(self.starts, end), first + 1))

    def shots(self) -> list[PseudoShot]:
        """A judgement of several pseudo-shots labels those with clues: the others may have gone unwatched."""
        labels = {
            place: (judged >= LABEL_FROM) - (judged <= -LABEL_FROM)
            for places, judged in self.judgements
            for place in places
            if len(places) == 1 or place in self.clues
        }
        return [
            PseudoShot(frozenset(self.clues.get(place, ())), labels.get(place))
            for place in range(len(self.starts))
        ]


class Viewings:
    """Chapters stand in where a programme has no pseudo-shots, and an item with neither is a single one."""

    def __init__(self, store: Store, observations: Term, table: Term, items: Iterable[str]) -> None:
        actions = store.select(query("events/actions.rq", observations=observations, item=iris(items)))
        observed = {row[0] for row in actions}
        programmes = {row[1] for row in store.select(query("events/programmes.rq", item=iris(observed)))}
        self._read_layout(store, iris(observed | programmes))
        self._orders: dict[tuple[str, bool], RunningOrder] = {}
        judging = [entry for entry in read_entries(store, table).values() if entry.kind == "judgement"]
        for row in sorted(actions, key=lambda row: tuple(map(datetime.fromisoformat, row[5:]))):
            self._place(row, judging)

    def __iter__(self) -> Iterator[RunningOrder]:
        return (self._orders[key] for key in sorted(self._orders))

    def locate(self, fragment: str, span: Span | None = None) -> tuple[RunningOrder, range]:
        """Where an item, a chapter or a pseudo-shot lies; or, with `span`, those seconds of it."""
        programme, own = self._parts.get(fragment, (fragment, WHOLE))
        if span and not own[0] <= span[0] < own[1]:
            span = None
        # What is done with a whole bulletin says nothing about any one of its stories.
        apart = span is None and fragment in self._with_chapters
        if (programme, apart) not in self._orders:
            self._orders[programme, apart] = RunningOrder([0] if apart else self._starts.get(programme, [0]))
        order = self._orders[programme, apart]
        return order, order.places(*(span or own))

    def _read_layout(self, store: Store, items: list[Term]) -> None:
        chapters = [
            row for row in store.select(query("events/chapters.rq", item=items)) if float(row[2]) >= 0
        ]
        self._with_chapters = {row[1] for row in chapters}
        self._parts = _spans(chapters)
        programmes = [item for item in items if item[1:-1] not in self._parts]
        shots = _spans(store.select(query("events/shots.rq", item=programmes)))
        self._starts = _starts(self._parts) | _starts(shots)
        self._parts |= shots

    def _place(self, row: Row, judging: list[Entry]) -> None:
        item, action, given, position, end = row[:5]
        action, value = ACTION_NAMES[action], given and float(given)
        order, places = self.locate(item, position and (float(position), float(end or position)))
        for entry in judging:
            if entry.action == action and entry.value in (None, value):
                order.judgements.append((places, value if entry.change is None else entry.change))
                return
        for place in places:
            order.clues[place].add((action, value if action in WHOLE_VALUES else None))


def _spans(rows: list[Row]) -> dict[str, tuple[str, Span]]:
    return {fragment: (item, (float(start), float(end))) for fragment, item, start, end in rows}


def _starts(parts: dict[str, tuple[str, Span]]) -> dict[str, list[float]]:
    starts = defaultdict(set)
    for programme, (start, _) in parts.values():
        starts[programme].add(start)
    return {programme: sorted(found) for programme, found in starts.items()}
