"""Compact bags of concepts, the same for everyone, for a browser that keeps the profile and ranks by itself."""

import time
from dataclasses import dataclass

import numpy as np

from linkedtv.engine import Engine
from linkedtv.events.table import read_entries
from linkedtv.graph.names import digest
from linkedtv.recommend.facets import vectors_of
from linkedtv.recommend.lists import running_order
from linkedtv.recommend.ranking import offered_rows
from linkedtv.recommend.scoring import best_rows
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Numbers

BAG_SIZE = 24
_KEY_LENGTH = 8


@dataclass(frozen=True)
class BaggedItem:
    id: str
    title: str | None
    start: float | None
    bag: dict[str, float]
    """Weights by the key of each concept, as a vector of unit length."""


@dataclass(frozen=True)
class Bags:
    chapters: list[BaggedItem]
    """In running order. An item without chapters stands for itself."""
    recent: list[BaggedItem]
    labels: dict[str, str]
    clues: dict[str, float]
    """What each action adds to the interest. One that needs a value reads `stars 5`."""
    judgements: dict[str, float]
    """The interest that each action states outright."""


def bags_for(engine: Engine, programme_id: str | None, recent: int, lang: str) -> Bags:
    index = engine.snapshots.current.index
    chapters = [index.row_of_id[name] for name in running_order(index, programme_id)] if programme_id else []
    newest = _newest(index, recent).tolist()
    bags = {row: _bag(index, row) for row in (*chapters, *newest)}
    labels = engine.concepts.labels(set().union(*bags.values()), lang)
    # A column's number changes with a rebuild, and a profile in a browser outlives that.
    keys = {concept: digest(concept)[:_KEY_LENGTH] for concept in labels}

    def bagged(row: int) -> BaggedItem:
        card = index.card(row)
        return BaggedItem(
            card.id, card.title, card.start, {keys[name]: weight for name, weight in bags[row].items()}
        )

    return Bags(
        list(map(bagged, chapters)),
        list(map(bagged, newest)),
        {keys[concept]: labels[concept] for concept in sorted(labels)},
        *(_changes(engine, kind) for kind in ("clue", "judgement")),
    )


def _newest(index: Index, count: int) -> Numbers:
    now = time.time()
    # Items without a date come after the others, the last to be added first.
    order = np.where(np.isfinite(index.published), index.published, np.arange(len(index.published)) - 1e12)
    return best_rows(np.where(offered_rows(index, [], now), order, -np.inf), count)


def _bag(index: Index, row: int) -> dict[str, float]:
    """Without sensitive concepts, for which nobody's consent is asked here."""
    columns, degrees = index.degrees_of(row)
    weights = degrees * np.sqrt(vectors_of(index).rarity[columns])
    entries = [
        (weight, concept)
        for column, weight in zip(columns.tolist(), weights.tolist(), strict=True)
        if weight > 0 and (concept := index.concepts[column]) not in index.sensitive
    ]
    kept = sorted(entries, reverse=True)[:BAG_SIZE]
    length = sum(weight**2 for weight, _ in kept) ** 0.5
    return {concept: round(weight / length, 2) for weight, concept in kept}


def _changes(engine: Engine, kind: str) -> dict[str, float]:
    return {
        entry.action if entry.value is None else f"{entry.action} {entry.value}": entry.change
        for entry in read_entries(engine.store, engine.interest.table).values()
        if entry.kind == kind and entry.change is not None
    }
