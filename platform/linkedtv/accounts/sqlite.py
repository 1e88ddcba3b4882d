"""The accounts database as one SQLite file, which one process uses."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import Any
from weakref import WeakValueDictionary

from linkedtv.accounts.database import Database, schema
from linkedtv.errors import UnavailableError
from linkedtv.locks import Lock

_KEPT_ANSWERS = 20_000


class SqliteDatabase(Database):
    def __init__(self, path: Path) -> None:
        path.touch(mode=0o600)
        self._lock = RLock()
        self._named_locks: WeakValueDictionary[str, RLock] = WeakValueDictionary()
        self._connection = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
        # With less than EXTRA, a power cut can undo the last commit, which may be an erasure.
        self._connection.executescript(
            "PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA;"
        )
        self._connection.executescript(f"BEGIN; {schema()} COMMIT;")
        self._kept_rows, self._kept_at = lru_cache(_KEPT_ANSWERS)(self.rows), 0
        super().__init__()

    def rows(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        with self._guarded():
            return self._connection.execute(sql, values).fetchall()

    def recurring_rows(self, sql: str, *values: object) -> Sequence[tuple[Any, ...]]:
        with self._lock:
            # A transaction may yet be undone, and the count of changes would not show that.
            if self._connection.in_transaction:
                return self.rows(sql, *values)
            if self._kept_at != (changes := self._connection.total_changes):
                self._kept_rows.cache_clear()
                self._kept_at = changes
            return self._kept_rows(sql, *values)

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._guarded():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN")
            with self._connection:
                yield

    def lock(self, name: str) -> Lock:
        with self._lock:
            return self._named_locks.setdefault(name, RLock())

    def faults(self) -> list[tuple[str, str]]:
        """The place and the cause of each."""
        damage = [("file", row[0]) for row in self.rows("PRAGMA integrity_check") if row[0] != "ok"]
        lost = self.rows("PRAGMA foreign_key_check")
        return damage + [
            (table, f"row {row} names a missing row of {target}") for table, row, target, _ in lost
        ]

    def tables(self) -> list[str]:
        """In the order in which they were made, so each comes after those that it refers to."""
        return [
            row[0] for row in self.rows("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid")
        ]

    def columns(self, table: str) -> list[str]:
        return [row[0] for row in self.rows("SELECT name FROM pragma_table_info(?)", table)]

    def references(self) -> list[tuple[Any, ...]]:
        return self.rows(
            'SELECT tables.name, group_concat(keys."from"), keys."table", group_concat(COALESCE(keys."to",'
            ' (SELECT name FROM pragma_table_info(keys."table") WHERE pk = keys.seq + 1)))'
            " FROM sqlite_master AS tables, pragma_foreign_key_list(tables.name) AS keys"
            " GROUP BY tables.name, keys.id"
        )

    @contextmanager
    def copied_to(self, path: Path) -> Iterator[None]:
        """Copy the database, and let nobody change it until the block ends."""
        path.touch(mode=0o600)
        with self._guarded():
            with closing(sqlite3.connect(path)) as copy:
                self._connection.backup(copy)
            yield

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.OperationalError as error:
                raise UnavailableError(f"the accounts database failed: {error}") from error
