"""Carry over into a restored backup whatever was erased, withdrawn or revoked after it was made."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from linkedtv.accounts.database import Database, keyed_hash
from linkedtv.accounts.sqlite import SqliteDatabase
from linkedtv.accounts.viewers import Consent, Viewer, Viewers
from linkedtv.engine import Engine
from linkedtv.errors import UnavailableError
from linkedtv.folder import DataFolder
from linkedtv.graph.names import Names
from linkedtv.graph.terms import iris
from linkedtv.rights import privacy
from linkedtv.rights.history import event_id, observation_iri
from linkedtv.search.history import forget_searches

Rows = list[tuple[Any, ...]]


@dataclass(frozen=True)
class Objections:
    keys: list[bytes] = field(default_factory=list)
    tombstones: Rows = field(default_factory=list)
    deleted_events: Rows = field(default_factory=list)
    retired_secrets: Rows = field(default_factory=list)
    consents: dict[str, Consent] = field(default_factory=dict)
    passwords: dict[str, str] = field(default_factory=dict)


def read_objections(folder: DataFolder) -> Objections:
    if not folder.accounts.exists():
        return Objections()
    try:
        with closing(SqliteDatabase(folder.accounts)) as database:
            return Objections(
                database.hash_keys,
                database.rows("SELECT hash, reason, time FROM tombstones"),
                database.rows("SELECT hash, viewer FROM deleted_events"),
                database.rows("SELECT hash FROM retired_secrets"),
                {viewer.id: viewer.consent for viewer in Viewers(database, Names("")).all()},
                dict(database.rows("SELECT name, password_hash FROM people")),
            )
    except (sqlite3.DatabaseError, UnavailableError) as error:
        raise UnavailableError(
            f"{folder.accounts} cannot be read ({error}), so it cannot tell who was erased after the backup; "
            "move it away, restore, and erase those viewers again"
        ) from error


def honour(objections: Objections, engine: Engine) -> int:
    """Returns how many viewers were erased."""
    objections = replace(objections, tombstones=_later_than_backup(objections.tombstones, engine.database))
    later = defaultdict(set)
    for hashed, reason, _ in objections.tombstones:
        later[hashed].add(reason)
    erased = 0
    for viewer in engine.viewers.all():
        reasons = {
            reason for key in objections.keys for reason in later[keyed_hash(key, "viewer", viewer.id)]
        }
        if "erased" in reasons:
            privacy.erase(engine, viewer)
            erased += 1
        else:
            _narrow_consent(engine, viewer, objections.consents.get(viewer.id), "withdrawn" in reasons)
            if "reset" in reasons:
                privacy.reset(engine, viewer)
    _delete_events(engine, objections)
    _retire_secrets(engine, objections)
    _keep_tombstones(engine.database, objections)
    return erased


def _later_than_backup(tombstones: Rows, database: Database) -> Rows:
    backed_up = {row[:2]: row[2] for row in database.rows("SELECT hash, reason, time FROM tombstones")}
    return [row for row in tombstones if row[2] > backed_up.get(row[:2], 0)]


def _narrow_consent(engine: Engine, viewer: Viewer, present: Consent | None, withdrawn: bool) -> None:
    """Where the backup and the present differ, the answer that allows less holds."""
    strictest = asdict(Consent(paused=True))
    answers = {
        purpose: given
        for purpose, given in (asdict(present) if present else {"tracking": not withdrawn}).items()
        if given == strictest[purpose] != getattr(viewer.consent, purpose)
    }
    if answers:
        privacy.set_consent(engine, viewer.id, answers, "restore")


def _delete_events(engine: Engine, objections: Objections) -> None:
    backed_up = {row[0] for row in engine.database.rows("SELECT hash FROM deleted_events")}
    if not (names := [row[0] for row in objections.deleted_events if row[0] not in backed_up]):
        return
    deleters = {hashed for hashed, reason, _ in objections.tombstones if reason == "deleted"}
    for viewer in engine.viewers.all():
        if deleters.intersection(engine.viewers.tombstones.hashes(viewer.id)):
            forget_searches(engine, viewer, set(names))
            observations = iris(observation_iri(viewer, name) for name in names)
            for observation in engine.store.described(viewer.graphs.observations, observations):
                privacy.delete_event(engine, viewer, event_id(observation))


def _retire_secrets(engine: Engine, objections: Objections) -> None:
    database, tokens = engine.database, engine.tokens
    with database.transaction():
        database.run_many(
            "INSERT INTO retired_secrets VALUES (?) ON CONFLICT DO NOTHING", objections.retired_secrets
        )
        for (hashed,) in database.rows("SELECT hash FROM tokens"):
            if tokens.is_retired(hashed):
                tokens.revoke_where("hash = ?", hashed)
        for name, hashed in database.rows("SELECT name, password_hash FROM people"):
            if tokens.is_retired(hashed):
                tokens.revoke_where("id IN (SELECT token FROM sign_ins WHERE person = ?)", name)
                if present := objections.passwords.get(name):
                    database.rows("UPDATE people SET password_hash = ? WHERE name = ?", present, name)
                else:
                    database.rows("DELETE FROM people WHERE name = ?", name)


def _keep_tombstones(database: Database, objections: Objections) -> None:
    """With their first times, so that they hold against the next restore and against imports."""
    if objections.tombstones:
        database.adopt_keys(objections.keys)
    database.run_many(
        "INSERT INTO tombstones VALUES (?, ?, ?) ON CONFLICT (hash, reason) DO UPDATE SET time = excluded.time",
        objections.tombstones,
    )
    database.run_many(
        "INSERT INTO deleted_events VALUES (?, (SELECT key FROM viewers WHERE key = ?)) ON CONFLICT DO NOTHING",
        objections.deleted_events,
    )
