"""Add, read, change and remove content."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from linkedtv.content.annotating import Link, annotate, given_annotations
from linkedtv.content.chaptering import propose_chapters
from linkedtv.content.differences import difference
from linkedtv.content.document import Document, Revision
from linkedtv.content.enriching import with_enrichments
from linkedtv.content.from_triples import read_documents
from linkedtv.content.keeping import keep_editors_work
from linkedtv.content.model import Item
from linkedtv.errors import ConflictError, InputError, NotFoundError
from linkedtv.graph.names import Names, digest
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import iris
from linkedtv.knowledge.inference import Inference
from linkedtv.locks import Lock

Commit = Callable[[Change, list[str]], None]


@dataclass(frozen=True)
class ImportCounts:
    added: int
    changed: int
    unchanged: int


def with_proposed_chapters(item: Item) -> Item:
    if item.chapters or item.entities is not None or not (proposed := propose_chapters(item.cues)):
        return item
    return Item(**dict(item) | {"chapters": proposed})


class Library:
    def __init__(
        self, store: Store, names: Names, inference: Inference, link: Link, commit: Commit, editing: Lock
    ) -> None:
        self._store = store
        self._names = names
        self._inference = inference
        self._commit = commit
        self.link = link
        self.editing = editing
        """Hold it from reading a document until its changed form is saved."""
        self.watchers: list[Callable[[Document | None, Document | None], None]] = []
        """Each is told of every revision once it is stored, those of drafts too, with `editing` held."""

    def ids(self) -> list[str]:
        return [row[0] for row in self._store.select(query("content/item-ids.rq"))]

    def documents(self, ids: Iterable[str]) -> dict[str, Document]:
        return read_documents(self._store, [self._names.item(item_id) for item_id in ids])

    def get(self, item_id: str) -> Document:
        if document := self.documents([item_id]).get(item_id):
            return document
        raise NotFoundError(f"there is no item {item_id!r}")

    def add(self, items: Sequence[Item], *, dry_run: bool = False) -> ImportCounts:
        """Store all of the items or none. One that has not changed since its last import is left alone."""
        with self.editing:
            documents = [self._from_source(item, index) for index, item in enumerate(items)]
            digests = self._check_ids(documents)
            fresh = [
                document for document in documents if digests.get(document.item.id) != document.source_digest
            ]
            changed = [document.item.id for document in fresh if document.item.id in digests]
            if not dry_run:
                earlier = self.documents(changed)
                with_chapters = {item.id for item in items if item.chapters}
                for document in fresh:
                    if old := earlier.get(document.item.id):
                        keep_editors_work(document, old, proposed=old.item.id not in with_chapters)
                    annotate(document, old, self.link)
                self._write([(earlier.get(document.item.id), document) for document in fresh])
        return ImportCounts(len(fresh) - len(changed), len(changed), len(items) - len(fresh))

    def save(self, revisions: Sequence[Revision]) -> None:
        """Replace stored documents by their edited forms, all or none."""
        with self.editing:
            self._check_ids([new for _, new in revisions if new])
            self._write(revisions)

    def relink(self, ids: Iterable[str]) -> int:
        """Link stored text again with today's knowledge. Returns how many items changed."""
        with self.editing:
            revisions = [(old, old.fork()) for old in self.documents(ids).values()]
            for old, new in revisions:
                annotate(new, old, self.link)
            return self._write(revisions)

    def remove(self, item_id: str) -> None:
        with self.editing:
            self._write([(self.get(item_id), None)])

    def _from_source(self, item: Item, index: int) -> Document:
        source_digest = digest(item.model_dump_json(exclude_defaults=True))
        document = Document(with_proposed_chapters(item), source_digest=source_digest)
        try:
            for part_id, part in document.parts.items():
                document.annotations[part_id] = given_annotations(
                    part.entities or [], self._inference.knowledge
                )
        except InputError as error:
            raise InputError(f"entities: {error}", index=index) from error
        return document

    def _check_ids(self, documents: list[Document]) -> dict[str, str]:
        """Items and chapters share one set of ids. Returns the source digest of each item that exists."""
        claims: dict[str, tuple[int, str]] = {}
        for index, document in enumerate(documents):
            for part_id in (document.item.id, *(str(chapter.id) for chapter in document.item.chapters)):
                if (address := self._names.item(part_id)) in claims:
                    raise InputError(
                        f"the id {part_id!r} is used twice; give each item and chapter its own", index=index
                    )
                claims[address] = (index, part_id)
        digests = {}
        for address, programme, source_digest in self._store.select(
            query("content/owners.rq", unit=iris(claims))
        ):
            index, part_id = claims[address]
            item_id = documents[index].item.id
            if (programme or part_id) != item_id:
                owner = f"a chapter of {programme!r}" if programme else "another item"
                raise ConflictError(f"the id {part_id!r} belongs to {owner}; choose another", index=index)
            if not programme:
                digests[item_id] = source_digest
        return digests

    def _write(self, revisions: Sequence[Revision]) -> int:
        change, entities, written = Change(), set(), []
        touched: dict[str, None] = {}
        for old, new in with_enrichments(revisions, self._store, self._names):
            differing = difference(old, new, self._names)
            if not differing.removed and not differing.added:
                continue
            written.append((old, new))
            for graph, line in differing.removed:
                change.remove(graph, [line])
            for graph, line in differing.added:
                change.add(graph, [line])
            touched |= dict.fromkeys(map(self._names.item, differing.published_parts))
            if new and not new.item.draft:
                entities |= new.entities
        if touched:
            self._commit(self._inference.publish(entities, change), list(touched))
        elif written:
            self._store.apply(change, sync=True)
        for watcher in self.watchers:
            for revision in written:
                watcher(*revision)
        return len(written)
