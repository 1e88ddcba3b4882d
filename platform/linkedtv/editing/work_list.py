"""The searchable list of items to work on: drafts first, then the newest."""

import heapq
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Literal, NamedTuple

from linkedtv.content.document import Document
from linkedtv.engine import Engine
from linkedtv.graph.queries import query
from linkedtv.graph.terms import Term, address_of, iris
from linkedtv.graph.vocabulary import GRAPH, LTV
from linkedtv.knowledge.concepts import Suggestion

Status = Literal["draft", "published"]


class _Entry(NamedTuple):
    """Sorts in the order of the list."""

    is_published: bool
    age: float
    id: str
    title: str | None
    words: str


@dataclass(frozen=True)
class Programme:
    id: str
    title: str | None
    status: Status
    published: datetime | None
    chapters: int
    open: int
    """The suggestions that nobody has accepted or rejected."""
    decided: int


@dataclass(frozen=True)
class Programmes:
    total: int
    items: list[Programme]


class WorkList:
    """Holds a line for each item, which follows every revision. Only the lines shown are counted in the store."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._entries: dict[str, _Entry] = {}
        self._resets: int | None = None
        engine.library.watchers.append(self._follow)

    def find(self, words: str, status: Status | None, skip: int, top: int) -> Programmes:
        self._load()
        entries = list(self._entries.values())
        for word in words.casefold().split():
            entries = [entry for entry in entries if word in entry.words]
        if status:
            entries = [entry for entry in entries if entry.is_published == (status == "published")]
        return Programmes(len(entries), self._counted(heapq.nsmallest(skip + top, entries)[skip:]))

    def suggest_published(self, words: str, top: int) -> list[Suggestion]:
        """Chapters and items by words of their title, the latest imports first."""
        wanted = words.casefold().split()
        cards = filter(None, reversed(self._engine.snapshots.current.index.cards))
        matches = (
            Suggestion(
                card.id, card.title, "item", description=card.programme and self._title(card.programme)
            )
            for card in cards
            if card.title and card.kind != "entity" and all(map(card.title.casefold().__contains__, wanted))
        )
        self._load()
        return list(islice(matches, top))

    def _title(self, item_id: str) -> str | None:
        return entry.title if (entry := self._entries.get(item_id)) else None

    def _load(self) -> None:
        engine = self._engine
        if self._resets == engine.inference.resets:
            return
        with engine.library.editing:
            cards = filter(None, engine.snapshots.current.index.cards)
            entries = [
                _entry(card.id, card.title, card.published, draft=False)
                for card in cards
                if not card.programme and card.kind != "entity"
            ]
            entries += [
                _entry(item_id, title, issued and datetime.fromisoformat(issued).timestamp(), draft=True)
                for item_id, title, issued in engine.store.select(query("content/drafts.rq"))
            ]
            self._entries, self._resets = {entry.id: entry for entry in entries}, engine.inference.resets

    def _follow(self, old: Document | None, new: Document | None) -> None:
        if new and new.item.kind != "entity" and not (new.only_enrichment and new.item.draft):
            item = new.item
            published = item.published.timestamp() if item.published else None
            self._entries[item.id] = _entry(item.id, item.title, published, draft=item.draft)
        elif old:
            self._entries.pop(old.item.id, None)

    def _counted(self, entries: list[_Entry]) -> list[Programme]:
        names, store = self._engine.names, self._engine.store
        items = iris(names.item(entry.id) for entry in entries)
        counts = {
            (item, counted): int(count)
            for graph in (GRAPH.content, GRAPH.drafts)
            for item, counted, count in store.select(query("content/progress.rq", graph=graph, item=items))
        }

        def count(entry: _Entry, counted: Term) -> int:
            return counts.get((names.item(entry.id), address_of(counted)), 0)

        return [
            Programme(
                entry.id,
                entry.title,
                "published" if entry.is_published else "draft",
                datetime.fromtimestamp(-entry.age, UTC) if entry.age else None,
                *(count(entry, counted) for counted in (LTV.Chapter, LTV.linker, LTV.editor)),
            )
            for entry in entries
        ]


def _entry(item_id: str, title: str | None, published: float | None, *, draft: bool) -> _Entry:
    return _Entry(not draft, -(published or 0), item_id, title, f"{title or ''} {item_id}".casefold())
