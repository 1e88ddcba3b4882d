"""Keeps events on disk until the server has acknowledged them."""

import hashlib
import json
import sqlite3
import threading
import time
import uuid
from collections.abc import Sequence
from typing import Any

from linkedtv.tracker.errors import TrackerError
from linkedtv.tracker.home import Home, Pairing

# The server remembers what was playing for this long, and could place nothing older.
KEEP_SECONDS = 3600
BATCH = 200

Event = dict[str, Any]


class Outbox:
    """Events belong to the pairing that made them, so they can never reach the next viewer's profile."""

    def __init__(self, home: Home, pairing: Pairing) -> None:
        path = home.private_file("outbox.sqlite")
        self._owner = hashlib.sha256(pairing.token.encode()).hexdigest()
        self._lock = threading.Lock()
        self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        try:
            self._run("PRAGMA secure_delete = ON")
            self._run("CREATE TABLE IF NOT EXISTS events (id PRIMARY KEY, owner, time, event)")
            self._run("DELETE FROM events WHERE owner != ?", self._owner)
        except sqlite3.DatabaseError as error:
            raise TrackerError(f"{path}: {error}. Delete the file; it holds only unsent events.") from error

    def put(self, event: Event) -> None:
        """The id, given once here, is what makes a resend harmless."""
        event = {"id": uuid.uuid4().hex, **event}
        row = (event["id"], self._owner, event["time"], json.dumps(event))
        self._run("INSERT INTO events VALUES (?, ?, ?, ?)", *row)

    def oldest(self) -> list[Event]:
        self._run("DELETE FROM events WHERE time < ?", time.time() - KEEP_SECONDS)
        rows = self._run(
            "SELECT event FROM events WHERE owner = ? ORDER BY rowid LIMIT ?", self._owner, BATCH
        )
        return [json.loads(event) for (event,) in rows]

    def remove(self, events: Sequence[Event]) -> None:
        ids = json.dumps([event["id"] for event in events])
        self._run("DELETE FROM events WHERE id IN (SELECT value FROM json_each(?))", ids)

    def clear(self) -> None:
        self._run("DELETE FROM events WHERE owner = ?", self._owner)

    def close(self) -> None:
        self._database.close()

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(statement, values).fetchall()
