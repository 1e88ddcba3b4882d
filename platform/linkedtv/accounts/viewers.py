"""Viewers, by the broadcaster's id for them, and what each has agreed to."""

import secrets
import time
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from linkedtv.accounts.database import Database
from linkedtv.accounts.tombstones import Tombstones
from linkedtv.errors import NotFoundError
from linkedtv.graph.names import Names, ViewerGraphs

_CACHED_VIEWERS = 100_000
_SELECT = "SELECT key, id, tracking, camera, sensitive, paused FROM viewers"


@dataclass(frozen=True)
class Consent:
    tracking: bool = False
    camera: bool = False
    sensitive: bool = False
    """Whether concepts that reveal health, religion, sexuality or party may be learned."""
    paused: bool = False


@dataclass(frozen=True)
class Viewer:
    key: str
    id: str
    iri: str
    consent: Consent

    @cached_property
    def graphs(self) -> ViewerGraphs:
        return ViewerGraphs.of(self.iri)


class Viewers:
    def __init__(self, database: Database, names: Names) -> None:
        self._database = database
        self._names = names
        self._by_id: dict[str, Viewer] = {}
        self.tombstones = Tombstones(database)

    def find(self, viewer_id: str) -> Viewer | None:
        if viewer := self._by_id.get(viewer_id):
            return viewer
        if self._database.shared:
            return next(iter(self._select("WHERE id = ?", viewer_id)), None)
        # Within the transaction, no erasure can come between the read and the cache.
        with self._database.transaction():
            if len(self._by_id) >= _CACHED_VIEWERS:
                self._by_id = {}
            for viewer in self._select("WHERE id = ?", viewer_id):
                self._by_id[viewer_id] = viewer
        return viewer

    def get(self, viewer_id: str) -> Viewer:
        if viewer := self.find(viewer_id):
            return viewer
        raise NotFoundError(f"there is no viewer {viewer_id!r}; recording their consent creates one")

    def with_iri(self, viewer_iri: str) -> Viewer | None:
        return next(iter(self._select("WHERE key = ?", viewer_iri.rpartition("/")[2])), None)

    def all(self) -> list[Viewer]:
        return self._select("ORDER BY id")

    def sample(self, most: int, *, tracked_only: bool = False) -> list[Viewer]:
        """By id, as `all`. The keys are random, so the first ones are a fair sample."""
        among = "WHERE tracking = 1" if tracked_only else ""
        return sorted(self._select(f"{among} ORDER BY key LIMIT ?", most), key=lambda viewer: viewer.id)

    def set_consent(self, viewer_ids: Iterable[str], answers: Mapping[str, bool], recorded_by: str) -> None:
        """Record the answers given, with their time, and create those viewers who are new."""
        with self._database.transaction():
            for viewer_id in viewer_ids:
                self._set_consent(viewer_id, answers, recorded_by)

    def consent_times(self, viewer: Viewer) -> dict[str, float]:
        """When each purpose was last answered."""
        sql = "SELECT purpose, MAX(time) FROM consent_log WHERE viewer = ? GROUP BY purpose"
        return dict(self._database.rows(sql, viewer.key))

    def remove(self, viewer: Viewer) -> None:
        with self._database.transaction():
            self.tombstones.set(viewer.id, "erased")
            self._database.rows("DELETE FROM viewers WHERE key = ?", viewer.key)
            self._by_id.pop(viewer.id, None)

    def _set_consent(self, viewer_id: str, answers: Mapping[str, bool], recorded_by: str) -> None:
        known = next(iter(self._select("WHERE id = ?", viewer_id)), None)
        key, before = (known.key, known.consent) if known else (secrets.token_hex(12), Consent())
        self._database.rows(
            "INSERT INTO viewers VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET tracking = excluded.tracking,"
            " camera = excluded.camera, sensitive = excluded.sensitive, paused = excluded.paused",
            *(key, viewer_id, *map(int, asdict(replace(before, **answers)).values())),
        )
        self._database.run_many(
            "INSERT INTO consent_log VALUES (?, ?, ?, ?, ?)",
            [(key, purpose, int(given), recorded_by, time.time()) for purpose, given in answers.items()],
        )
        if answers.get("tracking") is False:
            self.tombstones.set(viewer_id, "withdrawn")
        elif answers.get("tracking"):
            self.tombstones.lift(viewer_id, "withdrawn")
        self._by_id.pop(viewer_id, None)

    def _select(self, clause: str, *values: object) -> list[Viewer]:
        return [
            Viewer(key, viewer_id, self._names.viewer(key), Consent(*map(bool, answers)))
            for key, viewer_id, *answers in self._database.rows(f"{_SELECT} {clause}", *values)
        ]
