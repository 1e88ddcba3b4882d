"""Scopes: contexts such as work or leisure that a viewer names, each with the concepts that it stresses."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace

from linkedtv.accounts.database import Database
from linkedtv.accounts.viewers import Viewer
from linkedtv.errors import NotFoundError, TooLargeError
from linkedtv.profiles.editing import statement
from linkedtv.profiles.profile import Profile

SCOPE = "scope"
"""The name of the context factor whose values are scopes."""
MAX_SCOPES = 20
STRESS = 0.6


def read_scopes(database: Database, viewer: Viewer) -> dict[str, list[str]]:
    rows = database.rows("SELECT name, concepts FROM scopes WHERE viewer = ? ORDER BY name", viewer.key)
    return {name: json.loads(concepts) for name, concepts in rows}


def set_scope(database: Database, viewer: Viewer, name: str, concepts: Sequence[str]) -> None:
    with database.transaction():
        if len(read_scopes(database, viewer).keys() | {name}) > MAX_SCOPES:
            raise TooLargeError(f"a viewer has at most {MAX_SCOPES} scopes; delete one first")
        database.rows(
            "INSERT INTO scopes SELECT key, ?, ? FROM viewers WHERE key = ?"
            " ON CONFLICT (viewer, name) DO UPDATE SET concepts = excluded.concepts",
            *(name, json.dumps(list(dict.fromkeys(concepts))), viewer.key),
        )


def delete_scope(database: Database, viewer: Viewer, name: str) -> None:
    if name not in read_scopes(database, viewer):
        raise NotFoundError(f"the viewer has no scope {name!r}")
    database.rows("DELETE FROM scopes WHERE viewer = ? AND name = ?", viewer.key, name)


def stressed(profile: Profile, concepts: Iterable[str]) -> Profile:
    """Raise the weight of each concept. A higher weight stays the higher one, and -1 and 1 stay as they are."""
    statements, column_of = dict(profile.stated.statements), profile.snapshot.index.column_of
    for concept in sorted(concepts):
        stated = statements.get(concept)
        if stated and stated.state == "blocked":
            continue
        weight = stated.weight if stated else None
        if weight is None:
            weight = profile.learned.get(column_of.get(concept, -1), 0.0)
        statements[concept] = statement("stated", round(weight + STRESS * (1 - abs(weight)), 4))
    return replace(profile, stated=replace(profile.stated, statements=statements))
