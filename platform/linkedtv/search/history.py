"""Keep, delete and expire a viewer's searches. Their words stay in the accounts database."""

import json
import secrets
import time
from collections.abc import Collection
from datetime import datetime

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import ForbiddenError
from linkedtv.graph.store import Change
from linkedtv.profiles.searches import read_searches
from linkedtv.profiles.stated import Search

MOST_SEARCHES = 100
REPEAT_SECONDS = 1800
"""The same words within this time are the same search, as when a page is reloaded."""


def remember_search(engine: Engine, viewer: Viewer, words: str, concepts: list[str]) -> Search:
    """Only the latest searches are kept."""
    database, now = engine.database, time.time()
    with engine.profiles.lock_of(viewer.iri), engine.store.writing_for([viewer.iri]):
        current = engine.viewers.with_iri(viewer.iri)
        if not current or not current.consent.tracking or current.consent.paused:
            raise ForbiddenError(f"viewer {viewer.id!r} has not given consent to tracking, or has paused it")
        earlier = read_searches(database, viewer)
        for search in earlier:
            if search.words.casefold() == words.casefold() and now - search.time.timestamp() < REPEAT_SECONDS:
                return search
        row = (secrets.token_hex(12), viewer.key, words, json.dumps(concepts), now)
        with database.transaction():
            database.rows("INSERT INTO searches VALUES (?, ?, ?, ?, ?)", *row)
            database.run_many(
                "DELETE FROM searches WHERE id = ?", [(old.id,) for old in earlier[MOST_SEARCHES - 1 :]]
            )
        engine.profiles.edit(viewer, Change())
        return next(search for search in read_searches(database, viewer) if search.id == row[0])


def forget_searches(engine: Engine, viewer: Viewer, ids: Collection[str] | None = None) -> int:
    """Those of the viewer's searches that have these ids, or all. A restore does not bring them back."""
    database, tombstones = engine.database, engine.viewers.tombstones
    with engine.profiles.lock_of(viewer.iri):
        if gone := [
            search.id for search in read_searches(database, viewer) if ids is None or search.id in ids
        ]:
            with database.transaction():
                tombstones.set(viewer.id, "deleted")
                tombstones.bury_events(gone, viewer.key)
                database.run_many("DELETE FROM searches WHERE id = ?", [(name,) for name in gone])
            engine.profiles.edit(viewer, Change())
    engine.profiles.settle_one(viewer.iri)
    return len(gone)


def expire_searches(engine: Engine, cutoff: datetime) -> None:
    database, seconds = engine.database, cutoff.timestamp()
    owners = "SELECT id FROM viewers WHERE key IN (SELECT viewer FROM searches WHERE time < ?)"
    for (viewer_id,) in database.rows(owners, seconds):
        if viewer := engine.viewers.find(viewer_id):
            with engine.profiles.lock_of(viewer.iri):
                database.rows("DELETE FROM searches WHERE viewer = ? AND time < ?", viewer.key, seconds)
                engine.profiles.edit(viewer, Change())
