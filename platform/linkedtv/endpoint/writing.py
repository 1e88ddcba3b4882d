"""Apply an admin's update or Graph Store write, and derive again what depends on it."""

import secrets

from linkedtv.accounts.viewers import Viewer
from linkedtv.endpoint.jobs import GraphEdit, GraphJob, UpdateJob, is_ours
from linkedtv.endpoint.rehearsal import rehearse
from linkedtv.endpoint.service import Endpoint
from linkedtv.engine import Engine
from linkedtv.errors import ConflictError
from linkedtv.events.backlog import EVERYTHING
from linkedtv.graph.changes import write_mark
from linkedtv.graph.queries import Query
from linkedtv.graph.store import Change
from linkedtv.graph.terms import Triple, iri, text
from linkedtv.graph.vocabulary import GRAPH, LTV

_SOURCES = {GRAPH.ontology, GRAPH.mappings, GRAPH.curation, GRAPH.content, GRAPH.drafts}
_DERIVED = "is derived, and would be overwritten; change its source instead"
_REFUSALS = {
    GRAPH.facts: "is copied from the knowledge base; add facts with `linkedtv kb import`",
    GRAPH.inferred: _DERIVED,
    GRAPH.system: "holds the platform's own counters; leave it out of the write",
}


def write(engine: Engine, job: UpdateJob | GraphJob) -> list[GraphEdit]:
    """All of it happens or none. Events go on meanwhile; edits of content and training wait."""
    with engine.training, engine.library.editing:
        edits = engine.feature(Endpoint).try_write(job)
        if ours := [edit for edit in edits if is_ours(edit.graph, job.base)]:
            _write_ours(engine, edits, ours)
        elif edits:
            engine.store.apply(_as_change(edits), sync=True)
    return edits


def _write_ours(engine: Engine, edits: list[GraphEdit], ours: list[GraphEdit]) -> None:
    graphs = {iri(str(edit.graph)) for edit in ours}
    rederiving = bool(graphs & _SOURCES)
    rehearse(engine, _as_change(ours), ours, _viewers_of(engine, ours), rederiving=rederiving)
    # The marks go first, so that the next start finishes what a crash cuts short.
    if rederiving or GRAPH.audience in graphs:
        engine.store.apply(write_mark(Change(), LTV.derivedFrom, text("")))
    if GRAPH.audience in graphs:
        engine.store.apply(write_mark(Change(), LTV.training, text(secrets.token_hex(6))))
    with engine.store.writing:
        # Looked up again, since one may have been erased in the meantime.
        touched = {viewer.iri: {EVERYTHING} for viewer in _viewers_of(engine, ours)}
        engine.backlog.commit(_as_change(edits), touched)
    engine.store.sync()
    for viewer_iri in touched:
        with engine.profiles.lock_of(viewer_iri):
            engine.profiles.forget(viewer_iri)
            engine.backlog.commit(Change(), {viewer_iri: {EVERYTHING}})
    if GRAPH.audience in graphs:
        engine.snapshots.reload_audience()
    if rederiving or GRAPH.audience in graphs:
        engine.rederive()


def _viewers_of(engine: Engine, ours: list[GraphEdit]) -> set[Viewer]:
    """Those whose graphs are written. A graph that cannot be written is refused."""
    viewers = set()
    for edit in ours:
        graph = iri(str(edit.graph))
        viewer = engine.viewers.with_iri(str(edit.graph).rpartition("/")[0])
        if viewer and graph == viewer.graphs.observations and edit.added:
            raise ConflictError(
                f"the graph {graph} takes only deletions; send events to /api/v1/events, which checks consent"
            )
        if viewer and graph in (viewer.graphs.observations, viewer.graphs.stated):
            viewers.add(viewer)
        elif viewer and graph in viewer.graphs.all:
            raise ConflictError(f"the graph {graph} {_DERIVED}")
        elif graph not in (*_SOURCES, GRAPH.audience):
            cause = _REFUSALS.get(graph, "has a name that the platform reserves; choose another")
            raise ConflictError(f"the graph {graph} {cause}")
        if edit.cleared:
            raise ConflictError(f"the graph {graph} takes no blank nodes; give each node an IRI")
    return viewers


def _as_change(edits: list[GraphEdit]) -> Change:
    change = Change()
    for edit in edits:
        removed, added = list(map(Triple, edit.removed)), list(map(Triple, edit.added))
        if edit.graph is None:
            change.updates += _in_unnamed_graph(edit)
        elif not edit.exists:
            change.drop(iri(edit.graph))
        else:
            graph = iri(edit.graph)
            if edit.cleared:
                change.drop(graph)
            if not added:
                change.run(Query(f"CREATE SILENT GRAPH {graph}"))
            if removed:
                change.remove(graph, removed)
            change.add(graph, added)
    return change


def _in_unnamed_graph(edit: GraphEdit) -> list[Query]:
    """A `Change` knows only named graphs, as the platform keeps nothing outside them."""
    listed = (("DELETE", edit.removed), ("INSERT", edit.added))
    steps = [f"{verb} DATA {{\n{chr(10).join(lines)}\n}}" for verb, lines in listed]
    return [Query(step) for step in (["CLEAR DEFAULT"] if edit.cleared else []) + steps]
