"""A viewer's contexts, and the scopes that they name."""

from dataclasses import dataclass

from pydantic import Field

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.events.model import ContextWord
from linkedtv.profiles import scopes
from linkedtv.profiles.contexts import ContextCount, context_counts
from linkedtv.profiles.report import NamedConcept
from linkedtv.recommend.options import Wording
from linkedtv.records import Record
from linkedtv.web.api.profiles import Concept
from linkedtv.web.callers import FOR_VIEWER
from linkedtv.web.routes import route


class ScopeName(Record):
    name: ContextWord


class ScopeEdit(ScopeName):
    concepts: list[Concept] = Field([], max_length=100)


@dataclass(frozen=True)
class Scope:
    name: str
    concepts: list[NamedConcept]


@dataclass(frozen=True)
class ViewerContexts:
    contexts: list[ContextCount]
    scopes: list[Scope]


@route("GET", "/viewers/<viewer_id>/contexts", FOR_VIEWER)
def get_contexts(engine: Engine, viewer: Viewer, params: Wording) -> ViewerContexts:
    """The viewer's contexts, each with the number of items that they reacted to in it, and their scopes."""
    named = []
    for name, concepts in scopes.read_scopes(engine.database, viewer).items():
        labels = engine.concepts.labels(concepts, params.lang[:2])
        named.append(Scope(name, [NamedConcept(concept, labels[concept]) for concept in concepts]))
    return ViewerContexts(context_counts(engine, viewer), named)


@route("PUT", "/viewers/<viewer_id>/scopes", FOR_VIEWER)
def put_scope(engine: Engine, viewer: Viewer, body: ScopeEdit, params: Wording) -> ViewerContexts:
    """Name a scope and set its concepts. `context=scope:NAME` then stresses them."""
    scopes.set_scope(engine.database, viewer, body.name, list(map(engine.concepts.resolve, body.concepts)))
    return get_contexts(engine, viewer, params)


@route("DELETE", "/viewers/<viewer_id>/scopes", FOR_VIEWER)
def delete_scope(engine: Engine, viewer: Viewer, params: ScopeName) -> None:
    """Delete a scope. Events that were sent with it stay in the history."""
    scopes.delete_scope(engine.database, viewer, params.name)
