"""Editing: the work list, operations on one programme, and corrections of entities."""

from dataclasses import dataclass
from typing import Annotated

from flask import Blueprint, Response
from flask.blueprints import BlueprintSetupState
from pydantic import Field, RootModel, StringConstraints
from pydantic_core import to_json

from linkedtv.accounts.tokens import Caller
from linkedtv.content.model import Language
from linkedtv.editing import corrections
from linkedtv.editing.corrections import Correction
from linkedtv.editing.desk import Desk
from linkedtv.editing.operations import ClashError, Entity, Operation
from linkedtv.editing.revising import surviving_id
from linkedtv.editing.state import State, state_of
from linkedtv.editing.teaching import Teaching
from linkedtv.editing.work_list import Programmes, Status, WorkList
from linkedtv.engine import Engine
from linkedtv.records import Id, Record
from linkedtv.web.api.knowledge import Suggestions, SuggestOptions
from linkedtv.web.callers import EDITORS
from linkedtv.web.routes import route

blueprint = Blueprint("editing", __name__)


@blueprint.record_once
def _teach_the_linker(state: BlueprintSetupState) -> None:
    engine = state.app.extensions["linkedtv"]
    engine.guidance = engine.feature(Teaching).guidance


@blueprint.app_errorhandler(ClashError)
def _show_both_values(clash: ClashError) -> Response:
    conflict = {"field": clash.field, "yours": clash.yours, "theirs": clash.theirs}
    fault = {"error": str(clash), "cause": str(clash), "index": None, "conflict": conflict}
    return Response(to_json(fault), 409, content_type="application/json")


class WorkListOptions(Record):
    q: str = Field("", max_length=200, description="Words of the title or the id")
    status: Status | None = None
    skip: int = Field(0, ge=0)
    top: int = Field(25, ge=1, le=200)


class LabelOptions(Record):
    lang: Language = Field("en", description="The language of labels")


class StateOptions(LabelOptions):
    chapter: Id | None = Field(None, description="The chapter to show in full; otherwise the item itself")


class OneOperation(RootModel[Operation]):
    pass


class NewCorrection(Correction):
    entity: Entity
    was: Correction | None = Field(None, description="What the editor saw; only the difference is applied")


class NewEntity(Record):
    label: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
    type: Entity = Field(description="A DBpedia class, such as dbo:Person")


@dataclass(frozen=True)
class Edited:
    edit: str | None
    """Send it with the operation `undo`. It is null where nothing changed."""
    state: State


@dataclass(frozen=True)
class LocalEntity:
    entity: str


def edited(engine: Engine, caller: Caller, item_id: str, operation: Operation, lang: str = "en") -> Edited:
    edit = engine.feature(Desk).apply(item_id, operation, caller.name)
    return Edited(edit.id, state_of(engine, edit.document, edit.part_id, lang))


@route("GET", "/editing/items", EDITORS)
def list_work(engine: Engine, params: WorkListOptions) -> Programmes:
    """List items with the state of each: drafts first, then the newest."""
    return engine.feature(WorkList).find(params.q, params.status, params.skip, params.top)


@route("GET", "/editing/items/<path:item_id>", EDITORS)
def get_editing_state(engine: Engine, item_id: str, params: StateOptions) -> State:
    """Read an item's running order, and one chapter with its annotations, types, topics and enrichments."""
    document = engine.feature(Desk).document(item_id)
    return state_of(engine, document, surviving_id(document, params.chapter), params.lang[:2])


@route("POST", "/editing/items/<path:item_id>", EDITORS)
def edit_item(
    engine: Engine, caller: Caller, item_id: str, body: OneOperation, params: LabelOptions
) -> Edited:
    """Apply one operation to an item, and answer with its new state. Offsets count code points.

    Where another editor has changed the same field, the answer is 409 with both values under `conflict`.
    """
    return edited(engine, caller, item_id, body.root, params.lang[:2])


@route("PUT", "/editing/corrections", EDITORS)
def correct_entity(engine: Engine, body: NewCorrection) -> Correction:
    """Correct the types and topics of an entity, in all content. Empty lists take a correction back."""
    return corrections.correct(engine, engine.knowledge.canonical(body.entity), body, body.was)


@route("POST", "/editing/entities", EDITORS, status=201)
def add_local_entity(engine: Engine, body: NewEntity) -> LocalEntity:
    """Make an entity that DBpedia lacks. The linker finds its name from now on."""
    return LocalEntity(corrections.add_local_entity(engine, body.label, body.type))


@route("GET", "/editing/entities", EDITORS)
def suggest_to_editors(engine: Engine, params: SuggestOptions) -> Suggestions:
    """Complete a name or a pasted link, as `/concepts` does, with local entities first."""
    from linkedtv.live.lookup import Lookup

    local = corrections.suggest_entities(engine, params.q, params.lang[:2], params.top)
    return Suggestions(engine.feature(Lookup).filled_up(local, params.q, params.top))


@route("GET", "/editing/types", EDITORS)
def suggest_types(engine: Engine, params: SuggestOptions) -> Suggestions:
    """Complete the name of a DBpedia class."""
    return Suggestions(corrections.suggest_types(engine, params.q, params.top))


@route("GET", "/editing/topics", EDITORS)
def suggest_topics_to_editors(engine: Engine, params: SuggestOptions) -> Suggestions:
    """Complete the name of a topic."""
    found = engine.concepts.suggest(params.q, params.lang[:2], 10 * params.top)
    return Suggestions([suggestion for suggestion in found if suggestion.kind == "topic"][: params.top])


@route("GET", "/editing/published", EDITORS)
def suggest_published(engine: Engine, params: SuggestOptions) -> Suggestions:
    """Complete the title of a published chapter or item. `concept` holds its id."""
    return Suggestions(engine.feature(WorkList).suggest_published(params.q, params.top))
