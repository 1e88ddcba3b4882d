"""The numbered sequence of content changes, which indexes follow."""

from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import Term, address_of, integer, iri, iris, triple
from linkedtv.graph.vocabulary import GRAPH, LTV

_LONGEST_REPLAY = 20_000


def _change(number: int) -> Term:
    return iri(f"urn:linkedtv:change:{number}")


class ChangeLog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.reread()

    def reread(self) -> None:
        self.last = int(read_mark(self._store, LTV.lastChange) or 0)

    def commit(self, change: Change, items: list[str] | None) -> None:
        """Apply `change` as the next in the sequence. It touches these items and chapters, or all."""
        with self._store.writing:
            number = self.last + 1
            touched = [LTV.everything] if items is None else iris(items)
            change.add(GRAPH.system, [triple(_change(number), LTV.changed, item) for item in touched])
            self._store.apply(write_mark(change, LTV.lastChange, integer(number)), sync=True)
            self.last = number

    def between(self, seen: int, last: int) -> list[str] | None:
        """The items and chapters touched after change `seen` up to `last`; None means all of them."""
        if not 0 <= last - seen <= _LONGEST_REPLAY:
            return None
        changes = [_change(number) for number in range(seen + 1, last + 1)]
        items = [row[0] for row in self._store.select(query("graph/changed-items.rq", change=changes))]
        return None if address_of(LTV.everything) in items else items


def read_mark(store: Store, name: Term) -> str | None:
    """A value that the installation keeps about itself."""
    rows = store.select(query("graph/mark.rq", name=name))
    return rows[0][0] if rows else None


def write_mark(change: Change, name: Term, value: Term) -> Change:
    return change.run(query("graph/set-mark.ru", name=name, value=value))
