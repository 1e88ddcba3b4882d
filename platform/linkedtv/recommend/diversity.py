"""Against filter bubbles: reorder a list for variety, and give some of its places to the unfamiliar."""

import numpy as np
from numpy.typing import NDArray

from linkedtv.recommend.facets import vectors_of
from linkedtv.recommend.ranking import RECOMMENDED_FROM
from linkedtv.recommend.scoring import Terms, best_rows
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Floats, Numbers

POOL = 200
"""Variety is sought among so many of the best items, or among the list itself if that is longer."""
VARIED_PLACES = 100
EXPLORING_TEMPERATURE = 0.1


def diversified(index: Index, totals: Floats, count: int, diversity: float) -> Numbers:
    """Maximal marginal relevance. The best item stays first, and rows of no finite total stay out."""
    pool = best_rows(totals, max(count, POOL))
    if len(pool) < 3:
        return pool[:count]
    vectors = vectors_of(index).rows(index.degrees, pool)
    likeness = (vectors[:POOL] @ vectors[:POOL].T).toarray()
    values = totals[pool[:POOL]]
    relevance = (1 - diversity) * (values - values[-1]) / ((values[0] - values[-1]) or 1)
    closest, chosen = np.zeros(len(values)), []
    for _ in range(min(count, len(values), VARIED_PLACES)):
        chosen.append(place := int((relevance - diversity * closest).argmax()))
        relevance[place] = -np.inf
        closest = np.maximum(closest, likeness[place])
    return np.concatenate([pool[chosen], np.delete(pool, chosen)])[:count]


def with_explored(
    rows: Numbers, offered: NDArray[np.bool_], terms: Terms, share: float, seed: int | None
) -> tuple[Numbers, Numbers]:
    """The list with a share of its places drawn by lot, and the rows that were drawn.

    The lot favours what is popular or recent and what the profile is silent on. It skips what the viewer dislikes.
    """
    random = np.random.default_rng(seed)
    wanted = int(share * len(rows) + random.random())
    open_rows = offered & (terms.personal > -RECOMMENDED_FROM)
    open_rows[rows[: len(rows) - wanted]] = False
    if not wanted or not open_rows.any():
        return rows, rows[:0]
    appeal = (terms.audience + terms.recent - np.abs(terms.personal)) / EXPLORING_TEMPERATURE
    drawn = best_rows(np.where(open_rows, appeal + random.gumbel(size=len(appeal)), -np.inf), wanted)
    kept = rows[~np.isin(rows, drawn)][: len(rows) - len(drawn)]
    places = np.ceil(np.arange(1, len(drawn) + 1) * len(kept) / len(drawn)).astype(np.intp)
    return np.insert(kept, places, drawn), drawn
