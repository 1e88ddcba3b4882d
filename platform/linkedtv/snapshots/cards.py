"""What a list shows about an item or a chapter."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from linkedtv.graph.nodes import Node, nodes_of
from linkedtv.graph.queries import query
from linkedtv.graph.store import Store
from linkedtv.graph.terms import Term, iris
from linkedtv.graph.vocabulary import DCT, LTV, MA


class Card(NamedTuple):
    """A chapter takes what it lacks from its programme. `published` and `expires` are seconds since 1970."""

    id: str
    kind: str | None
    title: str | None
    lang: str | None
    url: str | None
    image: str | None
    programme: str | None
    start: float | None
    end: float | None
    published: float | None
    expires: float | None


@dataclass(frozen=True)
class ListedItem:
    id: str
    title: str | None
    kind: str | None
    lang: str | None
    url: str | None
    image: str | None
    programme: str | None
    start: float | None
    end: float | None
    published: datetime | None


def publication_time(card: Card) -> datetime | None:
    return None if card.published is None else datetime.fromtimestamp(card.published, UTC)


def listed_fields(card: Card) -> dict[str, Any]:
    """Those of `ListedItem`, which the entries of every list extend."""
    fields = card._asdict()
    del fields["expires"]
    return fields | {"published": publication_time(card)}


def read_cards(store: Store, items: list[str]) -> dict[str, Card]:
    """The cards of those IRIs that are published."""
    nodes = _nodes(store, items)
    nodes |= _nodes(store, list({node.one(MA.isFragmentOf) for node in nodes.values()} - {None, *nodes}))
    return {
        item: _card(node, nodes.get(node.one(MA.isFragmentOf)))
        for item in items
        if (node := nodes.get(item)) and node.one(DCT.identifier)
    }


def _nodes(store: Store, items: list[str]) -> dict[str, Node]:
    return nodes_of(store.select(query("recommend/cards.rq", item=iris(items))))


def _card(node: Node, programme: Node | None) -> Card:
    whole = programme or node

    def seconds(predicate: Term) -> float | None:
        time = whole.one(predicate)
        return datetime.fromisoformat(time).timestamp() if time else None

    return Card(
        id=node.one(DCT.identifier),
        kind=node.one(LTV.kind) or ("chapter" if programme else None),
        title=node.one(MA.title),
        lang=node.one(DCT.language) or whole.one(DCT.language),
        url=node.one(LTV.url) or whole.one(LTV.url),
        image=whole.one(LTV.image),
        programme=programme.one(DCT.identifier) if programme else None,
        start=node.number(LTV.start),
        end=node.number(LTV.end),
        published=seconds(DCT.issued),
        expires=seconds(LTV.expires),
    )
