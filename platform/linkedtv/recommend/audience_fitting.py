"""Fit the audience model to all viewers' histories."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array
from scipy.sparse.linalg import lsqr

from linkedtv.profiles.leaning import fit_leaning
from linkedtv.recommend.neighbour_fitting import fit_neighbours
from linkedtv.recommend.tf_idf import tf_idf
from linkedtv.snapshots.model import Audience, Catalogue, Floats, History, Numbers
from linkedtv.snapshots.weighing import DAY, latest, liking, select, strongest, take_rows

MIN_VIEWERS = 5
MAX_TASTES = 2_000
TASTE_VIEWERS = 3_000
NEUTRAL = 0.1
MEAN_LEANING = 0.45
APPEAL = 0.4
APPEAL_POWER = 0.3
APPEAL_RIDGE = 1.0
REACH_POWER = 0.3
FRESH_SECONDS = 2 * DAY
LEAST_STAYING_POWER = 0.2


def fit_audience(histories: Sequence[History], catalogue: Catalogue) -> Audience:
    """Learn from the items that at least five viewers saw, and from nothing else."""
    items, concepts = catalogue.degrees.shape
    histories, common = _common_only(histories, items)
    if not len(common):
        return Audience(csr_array((items, items)), np.zeros(items), np.zeros(concepts))
    neighbours = _neighbours(histories, common, catalogue)
    likes = np.zeros(items)
    for history in histories:
        likes[history.items] += liking(history.interest, NEUTRAL, 0) * history.emphasis
    prior = likes / max(likes.max(), 1)
    taste = MEAN_LEANING * _mean_leaning(histories, catalogue, neighbours, prior)
    taste += APPEAL * _appeal(likes[common], common, catalogue)
    reach = np.maximum(catalogue.items_per_concept - 1, 0) ** REACH_POWER
    kept = strongest(np.abs(taste) * reach, MAX_TASTES)
    taste = np.bincount(kept, taste[kept], concepts).astype(float)
    return Audience(neighbours * _staying_power(histories, items), prior, taste)


def _common_only(histories: Sequence[History], items: int) -> tuple[list[History], Numbers]:
    """Cut the histories down to the items that enough viewers saw, and list those items."""

    def keep_common(histories: Sequence[History]) -> tuple[list[History], Numbers]:
        viewers = np.zeros(items)
        for history in histories:
            viewers[history.items] += 1
        common = viewers >= MIN_VIEWERS
        cut = (select(history, np.flatnonzero(common[history.items])) for history in histories)
        return [history for history in cut if len(history.items)], np.flatnonzero(common)

    # Twice: rare items must not decide where a long history is capped, and the cap makes others rare.
    return keep_common([latest(history) for history in keep_common(histories)[0]])


def _neighbours(histories: Sequence[History], common: Numbers, catalogue: Catalogue) -> csr_array:
    renumbered = [replace(history, items=np.searchsorted(common, history.items)) for history in histories]
    columns = np.concatenate([history.items for history in renumbered])
    starts = np.cumsum([0, *(len(history.items) for history in renumbered)])
    seen = csr_array((np.ones(len(columns)), columns, starts), shape=(len(histories), len(common)))
    features = tf_idf(catalogue).rows(catalogue.degrees, common)
    features.eliminate_zeros()
    links = fit_neighbours(renumbered, seen, features).tocoo()
    shape = (catalogue.degrees.shape[0],) * 2
    return coo_array((links.data, (common[links.row], common[links.col])), shape=shape).tocsr()


def _staying_power(histories: Sequence[History], items: int) -> float:
    """From 1 where items stay in demand, as films do, down to a floor where they go stale within days.

    Only items that are already old have neighbours, so on a news site these must leave room for new ones.
    """
    seen = np.concatenate([history.items for history in histories])
    seconds = np.concatenate([history.seconds for history in histories])
    first = np.full(items, np.inf)
    np.minimum.at(first, seen, seconds)
    had_time = first[seen] < seconds.max() - 2 * FRESH_SECONDS
    late = (seconds - first[seen])[had_time] > FRESH_SECONDS
    return float(np.clip(2 * late.mean(), LEAST_STAYING_POWER, 1)) if len(late) else 1.0


def _mean_leaning(
    histories: Sequence[History], catalogue: Catalogue, neighbours: csr_array, prior: Floats
) -> Floats:
    """What the average viewer leans to. Sharing it frees each profile for what is particular."""
    sample = histories[:: 1 + len(histories) // TASTE_VIEWERS]
    total = np.zeros(catalogue.degrees.shape[1])
    for history in sample:
        links = take_rows(neighbours, history.items)
        leaning = fit_leaning(history, links, catalogue, prior, np.empty(0, np.intp))
        total[leaning.concepts] += leaning.weights * leaning.confidence
    return total / len(sample)


def _appeal(likes: Floats, common: Numbers, catalogue: Catalogue) -> Floats:
    """Concept weights that predict an item's popularity, so that a new item has a share of it at once."""
    popularity = (likes / max(likes.mean(), 1)) ** APPEAL_POWER
    rows = diags_array(catalogue.focus[common]) @ catalogue.degrees[common]
    weights: Floats = lsqr(rows, popularity - popularity.mean(), damp=np.sqrt(APPEAL_RIDGE), iter_lim=100)[0]
    return weights
