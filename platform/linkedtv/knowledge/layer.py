"""What a layer of knowledge holds, and the layer that one import leaves on disk."""

import json
import sqlite3
import threading
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from linkedtv.errors import UnavailableError

# The kinds of fact about an entity. A language, or a property, follows those marked with +.
LABEL = "L"  # +, and the value is empty where the id spells the label out
DESCRIPTION = "D"  # +
ABSTRACT = "B"  # +
RELATION = "R"  # +
TYPE = "t"
AUTOMATIC_TYPE = "a"
PARENT = "p"
REDIRECT = "r"
SAME = "s"  # leads from German DBpedia and Wikidata towards English DBpedia
TWIN = "w"  # leads back
MEANING = "m"  # of a disambiguation page
WIKI_LINK = "l"
IN_LINKS = "i"  # as Wikipedia counts them
INCOMING = "n"  # relations and wiki links of this layer that lead to the entity
NAMES = "c"  # the number of its names in this layer
STARTER = "k"  # "name" or "concept", then the starter's own types

# Where a name comes from.
FULL, SHORT, ALIAS, CASELESS_ALIAS, ANCHOR, CURATED = range(6)

LAST_CHARACTER = "\U0010ffff"

Facts = dict[str, list[Any]]


class Name(NamedTuple):
    entity: str
    source: int
    lang: str
    spelling: str  # empty where the id spells it out
    weight: float  # an anchor's count or probability; a curated name's rank among its bearers


class Layer(Protocol):
    def facts(self, entity: str) -> Facts:
        """The values of each kind of fact. The caller must not change them."""

    def names(self, key: str) -> tuple[list[Name], bool]:
        """The names under a key, and whether longer keys begin with its words."""

    def keys(self, prefix: str, limit: int) -> list[str]:
        """The first keys that begin so."""

    def completions(self, prefix: str, limit: int) -> list[str]:
        """Entities with a name whose key begins so, the best known first."""

    def is_given_name(self, word: str) -> bool:
        """Whether the word mostly begins the names of people."""


class StoredLayer:
    """A SQLite file that never changes once it is written."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        try:
            address = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
            self._database.execute("PRAGMA cache_size = -16000")
        except sqlite3.Error as error:
            raise self._damaged(error) from error

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def facts(self, entity: str) -> Facts:
        facts: Facts = {}
        for (packed,) in self._ask("SELECT facts FROM entities WHERE id = ?", entity):
            for kind, value in json.loads(packed):
                facts.setdefault(kind, []).append(value)
        return facts

    def names(self, key: str) -> tuple[list[Name], bool]:
        # "!" is the character after the space.
        rows = self._ask(
            "SELECT iif(key = ?1, names, NULL) FROM names WHERE key >= ?1 AND key < ?1 || '!' LIMIT 2", key
        )
        if rows and rows[0][0]:
            return [Name(*name) for name in json.loads(rows[0][0])], len(rows) > 1
        return [], bool(rows)

    def keys(self, prefix: str, limit: int) -> list[str]:
        bounds = prefix, prefix + LAST_CHARACTER, limit
        return [
            row[0] for row in self._ask("SELECT key FROM names WHERE key >= ? AND key < ? LIMIT ?", *bounds)
        ]

    def completions(self, prefix: str, limit: int) -> list[str]:
        bounds = prefix, prefix + LAST_CHARACTER, limit
        known = self._ask(
            "SELECT entity FROM prominent WHERE key >= ? AND key < ? ORDER BY fame DESC LIMIT ? * 3", *bounds
        )
        others = self._ask("SELECT names FROM names WHERE key >= ? AND key < ? LIMIT ?", *bounds)
        return [row[0] for row in known] + [name[0] for row in others for name in json.loads(row[0])[:limit]]

    def is_given_name(self, word: str) -> bool:
        return bool(self._ask("SELECT 1 FROM given_names WHERE word = ?", word))

    def _ask(self, statement: str, *parameters: str | int) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(statement, parameters).fetchall()
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.Error as error:
            raise self._damaged(error) from error

    def _damaged(self, error: sqlite3.Error) -> UnavailableError:
        return UnavailableError(
            f"{self._path}: cannot be read ({error}); delete {self._path.parent} and import the dumps again"
        )
