"""What each viewer's player has shown in the last hour: in memory, or in the database that processes share."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from linkedtv.accounts.database import Database
from linkedtv.accounts.viewers import Viewer, Viewers
from linkedtv.content.model import MAX_SECONDS

MEMORY_SECONDS = 3600


@dataclass
class Spell:
    """Unbroken playback of one item, between two times."""

    item: str
    position: float
    start: float
    end: float

    def position_at(self, moment: float) -> float:
        return min(self.position + moment - self.start, MAX_SECONDS)


@dataclass
class Room:
    spells: list[Spell] = field(default_factory=list)
    camera_until: float = 0.0
    last_beat: float = 0.0
    face_lost: bool = False

    def spell_at(self, moment: float) -> Spell | None:
        after = bisect_right(self.spells, moment, key=lambda spell: spell.start)
        return self.spells[after - 1] if after and moment < self.spells[after - 1].end else None

    def forget_old(self, now: float) -> None:
        self.spells = [spell for spell in self.spells if spell.end > now - MEMORY_SECONDS]


def allows_camera(viewer: Viewer) -> bool:
    return viewer.consent.tracking and viewer.consent.camera and not viewer.consent.paused


class OwnRooms:
    def __init__(self, database: Database, viewers: Viewers) -> None:
        self._database = database
        self._viewers = viewers
        self._rooms: dict[str, Room] = {}

    @contextmanager
    def entered(self, viewer: Viewer, now: float) -> Iterator[Room]:
        with self._database.lock(f"room {viewer.iri}"):
            yield self._rooms.setdefault(viewer.iri, Room())

    def forget(self, viewer: Viewer) -> None:
        self._rooms.pop(viewer.iri, None)

    def sweep(self, now: float) -> None:
        for viewer_iri, room in list(self._rooms.items()):
            viewer = self._viewers.with_iri(viewer_iri)
            with self._database.lock(f"room {viewer_iri}"):
                had_spells = bool(room.spells)
                room.forget_old(now)
                if not viewer or not allows_camera(viewer) or (had_spells and not room.spells):
                    self._rooms.pop(viewer_iri, None)


class SharedRooms:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._json = TypeAdapter(Room)

    @contextmanager
    def entered(self, viewer: Viewer, now: float) -> Iterator[Room]:
        with self._database.lock(f"room {viewer.iri}"):
            rows = self._database.rows("SELECT state FROM rooms WHERE viewer = ?", viewer.key)
            before = rows[0][0] if rows else self._json.dump_json(Room()).decode()
            room = self._json.validate_json(before)
            room.forget_old(now)
            yield room
            if (after := self._json.dump_json(room).decode()) != before:
                self._database.rows(
                    "INSERT INTO rooms SELECT key, ?, ? FROM viewers WHERE key = ?"
                    " ON CONFLICT (viewer) DO UPDATE SET state = excluded.state, used = excluded.used",
                    *(after, now, viewer.key),
                )

    def forget(self, viewer: Viewer) -> None:
        self._database.rows("DELETE FROM rooms WHERE viewer = ?", viewer.key)

    def sweep(self, now: float) -> None:
        self._database.rows(
            "DELETE FROM rooms WHERE used < ? OR NOT EXISTS"
            " (SELECT 1 FROM viewers WHERE key = rooms.viewer AND tracking = 1 AND camera = 1 AND paused = 0)",
            now - MEMORY_SECONDS,
        )
