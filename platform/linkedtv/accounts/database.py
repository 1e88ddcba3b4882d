"""The accounts database: all names and free text that must be erasable, which the graph cannot promise."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from hashlib import blake2b
from importlib.resources import files
from typing import Any

from linkedtv.locks import Lock


def keyed_hash(key: bytes, *parts: str) -> str:
    return blake2b("\x00".join(parts).encode(), key=key, digest_size=12).hexdigest()


def schema() -> str:
    """The files in schema/, in the order of their names. SQLite and PostgreSQL both read them."""
    scripts = files("linkedtv.accounts").joinpath("schema").iterdir()
    return "".join(script.read_text() for script in sorted(scripts, key=lambda script: script.name))


class Database(ABC):
    """Statements take their values at `?`."""

    shared = False
    """Whether other processes change it too, so that nothing read from it may be kept."""

    def __init__(self) -> None:
        former = self.rows("SELECT value FROM secrets WHERE name LIKE 'former hashes %'")
        self.hash_keys = [bytes.fromhex(key) for key in (self.secret("hashes"), *(row[0] for row in former))]

    @abstractmethod
    def rows(self, sql: str, *values: object) -> list[tuple[Any, ...]]: ...

    def recurring_rows(self, sql: str, *values: object) -> Sequence[tuple[Any, ...]]:
        """For a question that each request asks. The answer may be kept until the next write."""
        return self.rows(sql, *values)

    @abstractmethod
    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """For all of the rows or none."""

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """One runs at a time, so a check within it still holds at the write."""

    @abstractmethod
    def lock(self, name: str) -> Lock:
        """It holds among all who use this database."""

    @abstractmethod
    def columns(self, table: str) -> list[str]: ...

    @abstractmethod
    def references(self) -> list[tuple[Any, ...]]:
        """Each foreign key: its table and its list of columns, then the table and the columns that it names."""

    @abstractmethod
    def close(self) -> None: ...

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
