"""Keyed hashes of what was erased, withdrawn or revoked, so that no import or restore brings it back."""

import time
from collections.abc import Iterable
from typing import Literal

from linkedtv.accounts.database import Database
from linkedtv.batches import batches

Objection = Literal["erased", "withdrawn", "reset", "deleted"]
"""What a viewer did. `deleted` says that `deleted_events` may hold some of their events."""


class Tombstones:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, viewer_id: str) -> dict[Objection, float]:
        """When the holder of this id last did each thing. A withdrawal counts while the consent is off."""
        hashes = self.hashes(viewer_id)
        sql = f"SELECT reason, time FROM tombstones WHERE hash IN ({_places(hashes)}) ORDER BY time"
        return dict(self._database.recurring_rows(sql, *hashes))

    def hashes(self, viewer_id: str) -> list[str]:
        return self._database.hashes_under_all_keys("viewer", viewer_id)

    def set(self, viewer_id: str, reason: Objection) -> None:
        self._database.rows(
            "INSERT INTO tombstones VALUES (?, ?, ?) ON CONFLICT (hash, reason) DO UPDATE SET time = excluded.time",
            *(self.hashes(viewer_id)[0], reason, time.time()),
        )

    def lift(self, viewer_id: str, reason: Objection) -> None:
        for hashed in self.hashes(viewer_id):
            self._database.rows("DELETE FROM tombstones WHERE hash = ? AND reason = ?", hashed, reason)

    def bury_events(self, names: Iterable[str], viewer_key: str | None) -> None:
        self._database.run_many(
            "INSERT INTO deleted_events VALUES (?, ?) ON CONFLICT DO NOTHING",
            [(name, viewer_key) for name in names],
        )

    def deleted_among(self, names: Iterable[str]) -> list[str]:
        return [
            row[0]
            for batch in batches(names, 500)
            for row in self._database.rows(
                f"SELECT hash FROM deleted_events WHERE hash IN ({_places(batch)})", *batch
            )
        ]


def _places(values: list[str]) -> str:
    return ", ".join("?" * len(values))
