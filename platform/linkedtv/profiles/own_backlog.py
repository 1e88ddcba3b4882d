"""The backlog of a process that has the store to itself."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from threading import Lock, RLock

from linkedtv.events.backlog import EVERYTHING, Backlog
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import Triple, boolean, iri, triple
from linkedtv.graph.vocabulary import GRAPH, LTV

_LOCKS = 64
_QUIET_SECONDS = 1.5
_LONGEST_WAIT_SECONDS = 5


@dataclass
class _Unwritten:
    items: set[str] = field(default_factory=set)
    first: float = field(default_factory=time.monotonic)
    last: float = 0


def _stale(viewer: str) -> list[Triple]:
    return [triple(iri(viewer), LTV.stale, boolean(True))]


class OwnBacklog(Backlog):
    """A mark in the graph, written with the change itself, outlives a crash."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = Lock()
        self._viewer_locks = [RLock() for _ in range(_LOCKS)]
        self._being_stored: set[str] = set()
        self._marked = {row[0] for row in store.select(query("profiles/stale-viewers.rq"))}
        self._unread: dict[str, set[str]] = {}
        self._unwritten = {viewer: _Unwritten({EVERYTHING}) for viewer in self._marked}

    def __len__(self) -> int:
        return len(self._unwritten)

    def lock_of(self, viewer: str) -> RLock:
        return self._viewer_locks[hash(viewer) % _LOCKS]

    def mark(self, change: Change, viewers: Iterable[str]) -> Change:
        for viewer in viewers:
            if viewer not in self._marked:
                change.add(GRAPH.system, _stale(viewer))
        return change

    def commit(self, change: Change, touched: Mapping[str, set[str]]) -> None:
        with self._store.writing:
            self._store.apply(self.mark(change, touched))
            self._marked.update(touched)
            self.note(touched)

    def note(self, touched: Mapping[str, set[str]]) -> None:
        now = self.last_change = time.monotonic()
        with self._lock:
            for viewer, items in touched.items():
                self._unread.setdefault(viewer, set()).update(items)
                unwritten = self._unwritten.get(viewer) or self._unwritten.setdefault(viewer, _Unwritten())
                unwritten.items.update(items)
                unwritten.last = now

    def schedule(self, viewer: str) -> None:
        with self._lock:
            self._unwritten.setdefault(viewer, _Unwritten(last=time.monotonic()))

    def take_unread(self, viewer: str) -> set[str] | None:
        with self._lock:
            return self._unread.pop(viewer, None)

    def unwritten(self, viewer: str) -> set[str]:
        with self._lock:
            return set(self._unwritten[viewer].items) if viewer in self._unwritten else set()

    def take_unwritten(self, viewer: str) -> set[str] | None:
        with self._lock:
            if (unwritten := self._unwritten.pop(viewer, None)) is None:
                return None
            self._being_stored.add(viewer)
            return unwritten.items

    def finish(self, change: Change, viewer: str) -> None:
        with self._store.writing:
            current = viewer not in self._unwritten
            self._store.apply(
                change.remove(GRAPH.system, _stale(viewer)) if current else change, derived=True
            )
            if current:
                self._marked.discard(viewer)
        with self._lock:
            self._being_stored.discard(viewer)

    def waiting(self) -> list[str]:
        with self._lock:
            return [*self._unwritten, *self._being_stored]

    def due(self) -> list[str]:
        """Those who have gone quiet, or have waited long enough."""
        now = time.monotonic()
        with self._lock:
            return [
                viewer
                for viewer, unwritten in self._unwritten.items()
                if now - unwritten.last > _QUIET_SECONDS or now - unwritten.first > _LONGEST_WAIT_SECONDS
            ]
