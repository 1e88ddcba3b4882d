"""A viewer's say over their data: consent and erasure."""

from collections.abc import Mapping

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.graph.store import Change


def set_consent(engine: Engine, viewer_id: str, answers: Mapping[str, bool], recorded_by: str) -> Viewer:
    # No event is being stored while the answer changes.
    with engine.store.writing:
        engine.viewers.set_consent([viewer_id], answers, recorded_by)
    viewer = engine.viewers.get(viewer_id)
    if "sensitive" in answers:
        engine.profiles.edit(viewer, Change())
    return viewer


def erase(engine: Engine, viewer: Viewer) -> None:
    """The mark comes first: whoever stores the profile of a viewer without an account drops their graphs."""
    with engine.profiles.lock_of(viewer.iri), engine.store.writing:
        engine.backlog.commit(Change(), {viewer.iri: set()})
        engine.store.sync()
        with engine.database.transaction():
            engine.tokens.revoke_where("viewer = ?", viewer.key)
            engine.viewers.remove(viewer)
        engine.profiles.settle_one(viewer.iri)
    engine.store.sync()
