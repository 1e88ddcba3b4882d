"""Keep the current snapshot in step with the graph."""

import secrets
from pathlib import Path
from threading import RLock

from linkedtv.batches import batches
from linkedtv.graph.changes import ChangeLog, read_mark, write_mark
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import Triple, describe, integer, iri, iris, number, text
from linkedtv.graph.vocabulary import GRAPH, LTV
from linkedtv.locks import Lock
from linkedtv.snapshots.audience_graph import read_audience, rounded, write_audience
from linkedtv.snapshots.index import Index, updated
from linkedtv.snapshots.model import Audience
from linkedtv.snapshots.snapshot import Snapshot, load_snapshot, save_snapshot

_HALF_WRITTEN = "half written"


class SnapshotKeeper:
    def __init__(self, store: Store, changes: ChangeLog, path: Path) -> None:
        self._store = store
        self._changes = changes
        self._path = path
        self._lock = RLock()
        self._following = RLock()
        self._saved = load_snapshot(path)
        self.current = self._saved or Snapshot()
        if self._saved is None or self.current.index.change > changes.last:
            self.current = Snapshot()
            self._update(None, changes.last)
        self.catch_up()

    def take_up_audience(self, training: Lock) -> None:
        """At the start. A model that is still half written once nobody trains was cut short by a crash."""
        if self._training() == _HALF_WRITTEN:
            with training:
                if self._training() == _HALF_WRITTEN:
                    self.replace_audience(self.current)
        self.follow_audience()

    def follow_audience(self) -> None:
        with self._following:
            if self._training() not in (self.current.training, _HALF_WRITTEN):
                self.reload_audience()

    def catch_up(self) -> None:
        with self._lock:
            seen, last = self.current.index.change, self._changes.last
            if seen != last:
                self._update(self._changes.between(seen, last), last)

    def reload_audience(self) -> None:
        training, index = self._training(), self.current.index
        stored = Snapshot(index, read_audience(self._store, index), training)
        with self._lock:
            # Otherwise another process has begun to replace it meanwhile.
            if self._training() == training:
                self.current = stored.with_index(self.current.index)

    def replace_audience(self, fitted_on: Snapshot, audience: Audience | None = None) -> None:
        """Store a new audience model; without one, store that of the snapshot again."""
        trained = Snapshot(fitted_on.index, rounded(audience or fitted_on.audience), secrets.token_hex(6))
        old = self.current
        intact = audience is not None and self._training() == old.training
        self._store.apply(write_mark(Change(), LTV.training, text(_HALF_WRITTEN)), sync=True)
        new = trained.with_index(old.index).audience
        write_audience(self._store, old.index, new, old.audience if intact else None)
        with self._following, self._lock:
            self._store.apply(write_mark(Change(), LTV.training, text(trained.training)), sync=True)
            self.current = trained.with_index(self.current.index)
        self.save()

    def save(self) -> None:
        with self._lock:
            if self._saved is not self.current:
                self._store.sync()
                save_snapshot(self.current, self._path)
                self._saved = self.current

    def _training(self) -> str:
        return read_mark(self._store, LTV.training) or ""

    def _update(self, items: list[str] | None, change: int) -> None:
        old = self.current.index
        if items is None:
            published = sorted(row[0] for row in self._store.select(query("content/published.rq")))
            items = list(dict.fromkeys([*old.items, *published]))
        index = updated(old, self._store, sorted(items), change)
        # Of several processes, only the first to get here stores them.
        if int(read_mark(self._store, LTV.measuredChange) or 0) != change:
            self._store_measures(index, items)
        self.current = self.current.with_index(index)

    def _store_measures(self, index: Index, items: list[str]) -> None:
        for batch in batches(items, 10_000):
            measures = [line for item in batch if item in index.row_of for line in _measures(index, item)]
            outdated = Change().run(query("recommend/forget-measures.ru", item=iris(batch)))
            self._store.apply(outdated.add(GRAPH.inferred, measures))
        self._store.apply(write_mark(Change(), LTV.measuredChange, integer(index.change)))


def _measures(index: Index, item: str) -> list[Triple]:
    """Numbers that the scoring query needs and portable SPARQL cannot compute."""
    row = index.row_of[item]
    card = index.card(row)
    return describe(
        iri(item),
        (LTV.focus, number(index.focus[row])),
        (LTV.publishedSeconds, None if card.published is None else number(card.published)),
        (LTV.expiresSeconds, None if card.expires is None else number(card.expires)),
    )
