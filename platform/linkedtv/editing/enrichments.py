"""Enrichments: related entities, articles and chapters. Each is an item that viewers can react to."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import urldefrag

from linkedtv.content.annotating import annotate
from linkedtv.content.document import Annotation, Document
from linkedtv.content.model import Item
from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError
from linkedtv.graph.names import digest
from linkedtv.graph.nodes import Node, nodes_of
from linkedtv.graph.queries import query
from linkedtv.graph.terms import Term, iri, iris
from linkedtv.graph.vocabulary import DBR, DCT, GRAPH, LTV, MA

Kind = Literal["entity", "article", "chapter"]

_ENCYCLOPEDIAS = {
    DBR.address: "https://en.wikipedia.org/wiki/",
    "http://de.dbpedia.org/resource/": "https://de.wikipedia.org/wiki/",
}


@dataclass(frozen=True)
class Enrichment:
    id: str
    kind: Kind
    title: str | None
    url: str | None
    chapter: str
    """The id of the chapter, or of the item, that it enriches."""


def enrichments_of(engine: Engine, part_id: str, *, with_drafts: bool) -> list[Enrichment]:
    """Those of an item or a chapter, and of a programme's chapters, in running order."""
    graphs = [GRAPH.content, GRAPH.drafts] if with_drafts else [GRAPH.content]
    part = iri(engine.names.item(part_id))
    rows = [
        row
        for graph in graphs
        for row in engine.store.select(query("content/enrichments.rq", graph=graph, part=part))
    ]
    if not rows:
        raise NotFoundError(f"there is no item or chapter {part_id!r}")
    nodes = headings(engine, [address for _, _, address in rows if address], graphs)
    found = {
        _enrichment(nodes[address], owner): float(start or -1)
        for owner, start, address in rows
        if address in nodes
    }
    return sorted(found, key=lambda entry: (found[entry], entry.kind, entry.title or "", entry.id))


def headings(engine: Engine, addresses: list[str], graphs: list[Term]) -> dict[str, Node]:
    return nodes_of(
        row
        for graph in graphs
        for row in engine.store.select(query("content/headings.rq", graph=graph, item=iris(set(addresses))))
    )


def _enrichment(node: Node, owner: str) -> Enrichment:
    kind: Kind = "entity" if node.one(LTV.kind) == "entity" else "article"
    if node.one(MA.isFragmentOf) or node.one(MA.locator) or node.one(LTV.kind) == "programme":
        kind = "chapter"
    return Enrichment(node.one(DCT.identifier), kind, node.one(MA.title), node.one(LTV.url), owner)


def entity_document(engine: Engine, entity: str, lang: str | None) -> Document:
    """An item that is about this entity alone."""
    lang = (lang or "en")[:2]
    pages = (
        site + entity.removeprefix(ours) for ours, site in _ENCYCLOPEDIAS.items() if entity.startswith(ours)
    )
    item = Item(
        id=f"entity-{digest(entity)}-{lang}",
        kind="entity",
        title=engine.concepts.labels([entity], lang)[entity],
        lang=lang,
        url=next(pages, None),
        entities=[],
        draft=True,
    )
    return Document(item, {item.id: [Annotation(entity, 1.0, "source")]}, only_enrichment=True)


def article_document(engine: Engine, url: str) -> Document:
    """Fetch a page, keep its main text, and link that."""
    from linkedtv.content.fetching import FetchSettings, fetch
    from linkedtv.content.readers.article import read_article

    page = fetch(urldefrag(url).url, FetchSettings.load(engine.folder))
    item = read_article(page, page.name)
    item_id = item.id if item.id == page.name else f"article-{digest(page.name)}"
    document = Document(item.model_copy(update={"id": item_id, "draft": True}), only_enrichment=True)
    annotate(document, None, engine.link)
    return document
