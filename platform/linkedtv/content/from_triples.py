"""Read documents back from the graph."""

from collections import defaultdict
from typing import Any
from urllib.parse import unquote

from linkedtv.content.document import Annotation, Document, Work
from linkedtv.content.model import Item
from linkedtv.graph.nodes import Node, nodes_of
from linkedtv.graph.queries import query
from linkedtv.graph.store import Store
from linkedtv.graph.terms import Term, address_of, iris
from linkedtv.graph.vocabulary import DCT, GRAPH, LTV, MA, OA, PROV


def read_documents(store: Store, addresses: list[str]) -> dict[str, Document]:
    """The documents, published or not, of those IRIs that name an item; by the item's id."""
    documents = {}
    for graph in (GRAPH.content, GRAPH.drafts):
        statements = defaultdict(list)
        for row in store.select(query("content/statements.rq", graph=graph, item=iris(addresses))):
            statements[row[0]].append(row[1:])
        for address, rows in statements.items():
            nodes = nodes_of(rows)
            if (
                address in nodes
                and nodes[address].one(DCT.identifier)
                and not nodes[address].one(MA.isFragmentOf)
            ):
                _add_deciders(store, nodes)
                document = _document(nodes[address], nodes, draft=graph == GRAPH.drafts)
                documents[document.item.id] = document
    return documents


def _add_deciders(store: Store, nodes: dict[str, Node]) -> None:
    editor = address_of(LTV.editor)
    if decided := [address for address, node in nodes.items() if editor in node.all(PROV.wasAttributedTo)]:
        for address, name in store.select(query("content/deciders.rq", annotation=iris(decided))):
            nodes[address].properties[address_of(DCT.creator)] = [name]


def _work(node: Node) -> Work:
    def ids(predicate: Term) -> frozenset[str]:
        return frozenset(unquote(address.rpartition("/")[2]) for address in node.all(predicate))

    return Work(frozenset(node.all(LTV.edited)), ids(LTV.enrichedBy), ids(DCT.replaces))


def _document(root: Node, nodes: dict[str, Node], draft: bool) -> Document:
    chapters, cues, annotations = [], [], defaultdict(list)
    parts = [root]
    for node in nodes.values():
        if node.all(LTV.shotOf):
            cues.append(_times(node) | {"text": node.one(LTV.text) or ""})
        elif target := node.one(OA.hasTarget):
            annotations[nodes[target].one(DCT.identifier)].append(_annotation(node))
        elif node.all(MA.isFragmentOf):
            chapters.append(_times(node) | _described(node))
            parts.append(node)
    item = Item(
        **_described(root),
        media=root.one(MA.locator),
        image=root.one(LTV.image),
        published=root.one(DCT.issued),
        expires=root.one(LTV.expires),
        draft=draft,
        chapters=sorted(chapters, key=lambda chapter: chapter["id"]),
        cues=cues,
    )
    for notes in annotations.values():
        notes.sort(key=lambda note: (-note.degree, note.entity))
    work = {part.one(DCT.identifier): done for part in parts if (done := _work(part)) != Work()}
    source_digest = root.one(LTV.sourceDigest) or ""
    return Document(item, dict(annotations), source_digest, work, bool(root.one(LTV.onlyEnrichment)))


def _times(node: Node) -> dict[str, Any]:
    return {"start": node.number(LTV.start), "end": node.number(LTV.end)}


def _described(node: Node) -> dict[str, Any]:
    return {
        "id": node.one(DCT.identifier),
        "kind": node.one(LTV.kind),
        "title": node.one(MA.title),
        "text": None if node.one(LTV.textFromShots) else node.one(LTV.text),
        "lang": node.one(DCT.language),
        "url": node.one(LTV.url),
        "entities": [] if node.one(LTV.entitiesGiven) else None,
    }


def _annotation(node: Node) -> Annotation:
    rejected = node.one(LTV.rejects)
    offsets = (mention.rpartition("=")[2].split(",") for mention in node.all(LTV.mention))
    return Annotation(
        entity=node.one(OA.hasBody) or rejected,
        degree=node.number(LTV.degree),
        maker=node.one(PROV.wasAttributedTo).removeprefix(LTV.address),
        confidence=node.number(LTV.confidence),
        spans=tuple(sorted((int(start), int(end)) for start, end in offsets)),
        rejected=bool(rejected),
        editor=node.one(DCT.creator),
    )
