"""A viewer's say over their data: consent, deleting events, starting over, and erasure."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from linkedtv.accounts.tables import delete_rows
from linkedtv.accounts.viewers import Viewer
from linkedtv.endpoint.checkpoints import discard_checkpoints
from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError
from linkedtv.events.living_room import LivingRooms
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change
from linkedtv.graph.terms import iri, iris
from linkedtv.rights.audience_share import AudienceShare
from linkedtv.rights.history import event_id, observation_iri

_KEPT_BY_RESET = (
    "viewers",
    "consent_log",
    "tokens",
    "people",
    "sign_ins",
    "deleted_events",
    "memberships",
    "invitations",
    "pairing_codes",
)


def set_consent(engine: Engine, viewer_id: str, answers: Mapping[str, bool], recorded_by: str) -> Viewer:
    share = engine.feature(AudienceShare)
    known, withdrawing = engine.viewers.find(viewer_id), answers.get("tracking") is False
    # No event is being stored while the answer changes.
    with engine.store.writing if withdrawing else engine.store.writing_for([known.iri] if known else []):
        before = engine.viewers.find(viewer_id)
        if before and before.consent.tracking and withdrawing:
            share.owe()
            engine.store.sync()
        engine.viewers.set_consent([viewer_id], answers, recorded_by)
    viewer = engine.viewers.get(viewer_id)
    if withdrawing and engine.stream:
        engine.stream.purge(viewer.iri)
    if "sensitive" in answers:
        engine.profiles.edit(viewer, Change())
    return viewer


def delete_event(engine: Engine, viewer: Viewer, event: str) -> None:
    """`event` is an id from the viewer's history."""
    observations = [observation_iri(viewer, event)] if event.isascii() and event.isalnum() else []
    with _deleting(engine, viewer) as share:
        if not engine.store.described(viewer.graphs.observations, iris(observations)):
            raise NotFoundError(f"the history has no event {event!r}")
        share.owe()
        timeless = event in _timeless_events(engine, viewer)
        with engine.database.transaction():
            engine.viewers.tombstones.set(viewer.id, "deleted")
            engine.viewers.tombstones.bury_events([event], None if timeless else viewer.key)
        drop_observations(engine, viewer, observations)
    _finish(engine, viewer)


def drop_observations(engine: Engine, viewer: Viewer, observations: list[str]) -> None:
    """Remove observations, and the contexts that only they had. Hold the viewer's lock and the store's."""
    store, graph = engine.store, viewer.graphs.observations
    engine.profiles.edit(viewer, Change().forget(graph, iris(observations)), observations=True)
    sources = {"observations": graph, "stated": viewer.graphs.stated}
    if unused := store.select(query("accounts/unused-situations.rq", **sources)):
        store.apply(Change().forget(graph, [iri(row[0]) for row in unused]))
        free = [
            row[0]
            for row in engine.database.rows("SELECT iri FROM context_factors WHERE viewer = ?", viewer.key)
        ]
        used = {
            row[0] for row in store.select(query("accounts/used-factors.rq", factor=iris(free), **sources))
        }
        engine.database.run_many(
            "DELETE FROM context_factors WHERE iri = ?", [(factor,) for factor in free if factor not in used]
        )


def reset(engine: Engine, viewer: Viewer) -> None:
    """Forget all that a viewer did and stated. Their consent, tokens, sign-in and groups stay."""
    with _deleting(engine, viewer) as share:
        share.owe()
        with engine.database.transaction():
            engine.viewers.tombstones.set(viewer.id, "reset")
            engine.viewers.tombstones.bury_events(_timeless_events(engine, viewer), None)
        delete_rows(engine.database, viewer, kept=_KEPT_BY_RESET)
        engine.profiles.edit(viewer, Change().drop(*viewer.graphs.all), observations=True)
        engine.recorder.forget(viewer.iri)
    _finish(engine, viewer)


def erase(engine: Engine, viewer: Viewer) -> None:
    """The mark comes first: whoever stores the profile of a viewer without an account drops their graphs."""
    with _deleting(engine, viewer) as share:
        share.owe()
        engine.backlog.commit(Change(), {viewer.iri: set()})
        engine.store.sync()
        timeless = _timeless_events(engine, viewer)
        with engine.database.transaction():
            engine.viewers.tombstones.bury_events(timeless, None)
            engine.tokens.revoke_where("viewer = ?", viewer.key)
            engine.viewers.remove(viewer)
        engine.recorder.forget(viewer.iri)
        engine.profiles.settle_one(viewer.iri)
    if engine.stream:
        engine.stream.purge(viewer.iri)
    engine.feature(LivingRooms).sweep()
    _finish(engine, viewer)


@contextmanager
def _deleting(engine: Engine, viewer: Viewer) -> Iterator[AudienceShare]:
    share = engine.feature(AudienceShare)
    with engine.profiles.lock_of(viewer.iri), engine.store.writing:
        # They may have been erased since the caller looked, and their id given out again.
        if not engine.viewers.with_iri(viewer.iri):
            raise NotFoundError(f"there is no viewer {viewer.id!r}")
        yield share


def _timeless_events(engine: Engine, viewer: Viewer) -> list[str]:
    """Those that came without a time, so that only their id can show a resend to be old."""
    rows = engine.store.select(query("accounts/timeless.rq", observations=viewer.graphs.observations))
    return [event_id(row[0]) for row in rows]


def _finish(engine: Engine, viewer: Viewer) -> None:
    engine.profiles.settle_one(viewer.iri)
    engine.store.sync()
    discard_checkpoints(engine)
