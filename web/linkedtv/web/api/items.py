"""Content in and out."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from linkedtv.accounts.tokens import Caller
from linkedtv.batches import batches
from linkedtv.content.document import Annotation, Document
from linkedtv.content.library import ImportCounts
from linkedtv.content.model import Item
from linkedtv.content.revisions import first_stranger
from linkedtv.engine import Engine
from linkedtv.errors import ConflictError, NotFoundError
from linkedtv.operation.progress import tracked
from linkedtv.records import Record
from linkedtv.web.callers import ANYONE, EDITORS, STAFF
from linkedtv.web.routes import MEGABYTE, route


class ItemOptions(Record):
    dry_run: bool = Field(False, description="Check everything and store nothing")
    only_revisions: bool = Field(False, description="Refuse to replace an item by one with mostly other text")


@dataclass(frozen=True)
class StoredItem:
    item: Item
    annotations: dict[str, list[Annotation]]
    """By the id of the item or chapter."""


@dataclass(frozen=True)
class Relinked:
    changed: int


def is_staff(caller: Caller) -> bool:
    return caller.role in (*STAFF, "admin")


def visible_document(engine: Engine, caller: Caller, item_id: str) -> Document:
    document = engine.library.get(item_id)
    if document.item.draft and not is_staff(caller):
        raise NotFoundError(f"there is no item {item_id!r}")
    return document


@route("POST", "/items", EDITORS, max_bytes=64 * MEGABYTE, batch_of="item")
def add_items(
    engine: Engine, body: Annotated[list[Item], Field(max_length=20_000, fail_fast=True)], params: ItemOptions
) -> ImportCounts:
    """Add or replace one item or an array, all or none.

    Text is linked where `entities` is absent. What editors decided about an entity is kept.
    """
    with engine.library.editing:
        if params.only_revisions and (at := first_stranger(engine.library, body)) is not None:
            raise ConflictError(
                f"the id {body[at].id!r} belongs to a stored item with mostly other text; "
                "give this one an id of its own (--id), or replace the stored one (--replace)",
                index=at,
            )
        return engine.library.add(body, dry_run=params.dry_run)


@route("GET", "/items/<path:item_id>", ANYONE)
def get_item(engine: Engine, caller: Caller, item_id: str) -> StoredItem:
    """Read an item with its annotations. Only staff see drafts, and which editor decided."""
    document = visible_document(engine, caller, item_id)
    if is_staff(caller):
        return StoredItem(document.item, document.annotations)
    unsigned = {
        part_id: [replace(note, editor=None) for note in notes]
        for part_id, notes in document.annotations.items()
    }
    return StoredItem(document.item, unsigned)


@route("DELETE", "/items/<path:item_id>", EDITORS)
def remove_item(engine: Engine, item_id: str) -> None:
    """Remove an item with its chapters. Profiles lose what was learned from it."""
    engine.library.remove(item_id)


@route("POST", "/relink", EDITORS)
def relink_items(engine: Engine) -> Relinked:
    """Link all stored text again with today's knowledge. Editors' decisions stand."""
    waiting = batches(tracked("Linking items", engine.library.ids()), 500)
    return Relinked(sum(map(engine.library.relink, waiting)))
