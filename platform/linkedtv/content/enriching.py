"""Publish the items that exist only as enrichments when, and only while, what they enrich is published."""

from collections.abc import Sequence

from linkedtv.content.document import Document, Revision
from linkedtv.content.from_triples import read_documents
from linkedtv.graph.names import Names
from linkedtv.graph.queries import query
from linkedtv.graph.store import Store
from linkedtv.graph.terms import iris


def with_enrichments(revisions: Sequence[Revision], store: Store, names: Names) -> list[Revision]:
    """The revisions, with those that follow from them for enrichments."""
    concerned = {item_id for old, new in revisions for item_id in _shown(old) ^ _shown(new)}
    if not concerned:
        return list(revisions)
    by_id = {document.item.id: (old, new) for old, new in revisions if (document := new or old)}
    revised = {names.item(item_id) for item_id in by_id}
    users = store.select(query("content/enriched-by.rq", enrichment=iris(map(names.item, concerned))))
    shown = {enrichment for enrichment, item in users if item not in revised}
    shown.update(names.item(item_id) for _, new in revisions for item_id in _shown(new))
    stored = read_documents(store, [names.item(item_id) for item_id in concerned - by_id.keys()])
    for item_id in sorted(concerned):
        old, new = by_id.get(item_id) or (stored.get(item_id), stored.get(item_id))
        if new and new.only_enrichment:
            by_id[item_id] = (old, new.fork(draft=names.item(item_id) not in shown))
    return list(by_id.values())


def _shown(document: Document | None) -> set[str]:
    return document.enrichments if document and not document.item.draft else set()
