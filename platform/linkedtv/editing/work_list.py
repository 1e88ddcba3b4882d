"""The searchable list of items to work on: drafts first, then the newest."""

import heapq
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Literal, NamedTuple

from linkedtv.content.document import Document
from linkedtv.engine import Engine
from linkedtv.graph.queries import query
from linkedtv.graph.terms import iri, iris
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
    """Holds a line for each item, which follows every revision. Counts are read when first shown."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._entries: dict[str, _Entry] = {}
        self._counts: dict[str, tuple[int, int, int]] = {}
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
            self._entries, self._counts = {entry.id: entry for entry in entries}, {}
            self._resets = engine.inference.resets

    def _follow(self, old: Document | None, new: Document | None) -> None:
        if new and new.item.kind != "entity" and not (new.only_enrichment and new.item.draft):
            item = new.item
            published = item.published.timestamp() if item.published else None
            self._entries[item.id] = _entry(item.id, item.title, published, draft=item.draft)
            makers = [note.maker for notes in new.annotations.values() for note in notes]
            self._counts[item.id] = (len(item.chapters), makers.count("linker"), makers.count("editor"))
        elif old:
            self._entries.pop(old.item.id, None)

    def _counted(self, entries: list[_Entry]) -> list[Programme]:
        known = self._counts
        ids = {self._engine.names.item(entry.id): entry.id for entry in entries if entry.id not in known}
        found = {
            (item, iri(counted)): int(count)
            for graph in (GRAPH.content, GRAPH.drafts)
            for item, counted, count in self._engine.store.select(
                query("content/progress.rq", graph=graph, item=iris(ids))
            )
        }
        for item, item_id in ids.items():
            chapters, suggested, decided = (
                found.get((item, kind), 0) for kind in (LTV.Chapter, LTV.linker, LTV.editor)
            )
            known.setdefault(item_id, (chapters, suggested, decided))
        return [
            Programme(
                entry.id,
                entry.title,
                "published" if entry.is_published else "draft",
                datetime.fromtimestamp(-entry.age, UTC) if entry.age else None,
                *known[entry.id],
            )
            for entry in entries
        ]


def _entry(item_id: str, title: str | None, published: float | None, *, draft: bool) -> _Entry:
    return _Entry(not draft, -(published or 0), item_id, title, f"{title or ''} {item_id}".casefold())
