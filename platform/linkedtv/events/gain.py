"""The player messages of InBeat's GAIN module, as events, context and items."""

import time
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field, StringConstraints

from linkedtv.accounts.viewers import Viewer
from linkedtv.content.model import GivenEntity, Item, Seconds
from linkedtv.content.readers.source import validated
from linkedtv.engine import Engine
from linkedtv.errors import ForbiddenError, InputError, TooLargeError
from linkedtv.events.model import WHOLE_VALUES, Action, ContextWord, Event
from linkedtv.events.recorder import EventCounts
from linkedtv.records import Id, Record, ViewerId

OBJECT_KIND = "gain-object"
CONTEXT_SECONDS = 12 * 3600
MAX_CONTEXT_NAMES = 20

_BlankAsAbsent = BeforeValidator(lambda value: None if value == "" else value)
_ALIASES = {"looking": "viewer_looking"}


class GainEntity(Record):
    iri: Annotated[Annotated[str, StringConstraints(max_length=2000)] | None, _BlankAsAbsent] = Field(
        None, alias="entityURI"
    )
    relevance: Annotated[Annotated[float, Field(ge=0, le=1)] | None, _BlankAsAbsent] = None


class GainObject(Record):
    entities: list[GainEntity] = Field([], max_length=2000)


class GainAttributes(Record):
    action: ContextWord
    value: Annotated[Annotated[str, StringConstraints(max_length=2000)] | bool | None, _BlankAsAbsent] = None
    location: Annotated[Seconds | None, _BlankAsAbsent] = None


class GainMessage(Record):
    viewer: ViewerId = Field(alias="userId")
    item: Annotated[Id | None, _BlankAsAbsent] = Field(None, alias="objectId")
    type: Literal["event", "context"] = "event"
    attributes: GainAttributes
    object: GainObject | None = None

    @property
    def action(self) -> str:
        name = self.attributes.action
        return _ALIASES.get(name, name.replace(" ", "_"))


def receive(engine: Engine, message: GainMessage, may_describe: bool) -> EventCounts:
    """Everything is checked before anything is stored. An action of ours is an event, whatever the type."""
    viewer = _consenting(engine, message.viewer)
    if message.type == "context" and message.action not in get_args(Action):
        _check_context(engine, viewer, message.attributes)
        _describe(engine, message, may_describe)
        _carry(engine, viewer, message.attributes)
        return EventCounts(0, 0)
    event = _as_event(message, _carried(engine, viewer))
    _describe(engine, message, may_describe)
    return engine.recorder.record([event], live=True)


def _consenting(engine: Engine, viewer_id: str) -> Viewer:
    viewer = engine.viewers.find(viewer_id)
    if viewer is None or not viewer.consent.tracking or viewer.consent.paused:
        raise ForbiddenError(
            f"viewer {viewer_id!r} has not given consent to tracking, or has paused it; "
            "record it with PUT /api/v1/viewers/{id}/consent"
        )
    return viewer


def _as_event(message: GainMessage, context: dict[str, str]) -> Event:
    if message.item is None:
        raise InputError("objectId: an event needs the id of an item or chapter")
    fields = {
        "viewer": message.viewer,
        "item": message.item,
        "action": message.action,
        "value": message.attributes.value if message.action in (*WHOLE_VALUES, "rate") else None,
        "position": message.attributes.location,
        "context": context,
    }
    return validated(Event, fields, "attributes")


def _describe(engine: Engine, message: GainMessage, allowed: bool) -> None:
    if message.object is None or message.item is None:
        return
    entities = [
        GivenEntity(iri=entity.iri, degree=entity.relevance or 1)
        for entity in message.object.entities
        if entity.iri and entity.iri.strip()
    ]
    item = Item(id=message.item, kind=OBJECT_KIND, entities=entities)
    with engine.library.editing:
        index = engine.snapshots.current.index
        row = index.row_of_id.get(item.id)
        if not allowed and row is None:
            raise ForbiddenError(
                f"object: {item.id!r} is not published, and only a player or admin may add it"
            )
        if not allowed or (row is not None and index.card(row).kind != OBJECT_KIND):
            return
        stored = engine.library.documents([item.id]).get(item.id)
        if stored is None or (entities and _is_bare(stored.item)):
            engine.library.add([item])


def _is_bare(item: Item) -> bool:
    """Whether it holds nothing but what a message can give. Editors' annotations survive in any case."""
    return item.model_dump(exclude_defaults=True, exclude={"id", "entities"}) == {"kind": OBJECT_KIND}


def _carried(engine: Engine, viewer: Viewer) -> dict[str, str]:
    sql = "SELECT name, value FROM carried_context WHERE viewer = ? AND time > ?"
    return dict(engine.database.rows(sql, viewer.key, time.time() - CONTEXT_SECONDS))


def _word(attributes: GainAttributes) -> str:
    return "" if attributes.value is None else str(attributes.value).strip().lower()


def _check_context(engine: Engine, viewer: Viewer, attributes: GainAttributes) -> None:
    if len(_word(attributes)) > 100:
        raise TooLargeError("attributes.value: a context value has at most 100 characters")
    if _word(attributes) and len({*_carried(engine, viewer), attributes.action}) > MAX_CONTEXT_NAMES:
        raise TooLargeError(f"a context has at most {MAX_CONTEXT_NAMES} names; end one with an empty value")


def _carry(engine: Engine, viewer: Viewer, attributes: GainAttributes) -> None:
    database, now = engine.database, time.time()
    with database.transaction():
        # Again, now that neither an erasure nor another message can come between.
        viewer = _consenting(engine, viewer.id)
        _check_context(engine, viewer, attributes)
        database.rows(
            "DELETE FROM carried_context WHERE viewer = ? AND (name = ? OR time <= ?)",
            *(viewer.key, attributes.action, now - CONTEXT_SECONDS),
        )
        if word := _word(attributes):
            database.rows(
                "INSERT INTO carried_context VALUES (?, ?, ?, ?)", viewer.key, attributes.action, word, now
            )
