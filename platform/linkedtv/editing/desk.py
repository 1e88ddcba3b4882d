"""Apply editors' operations one at a time, and remember each so that it can be undone."""

import secrets
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from linkedtv.content.document import Document
from linkedtv.editing import chapters, decisions
from linkedtv.editing.enrichments import article_document, entity_document, headings
from linkedtv.editing.operations import Enrich, Operation, Publish, Undo, Unenrich
from linkedtv.editing.revising import Revising, surviving_id
from linkedtv.editing.undoing import undo
from linkedtv.engine import Engine
from linkedtv.errors import InputError, NotFoundError, TooLargeError
from linkedtv.graph.vocabulary import DCT, GRAPH

MOST_ENRICHMENTS = 100
REMEMBERED_EDITS = 1000
_OPEN_DOCUMENTS = 32
_MANY_CUES = 100


@dataclass(frozen=True)
class Edit:
    document: Document
    part_id: str
    """The item or chapter to look at next."""
    id: str | None
    """For `Undo`. None where nothing changed."""


class Desk:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._library = engine.library
        self._open: OrderedDict[str, Document] = OrderedDict()
        self._resets = engine.inference.resets
        self._history: OrderedDict[str, tuple[Document, Edit]] = OrderedDict()
        self._library.watchers.append(self._follow)

    def document(self, item_id: str) -> Document:
        """As stored, and not to be changed. A long programme is slow to read, so the latest few stay open."""
        if self._resets == self._engine.inference.resets and (document := self._open.get(item_id)):
            return document
        with self._library.editing:
            if self._resets != self._engine.inference.resets:
                self._open, self._resets = OrderedDict(), self._engine.inference.resets
            return self._keep_open(self._library.get(item_id))

    def apply(self, item_id: str, operation: Operation, editor: str | None) -> Edit:
        # Nobody else should wait while an article is fetched.
        enrichment = self._enrichment(item_id, operation) if isinstance(operation, Enrich) else None
        with self._library.editing:
            before = self.document(item_id)
            revising = Revising(before.fork(), editor, self._engine.link, self._engine.knowledge.canonical)
            added: list[Document] = []
            if isinstance(operation, Enrich):
                part_id, added = self._enrich(revising, operation, enrichment)
            elif isinstance(operation, Undo):
                part_id = self._undo(revising, operation)
            elif isinstance(operation, Unenrich):
                part_id = self._unenrich(revising, operation)
            else:
                part_id = _HANDLERS[operation.op](revising, operation)
            after = revising.document
            if after == before:
                return Edit(before, part_id, None)
            self._library.save([(before, after), *((None, document) for document in added)])
            edit = Edit(self._keep_open(after), part_id, edit_id := secrets.token_hex(8))
            self._history[edit_id] = (before, edit)
            if len(self._history) > REMEMBERED_EDITS:
                self._history.popitem(last=False)
            return edit

    def _keep_open(self, document: Document) -> Document:
        self._open[document.item.id] = document
        if len(self._open) > _OPEN_DOCUMENTS:
            self._open.popitem(last=False)
        return document

    def _follow(self, old: Document | None, new: Document | None) -> None:
        for document in filter(None, (old, new)):
            self._open.pop(document.item.id, None)
        # A programme that has just come in is the next that an editor opens.
        if new and len(new.item.cues) >= _MANY_CUES:
            self._keep_open(new)

    def _undo(self, revising: Revising, operation: Undo) -> str:
        remembered = self._history.get(operation.edit)
        if remembered is None or remembered[0].item.id != revising.document.item.id:
            raise NotFoundError(
                f"edit: {operation.edit!r} is not among the last {REMEMBERED_EDITS:,} edits since the server "
                "started; change it back by hand"
            )
        before, edit = remembered
        undo(revising, before, edit.document)
        return surviving_id(revising.document, edit.part_id)

    def _enrichment(self, item_id: str, operation: Enrich) -> Document | None:
        if sum(map(bool, (operation.entity, operation.url, operation.item))) != 1:
            raise InputError("give exactly one of entity, url and item")
        document = self.document(item_id)
        if operation.entity:
            entity = self._engine.knowledge.canonical(operation.entity)
            return entity_document(self._engine, entity, document.item.lang)
        return article_document(self._engine, operation.url) if operation.url else None

    def _enrich(
        self, revising: Revising, operation: Enrich, made: Document | None
    ) -> tuple[str, list[Document]]:
        part_id = surviving_id(revising.document, operation.chapter)
        if len(revising.document.work_on(part_id).enrichments) >= MOST_ENRICHMENTS:
            raise TooLargeError(f"a chapter takes at most {MOST_ENRICHMENTS} enrichments; remove some")
        target = made.item.id if made else str(operation.item)
        stored = self._library.documents([target]).get(target) if made else None
        if (
            not (made and (stored is None or stored.only_enrichment))
            and target not in revising.document.parts
        ):
            # Its IRI would give a draft's title away.
            target = self._published_id(target)
        if target == part_id:
            raise InputError("item: a chapter cannot enrich itself; choose another")
        revising.mark(part_id, "enrichments", target)
        return part_id, [made] if made and stored is None else []

    def _published_id(self, item_id: str) -> str:
        address = self._engine.names.item(item_id)
        if node := headings(self._engine, [address], [GRAPH.content]).get(address):
            return str(node.one(DCT.identifier))
        raise InputError(f"item: {item_id!r} is not a published item or chapter; publish it first")

    def _unenrich(self, revising: Revising, operation: Unenrich) -> str:
        """A related chapter is listed under the id of the one that it was merged into."""
        part_id, names = surviving_id(revising.document, operation.chapter), self._engine.names
        held = revising.document.work_on(part_id).enrichments
        nodes = headings(
            self._engine, [names.item(item_id) for item_id in held], [GRAPH.content, GRAPH.drafts]
        )
        for item_id in held:
            node = nodes.get(names.item(item_id))
            if operation.item in (item_id, node and node.one(DCT.identifier)):
                revising.mark(part_id, "enrichments", item_id, present=False)
        return part_id


def _publish(revising: Revising, operation: Publish) -> str:
    item, draft = revising.document.item, operation.op == "draft"
    if revising.document.only_enrichment:
        raise InputError(f"{item.id!r} is an enrichment, and is published with the chapters that it enriches")
    if item.draft != draft:
        revising.set_field(item.id, "draft", draft)
        revising.mark(item.id, "edited", "draft")
    return item.id


_HANDLERS: dict[str, Callable[[Revising, Any], str]] = {
    "add": chapters.add,
    "split": chapters.split,
    "merge": chapters.merge,
    "move": chapters.move,
    "rename": chapters.rename,
    "accept": decisions.decide,
    "reject": decisions.decide,
    "accept_all": decisions.accept_all,
    "annotate": decisions.annotate,
    "degree": decisions.set_degree,
    "publish": _publish,
    "draft": _publish,
}
