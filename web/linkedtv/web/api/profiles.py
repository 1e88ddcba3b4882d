"""Read and edit profiles."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from flask import Response
from pydantic import Field, model_validator

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import InputError
from linkedtv.profiles import editing, export
from linkedtv.profiles.contexts import profile_in
from linkedtv.profiles.report import EvidenceItem, ProfileReport, evidence_items, report
from linkedtv.recommend.options import InContext, Wording
from linkedtv.recommend.starting import Topic, start, starting_topics
from linkedtv.records import Record
from linkedtv.web.callers import ADMINS, ANYONE, FOR_VIEWER
from linkedtv.web.routes import route

Concept = Annotated[
    str, Field(min_length=1, max_length=2000, description="An IRI in any spelling, or an exact label")
]


class ProfileOptions(InContext):
    format: Literal["json", "turtle", "krss"] = "json"


class ConceptChoice(Record):
    concept: Concept


class PreferenceEdit(ConceptChoice):
    """`stated` sets a weight, `blocked` vetoes, `removed` bars old evidence, and `learned` takes all that back."""

    state: Literal["stated", "blocked", "removed", "learned"] = "stated"
    weight: float | None = Field(None, ge=-1, le=1)

    @model_validator(mode="after")
    def _stated_has_weight(self) -> Self:
        if self.state == "stated" and self.weight is None:
            raise ValueError("give a weight from -1 to 1, or a state: blocked, removed or learned")
        return self


class RuleEdit(Record):
    discarded: bool


class TopicOptions(Wording):
    top: int = Field(30, ge=1, le=10_000)


class StartingChoice(Record):
    topics: list[Concept] = Field(min_length=1, max_length=50, description="Topics, or any other concepts")


@dataclass(frozen=True)
class Topics:
    topics: list[Topic]


@dataclass(frozen=True)
class EvidenceItems:
    items: list[EvidenceItem]


@route("GET", "/viewers/<viewer_id>/profile", FOR_VIEWER)
def get_profile(engine: Engine, viewer: Viewer, params: ProfileOptions) -> ProfileReport | Response:
    """The viewer's preferences and rules, with every acknowledged event in them.

    With `context`, the micro-profile for it. That is the general profile where no event fits.
    """
    if params.format == "turtle":
        if params.context:
            raise InputError("Turtle gives the stored profile, which has no context; ask for json or krss")
        return Response(export.as_turtle(engine, viewer), mimetype="text/turtle")
    described = report(viewer, profile_in(engine, viewer, params.context), engine.concepts, params.lang[:2])
    return (
        Response(export.as_krss(described), mimetype="text/plain") if params.format == "krss" else described
    )


@route("PUT", "/viewers/<viewer_id>/preferences", FOR_VIEWER, batch_of="preference")
def put_preferences(
    engine: Engine,
    viewer: Viewer,
    body: Annotated[list[PreferenceEdit], Field(max_length=500)],
    params: Wording,
) -> ProfileReport:
    """State, block, remove or restore one preference or an array, and return the profile."""
    statements = {
        engine.concepts.resolve(edit.concept): None
        if edit.state == "learned"
        else editing.statement(edit.state, edit.weight)
        for edit in body
    }
    editing.state(engine, viewer, statements)
    return report(viewer, engine.profiles.get(viewer), engine.concepts, params.lang[:2])


@route("GET", "/topics", ANYONE)
def get_topics(engine: Engine, params: TopicOptions) -> Topics:
    """Topics to start a profile from, those with the most current content first."""
    return Topics(starting_topics(engine, params.lang[:2])[: params.top])


@route("POST", "/viewers/<viewer_id>/start", FOR_VIEWER)
def start_profile(engine: Engine, viewer: Viewer, body: StartingChoice, params: Wording) -> ProfileReport:
    """State a few topics, and at lower weights those near them in the graph. Returns the profile."""
    start(engine, viewer, list(map(engine.concepts.resolve, body.topics)))
    return report(viewer, engine.profiles.get(viewer), engine.concepts, params.lang[:2])


@route("GET", "/viewers/<viewer_id>/evidence", FOR_VIEWER)
def get_evidence(engine: Engine, viewer: Viewer, params: ConceptChoice) -> EvidenceItems:
    """The items behind one preference, newest first."""
    engine.profiles.settle_one(viewer.iri)
    concept = engine.concepts.resolve(params.concept)
    return EvidenceItems(evidence_items(engine.store, engine.profiles.get(viewer), viewer, concept))


@route("PUT", "/viewers/<viewer_id>/rules/<rule_id>", FOR_VIEWER)
def put_rule(engine: Engine, viewer: Viewer, rule_id: str, body: RuleEdit) -> None:
    """Discard a learned rule for good, or take that back."""
    editing.discard_rule(engine, viewer, rule_id, body.discarded)


@route("POST", "/profiles/settle", ADMINS)
def settle_profiles(engine: Engine) -> None:
    """Wait until all changed profiles are stored in the graph."""
    engine.profiles.settle()
