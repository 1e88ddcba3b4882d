"""The store as pyoxigraph within this process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

import pyoxigraph
from pyoxigraph import NamedNode, QuerySolutions, QueryTriples, RdfFormat

from linkedtv.errors import UnavailableError
from linkedtv.graph.queries import Query
from linkedtv.graph.store import Change, Row, Store, as_trig
from linkedtv.graph.terms import Term, Triple, address_of, lines_of

_BULK_FROM = 10_000
_MOST_UNSYNCED_QUADS = 200_000


@contextmanager
def _disk_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnavailableError(
            f"the store cannot write ({error}); free some disk space and restart"
        ) from error


class EmbeddedStore(Store):
    """On disk at `path`, or in memory without one. Results never leave the thread that made them."""

    def __init__(self, path: Path | None = None) -> None:
        super().__init__()
        with _disk_faults():
            self.oxigraph = pyoxigraph.Store(path)
        self.write_count = 0
        self._synced_count = 0
        self._sources_unsynced = False
        self._unsynced_quads = 0
        # Of two flushes that overlap, one may wait for ever. Checkpoints and bulk loads flush too.
        self._flushing = Lock()

    def select(self, question: Query) -> list[Row]:
        solutions = self.oxigraph.query(question)
        assert isinstance(solutions, QuerySolutions)
        return [tuple([None if term is None else term.value for term in row]) for row in solutions]

    def construct(self, question: Query) -> list[Triple]:
        triples = self.oxigraph.query(question)
        assert isinstance(triples, QueryTriples)
        return lines_of(triples.serialize(format=RdfFormat.N_TRIPLES) or b"")

    def described(self, graph: Term, subjects: list[Term]) -> set[str]:
        # Each event asks this, and parsing a query would cost more than the look-up.
        name, find = NamedNode(address_of(graph)), self.oxigraph.quads_for_pattern
        return {
            subject
            for subject in map(address_of, subjects)
            if next(find(NamedNode(subject), None, None, name), None)
        }

    def apply(self, change: Change, *, sync: bool = False, derived: bool = False) -> None:
        with self.writing:
            self._write(change)
            self.write_count += 1
            self._sources_unsynced |= not derived
            self._unsynced_quads += sum(map(len, (*change.added.values(), *change.removed.values())))
            # Until a sync they stay in memory, where the store would let them grow to gigabytes.
            if sync := sync or self._unsynced_quads > _MOST_UNSYNCED_QUADS:
                self._unsynced_quads = 0
        if sync:
            self.sync()

    def sync_sources(self) -> None:
        """Each sync leaves files that the store must merge later, which costs as much as the writes did."""
        with self.writing:
            needed, self._sources_unsynced = self._sources_unsynced, False
            self._unsynced_quads = 0 if needed else self._unsynced_quads
        if needed:
            self.sync()

    def _write(self, change: Change) -> None:
        with _disk_faults():
            if change.updates or change.removed:
                self.oxigraph.update(change.as_update())
            else:
                self.oxigraph.load(as_trig(change.added), RdfFormat.TRIG)

    def bulk_add(self, graph: Term, triples: list[Triple]) -> None:
        # The bulk loader is several times quicker, but leaves a file for each call, however small.
        if len(triples) < _BULK_FROM:
            return super().bulk_add(graph, triples)
        with self.writing, self._flushing, _disk_faults():
            self.oxigraph.bulk_load(as_trig({graph: triples}), RdfFormat.TRIG)
            self.write_count += 1
        return None

    def sync(self) -> None:
        with self._flushing, _disk_faults():
            if (count := self.write_count) != self._synced_count:
                self.oxigraph.flush()
                self._synced_count = count

    def checkpoint(self, path: Path) -> None:
        """Make a consistent copy at `path`, of hard links where the file system allows."""
        with self._flushing, _disk_faults():
            self.oxigraph.backup(path)

    def close(self) -> None:
        try:
            self.sync()
        finally:
            # pyoxigraph has no close(); it unlocks the folder when the last reference goes.
            del self.oxigraph
