"""The accounts database: all names and free text that must be erasable, which the graph cannot promise."""

import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import blake2b
from importlib.resources import files
from pathlib import Path
from threading import RLock
from typing import Any

from linkedtv.errors import UnavailableError


def keyed_hash(key: bytes, *parts: str) -> str:
    return blake2b("\x00".join(parts).encode(), key=key, digest_size=12).hexdigest()


class Database:
    """Its tables are the files in schema/, applied in the order of their names."""

    def __init__(self, path: Path) -> None:
        path.touch(mode=0o600)
        self._lock = RLock()
        self._connection = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
        # With less than EXTRA, a power cut can undo the last commit, which may be an erasure.
        self._connection.executescript(
            "PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA;"
        )
        scripts = sorted(
            files("linkedtv.accounts").joinpath("schema").iterdir(), key=lambda script: script.name
        )
        self._connection.executescript(f"BEGIN; {''.join(script.read_text() for script in scripts)} COMMIT;")
        former = self.rows("SELECT value FROM secrets WHERE name LIKE 'former hashes %'")
        self.hash_keys = [bytes.fromhex(key) for key in (self.secret("hashes"), *(row[0] for row in former))]

    def rows(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        with self._guarded():
            return self._connection.execute(sql, values).fetchall()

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

    def secret(self, name: str) -> str:
        """A random key that stays the same for the life of the installation."""
        with self.transaction():
            self.rows("INSERT INTO secrets VALUES (?, ?) ON CONFLICT DO NOTHING", name, secrets.token_hex(32))
            return str(self.rows("SELECT value FROM secrets WHERE name = ?", name)[0][0])

    def keyed_hash(self, *parts: str) -> str:
        """Stands for text that must not be stored, and cannot be tested against guesses without the key."""
        return keyed_hash(self.hash_keys[0], *parts)

    def hashes_under_all_keys(self, *parts: str) -> list[str]:
        """Our own first. Restoring another installation's backup leaves the key of the one that it replaced."""
        return [keyed_hash(key, *parts) for key in self.hash_keys]

    def adopt_keys(self, keys: list[bytes]) -> None:
        new = [key for key in keys if key not in self.hash_keys]
        rows = [(f"former hashes {secrets.token_hex(6)}", key.hex()) for key in new]
        self.run_many("INSERT INTO secrets VALUES (?, ?)", rows)
        self.hash_keys += new

    def faults(self) -> list[tuple[str, str]]:
        """The place and the cause of each."""
        damage = [("file", row[0]) for row in self.rows("PRAGMA integrity_check") if row[0] != "ok"]
        lost = self.rows("PRAGMA foreign_key_check")
        return damage + [
            (table, f"row {row} names a missing row of {target}") for table, row, target, _ in lost
        ]

    def columns(self, table: str) -> list[str]:
        return [row[0] for row in self.rows("SELECT name FROM pragma_table_info(?)", table)]

    def references(self) -> list[tuple[Any, ...]]:
        """Each foreign key: its table and its list of columns, then the table and the columns that it names."""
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
