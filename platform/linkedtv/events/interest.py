"""A viewer's interest in each fragment, as the interest table or the deployed rules define it."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, NamedTuple

from linkedtv.batches import grouped_batches
from linkedtv.events.deployed_rules import are_deployed, learned_interest
from linkedtv.events.viewings import Viewings
from linkedtv.graph.queries import query
from linkedtv.graph.store import Row, Store
from linkedtv.graph.terms import Term, boolean, iri, iris, is_true, number

Level = Literal["chapters", "shots"]


class Interest(NamedTuple):
    value: float
    time: datetime
    judged: bool
    """Whether the viewer said so outright."""
    situations: tuple[str, ...]


class InterestReader:
    def __init__(self, store: Store, table: Term, window: bool) -> None:
        self._store = store
        self.table = table
        self.window = window

    def of(
        self, observations: Term, items: Iterable[str] | None = None, level: Level = "chapters"
    ) -> dict[str, Interest]:
        """By fragment, from one viewer's graph. `items` must name a programme together with its chapters."""
        store = self._store.beside(observations)
        items = self._observed(observations) if items is None else list(items)
        fragments = store.select(query(f"events/{level}.rq", item=iris(items)))
        if not fragments:
            return {}
        spans = [
            (iri(part), iri(item), number(float(start)), number(float(end)))
            for part, item, start, end in fragments
        ]
        rows: list[Row] = []
        for batch in grouped_batches(spans, store.most_values):
            # These include chapters that were merged into one of the items.
            terms = {span[1] for span in batch}
            rows += store.select(
                query(
                    "events/interest.rq",
                    observations=observations,
                    table=self.table,
                    item=terms,
                    fragment=batch,
                )
            )
        interests = {
            fragment: Interest(
                round(float(value), 6),
                datetime.fromisoformat(time),
                is_true(judged),
                tuple(sorted(situations.split())),
            )
            for fragment, value, time, judged, situations in rows
        }
        if are_deployed(store):
            interests |= _by_rules(store, interests, Viewings(store, observations, self.table, items))
        return _smoothed(store, interests, fragments) if self.window else interests

    def viewings(self, observations: Term) -> Viewings:
        return Viewings(self._store, observations, self.table, self._observed(observations))

    def _observed(self, observations: Term) -> list[str]:
        rows = self._store.select(query("events/observed-items.rq", observations=observations))
        return [row[0] for row in rows]


def _by_rules(store: Store, interests: dict[str, Interest], viewings: Viewings) -> dict[str, Interest]:
    unjudged = [fragment for fragment, interest in interests.items() if not interest.judged]
    values = learned_interest(store, viewings, unjudged)
    return {fragment: interests[fragment]._replace(value=value) for fragment, value in values.items()}


def _smoothed(store: Store, interests: dict[str, Interest], fragments: list[Row]) -> dict[str, Interest]:
    running_orders = defaultdict(list)
    for fragment, item, start, _ in sorted(fragments, key=lambda row: float(row[2])):
        if fragment != item and float(start) >= 0:
            running_orders[item].append(fragment)
    windows = {
        fragment: order[max(place - 1, 0) : place + 2]
        for order in running_orders.values()
        for place, fragment in enumerate(order)
        if fragment in interests
    }
    rows = [
        (
            iri(fragment),
            number(own.value),
            boolean(own.judged),
            number(interests[near].value if near in interests else 0),
        )
        for fragment, window in windows.items()
        for own in [interests[fragment]]
        for near in window
    ]
    return interests | {
        fragment: interests[fragment]._replace(value=round(float(mean), 6))
        for batch in grouped_batches(rows, store.most_values)
        for fragment, mean in store.select(query("events/window.rq", fragment=batch))
    }
