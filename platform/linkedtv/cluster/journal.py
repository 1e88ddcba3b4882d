"""Changes that are under way. Outside stores share no transaction, so one that is cut short is sent again."""

import json
import secrets

from linkedtv.accounts.database import Database

EVERY_STORE = -1
Updates = dict[int, list[str]]
"""By the number of the store."""


class Journal:
    """Hold a store's lock for all of this, so that it has one entry at most."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def begin(self, updates: Updates) -> None:
        change = secrets.token_hex(8)
        self._database.run_many(
            "INSERT INTO journal VALUES (?, ?, ?)",
            [(store, change, json.dumps(texts)) for store, texts in updates.items()],
        )

    def unfinished(self, store: int) -> list[str]:
        rows = self._database.rows(
            "SELECT updates FROM journal WHERE store IN (?, ?)"
            " AND change IN (SELECT change FROM journal WHERE store = ?) ORDER BY store",
            *(EVERY_STORE, store, store),
        )
        return [text for (updates,) in rows for text in json.loads(updates)]

    def finish(self, store: int) -> None:
        self._database.rows(
            "DELETE FROM journal WHERE store = ? OR (store = ?"
            " AND change NOT IN (SELECT change FROM journal WHERE store NOT IN (?, ?)))",
            *(store, EVERY_STORE, store, EVERY_STORE),
        )

    def stores(self) -> list[int]:
        """Those that have a change to finish."""
        return [
            row[0] for row in self._database.rows("SELECT store FROM journal WHERE store <> ?", EVERY_STORE)
        ]
