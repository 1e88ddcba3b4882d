"""The answers of outside services, kept on disk."""

import json
import sqlite3
import time
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from linkedtv.graph.names import digest

_DAY = 24 * 3600


class Answers:
    def __init__(self, path: Path, service: str, days: float) -> None:
        self._path = path
        self._service = service
        self._seconds = days * _DAY
        with closing(sqlite3.connect(path)) as database, database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT, time REAL)"
            )

    def get(self, question: str, *, however_old: bool = False) -> Any:
        oldest = 0 if however_old else time.time() - self._seconds
        with closing(sqlite3.connect(self._path)) as database:
            sql = "SELECT answer FROM answers WHERE question = ? AND time > ?"
            row = database.execute(sql, (digest(self._service, question), oldest)).fetchone()
        return row and json.loads(row[0])

    def keep(self, answers: Mapping[str, Any]) -> None:
        rows = [
            (digest(self._service, question), json.dumps(answer), time.time())
            for question, answer in answers.items()
        ]
        with closing(sqlite3.connect(self._path)) as database, database:
            database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", rows)
