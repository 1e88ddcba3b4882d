"""The backlog of changed viewers in the accounts database, where every process sees it."""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from linkedtv.accounts.database import Database
from linkedtv.events.backlog import EVERYTHING, Backlog
from linkedtv.graph.store import Change
from linkedtv.locks import Lock

if TYPE_CHECKING:
    from linkedtv.cluster.store import OutsideStore

_CLAIM_SECONDS = 30
_CLAIMED_AT_ONCE = 50


class SharedBacklog(Backlog):
    """A viewer is noted before their change is made, under the lock of their store, so a crash loses no note."""

    def __init__(
        self, store: OutsideStore, database: Database, wait_seconds: float, catch_up: Callable[[], None]
    ) -> None:
        self._catch_up = catch_up
        self._wait_seconds = wait_seconds
        self._store = store
        self._database = database
        self._taken: dict[str, tuple[str, int]] = {}
        """For each viewer whose profile is being stored, the revision and the length of the items."""

    def __len__(self) -> int:
        return int(self._database.rows("SELECT COUNT(*) FROM backlog WHERE due IS NOT NULL")[0][0])

    def lock_of(self, viewer: str) -> Lock:
        return self._database.lock(viewer)

    def mark(self, change: Change, viewers: Iterable[str]) -> Change:
        self.note({viewer: {EVERYTHING} for viewer in viewers})
        return change

    def commit(self, change: Change, touched: Mapping[str, set[str]]) -> None:
        with self._store.writing_for(touched):
            self.note(touched)
            if change:
                self._store.apply(change)
                # Somebody may have read the viewer's graphs between the note and the end of the change.
                self.note({viewer: set() for viewer in touched})

    def note(self, touched: Mapping[str, set[str]]) -> None:
        revision, due = secrets.token_hex(6), time.time() + self._wait_seconds
        self._database.run_many(
            "INSERT INTO backlog VALUES (?, ?, ?, ?) ON CONFLICT (viewer) DO UPDATE SET revision = excluded.revision,"
            " items = backlog.items || excluded.items, due = COALESCE(backlog.due, excluded.due)",
            [
                (viewer, revision, "".join(f"{item} " for item in touched[viewer]), due)
                for viewer in sorted(touched)
            ],
        )

    def schedule(self, viewer: str) -> None:
        self._database.rows(
            "INSERT INTO backlog VALUES (?, '', '', ?) ON CONFLICT (viewer) DO UPDATE SET due = excluded.due"
            " WHERE backlog.due IS NULL",
            *(viewer, time.time() + self._wait_seconds),
        )

    def revision(self, viewer: str) -> str:
        return self._row(viewer)[0]

    def take_unread(self, viewer: str) -> None:
        """The revision tells instead."""

    def unwritten(self, viewer: str) -> set[str]:
        return self._changed(self._row(viewer)[1])

    def take_unwritten(self, viewer: str) -> set[str] | None:
        with self._store.writing_for([viewer]):
            revision, items, due = self._row(viewer)
        if due is None:
            return None
        self._taken[viewer] = revision, len(items)
        return self._changed(items)

    def finish(self, change: Change, viewer: str) -> None:
        revision, length = self._taken.pop(viewer)
        with self._store.writing_for([viewer]):
            self._store.apply(change)
            self._database.rows(
                "UPDATE backlog SET items = substr(items, ?), revision = ?,"
                " due = CASE WHEN revision = ? THEN NULL ELSE ? END WHERE viewer = ?",
                *(length + 1, secrets.token_hex(6), revision, time.time() + self._wait_seconds, viewer),
            )
            if not change.added:
                self._database.rows(
                    "DELETE FROM backlog WHERE viewer = ? AND due IS NULL"
                    " AND NOT EXISTS (SELECT 1 FROM viewers WHERE key = ?)",
                    *(viewer, viewer.rpartition("/")[2]),
                )

    def waiting(self) -> list[str]:
        return [row[0] for row in self._database.rows("SELECT viewer FROM backlog WHERE due IS NOT NULL")]

    def due(self) -> Iterator[str]:
        """Each is put off as it is handed out, so other processes pass it by unless this one fails."""
        claim = "UPDATE backlog SET due = ? WHERE viewer = ? AND due = ? RETURNING 1"
        oldest = "SELECT viewer, due FROM backlog WHERE due <= ? ORDER BY due LIMIT ?"
        while rows := self._database.rows(oldest, time.time(), _CLAIMED_AT_ONCE):
            # They may be due because of a new audience model.
            self._catch_up()
            for viewer, due in rows:
                if self._database.rows(claim, time.time() + _CLAIM_SECONDS, viewer, due):
                    yield viewer

    def _row(self, viewer: str) -> tuple[str, str, float | None]:
        rows = self._database.rows("SELECT revision, items, due FROM backlog WHERE viewer = ?", viewer)
        return rows[0] if rows else ("", "", None)

    def _changed(self, items: str) -> set[str]:
        """An index that is behind may not know the chapters of the items."""
        return {EVERYTHING} if items and self._store.has_news() else set(items.split(" ")) - {""}
