"""A viewer's searches as evidence for the concepts that they named."""

import json
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from linkedtv.accounts.database import Database
from linkedtv.accounts.viewers import Viewer
from linkedtv.profiles.stated import Search, Stated
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Fit, History, Numbers
from linkedtv.snapshots.weighing import DAY, FADING_DAYS

SEARCH_WEIGHT = 0.3
"""What many searches for a concept add to its weight. One adds half of it."""


def read_searches(database: Database, viewer: Viewer) -> tuple[Search, ...]:
    """Newest first."""
    sql = "SELECT id, words, concepts, time FROM searches WHERE viewer = ? ORDER BY time DESC, id"
    return tuple(
        Search(name, words, tuple(json.loads(concepts)), datetime.fromtimestamp(seconds, UTC))
        for name, words, concepts, seconds in database.rows(sql, viewer.key)
    )


def searches_by_concept(stated: Stated) -> dict[str, list[Search]]:
    """Without those from before the viewer removed the concept."""
    found = defaultdict(list)
    for search in stated.searches:
        for concept in search.concepts:
            statement = stated.statements.get(concept)
            if not statement or statement.state != "removed" or statement.time < search.time:
                found[concept].append(search)
    return dict(found)


def with_searched(fit: Fit, history: History, stated: Stated, index: Index, private: Numbers) -> Fit:
    """A search fades against the viewer's newest search or reaction."""
    if not stated.searches:
        return fit
    newest = max([stated.searches[0].time.timestamp(), *history.seconds[-1:]])
    weights = dict(zip(fit.concepts.tolist(), fit.weights.tolist(), strict=True))
    for concept, searches in searches_by_concept(stated).items():
        if (column := index.column_of.get(concept)) is not None and column not in private:
            say = sum(1 / (1 + (newest - search.time.timestamp()) / DAY / FADING_DAYS) for search in searches)
            weights[column] = min(1.0, weights.get(column, 0.0) + SEARCH_WEIGHT * (1 - 0.5**say))
    return replace(fit, concepts=np.fromiter(weights, np.intp), weights=np.fromiter(weights.values(), float))
