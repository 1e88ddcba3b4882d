"""Read and edit profiles."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from flask import Response
from pydantic import Field, model_validator

from linkedtv.accounts.viewers import Viewer
from linkedtv.content.model import Language
from linkedtv.engine import Engine
from linkedtv.profiles import editing, export
from linkedtv.profiles.report import EvidenceItem, ProfileReport, evidence_items, report
from linkedtv.records import Record
from linkedtv.web.callers import ADMINS, FOR_VIEWER
from linkedtv.web.routes import route

Concept = Annotated[
    str, Field(min_length=1, max_length=2000, description="An IRI in any spelling, or an exact label")
]


class Wording(Record):
    lang: Language = Field("en", description="The language of labels: en or de")


class ProfileOptions(Wording):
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


@dataclass(frozen=True)
class EvidenceItems:
    items: list[EvidenceItem]


@route("GET", "/viewers/<viewer_id>/profile", FOR_VIEWER)
def get_profile(engine: Engine, viewer: Viewer, params: ProfileOptions) -> ProfileReport | Response:
    """The viewer's preferences and rules, with every acknowledged event in them."""
    if params.format == "turtle":
        return Response(export.as_turtle(engine, viewer), mimetype="text/turtle")
    described = report(viewer, engine.profiles.get(viewer), engine.concepts, params.lang[:2])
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


@route("GET", "/viewers/<viewer_id>/evidence", FOR_VIEWER)
def get_evidence(engine: Engine, viewer: Viewer, params: ConceptChoice) -> EvidenceItems:
    """The items behind one preference, newest first."""
    engine.profiles.settle_one(viewer.iri)
    concept = engine.concepts.resolve(params.concept)
    return EvidenceItems(evidence_items(engine.store, engine.snapshots.current.index, viewer, concept))


@route("PUT", "/viewers/<viewer_id>/rules/<rule_id>", FOR_VIEWER)
def put_rule(engine: Engine, viewer: Viewer, rule_id: str, body: RuleEdit) -> None:
    """Discard a learned rule for good, or take that back."""
    editing.discard_rule(engine, viewer, rule_id, body.discarded)


@route("POST", "/profiles/settle", ADMINS)
def settle_profiles(engine: Engine) -> None:
    """Wait until all changed profiles are stored in the graph."""
    engine.profiles.settle()
