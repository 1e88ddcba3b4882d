"""The searchable list of items to work on: drafts first, then the newest."""

import heapq
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from linkedtv.content.document import Document
from linkedtv.engine import Engine
from linkedtv.graph.queries import query
from linkedtv.graph.terms import iri, iris
from linkedtv.graph.vocabulary import GRAPH, LTV
from linkedtv.knowledge.concepts import Suggestion
from linkedtv.recommend.facets import once_per_index
from linkedtv.snapshots.cards import Card
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Numbers

Status = Literal["draft", "published"]


class _Entry(NamedTuple):
    id: str
    title: str | None
    published: float | None
    status: Status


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
    """Takes what is published from the index, and follows the drafts. Counts are read when first shown."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._drafts: dict[str, _Entry] = {}
        self._counts: dict[str, tuple[int, int, int]] = {}
        self._resets: int | None = None
        engine.library.watchers.append(self._follow)

    def find(self, words: str, status: Status | None, skip: int, top: int) -> Programmes:
        self._load()
        index, wanted = self._engine.snapshots.current.index, words.casefold().split()
        entries = [
            draft
            for draft in (() if status == "published" else list(self._drafts.values()))
            if all(word in _words(draft.title, draft.id) for word in wanted)
        ]
        entries.sort(key=_newest_first)
        rows = _rows_with(index, wanted)
        rows = rows[:0] if status == "draft" else rows[~index.directory.is_chapter[rows]]
        total = len(entries) + len(rows)
        entries += _newest(index, rows, skip + top - len(entries))
        return Programmes(total, self._counted(entries[skip : skip + top]))

    def suggest_published(self, words: str, top: int) -> list[Suggestion]:
        """Chapters and items by words of their title, the latest imports first."""
        index, wanted = self._engine.snapshots.current.index, words.casefold().split()
        matches = (
            Suggestion(
                card.id,
                card.title,
                "item",
                description=card.programme and index.card(index.row_of_id[card.programme]).title,
            )
            for card in map(index.card, _rows_with(index, wanted)[::-1])
            if card.title and all(map(card.title.casefold().__contains__, wanted))
        )
        return list(islice(matches, top))

    def _load(self) -> None:
        engine = self._engine
        if self._resets == engine.inference.resets:
            return
        with engine.library.editing:
            self._counts = {}
            self._drafts = {
                item_id: _Entry(
                    item_id, title, issued and datetime.fromisoformat(issued).timestamp(), "draft"
                )
                for item_id, title, issued in engine.store.select(query("content/drafts.rq"))
            }
            self._resets = engine.inference.resets

    def _follow(self, old: Document | None, new: Document | None) -> None:
        if old:
            self._drafts.pop(old.item.id, None)
        if new:
            item = new.item
            if item.draft and item.kind != "entity" and not new.only_enrichment:
                published = item.published.timestamp() if item.published else None
                self._drafts[item.id] = _Entry(item.id, item.title, published, "draft")
            makers = [note.maker for notes in new.annotations.values() for note in notes]
            self._counts[item.id] = (len(item.chapters), makers.count("linker"), makers.count("editor"))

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
                entry.status,
                None if entry.published is None else datetime.fromtimestamp(entry.published, UTC),
                *known[entry.id],
            )
            for entry in entries
        ]


def _newest_first(entry: _Entry | Card) -> tuple[float, str]:
    return -(entry.published or 0), entry.id


def _newest(index: Index, rows: Numbers, count: int) -> list[_Entry]:
    if 0 < count < len(rows):
        times = np.nan_to_num(index.published[rows], posinf=0)
        rows = rows[times >= np.partition(times, -count)[-count]]
    cards = heapq.nsmallest(count, map(index.card, rows.tolist()), key=_newest_first)
    return [_Entry(card.id, card.title, card.published, "published") for card in cards]


def _words(title: str | None, item_id: str) -> str:
    return f"{title or ''} {item_id}".casefold()


@once_per_index
def _words_by_row(index: Index) -> list[str]:
    return [_words(card.title, card.id) if card else "" for card in index.cards]


def _rows_with(index: Index, wanted: list[str]) -> Numbers:
    """The published items and chapters that have all these words in their title or id."""
    rows = np.flatnonzero(index.directory.is_story)
    for word in wanted:
        words = _words_by_row(index)
        rows = np.array([row for row in rows.tolist() if word in words[row]], dtype=np.intp)
    return rows
