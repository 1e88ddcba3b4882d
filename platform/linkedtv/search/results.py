"""The answers of search and of related content."""

from dataclasses import dataclass
from typing import Any

from linkedtv.recommend.reasons import Reason
from linkedtv.snapshots.cards import ListedItem, listed_fields
from linkedtv.snapshots.index import Index


@dataclass(frozen=True)
class Named:
    concept: str
    label: str


@dataclass(frozen=True)
class Snippet:
    text: str
    marks: list[tuple[int, int]]
    """Where the matching words start and end, in code points."""


@dataclass(frozen=True)
class FacetValue:
    value: str
    label: str
    count: int


@dataclass(frozen=True)
class Found(ListedItem):
    score: float
    programme_title: str | None
    concepts: list[Named]
    """Those that it shares with the query or passage."""


@dataclass(frozen=True)
class Result(Found):
    position: float | None
    """Seconds into the programme: where the snippet is spoken, or else where the chapter starts."""
    snippet: Snippet
    reasons: list[Reason]
    """The terms of the viewer's taste for it, where that counted."""


@dataclass(frozen=True)
class Results:
    items: list[Result]
    total: int
    complete: bool
    """If not, weaker matches of the words were left out of the ranking, the total and the facets."""
    loose: bool
    """Nothing met all of the words, so these meet some, or resemble them."""
    personalization: float
    concepts: list[Named]
    facets: dict[str, list[FacetValue]]


@dataclass(frozen=True)
class Phrase:
    text: str
    score: float


@dataclass(frozen=True)
class Related:
    items: list[Found]
    phrases: list[Phrase]


@dataclass(frozen=True)
class XlimeTemplate:
    tvmetadatarec: list[str]
    cid: str
    jsinewsrec: list[str]
    zattoooid: str
    socialmediarec: list[str]
    streamposition: str


def card_fields(index: Index, row: int) -> dict[str, Any]:
    card = index.card(row)
    whole = index.card(index.row_of_id[card.programme]) if card.programme else None
    return listed_fields(card) | {"programme_title": whole and whole.title}


def as_xlime(related: Related, item_id: str, position: float | None, channel: str) -> XlimeTemplate:
    """Lists of addresses: posts, articles, and all else as programmes. An item without one gives its id."""
    lists: dict[str | None, list[str]] = {"post": [], "article": [], None: []}
    for item in related.items:
        addresses = lists.get(item.kind, lists[None])
        if (address := item.url or item.programme or item.id) not in addresses:
            addresses.append(address)
    moment = "" if position is None else repr(position)
    return XlimeTemplate(lists[None], channel, lists["article"], item_id, lists["post"], moment)
