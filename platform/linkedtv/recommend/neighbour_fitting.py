"""Learn which items are liked after which, by ridge regression on blocks of related items."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import inv
from scipy.sparse import coo_array, csr_array

from linkedtv.snapshots.model import Floats, History, Numbers
from linkedtv.snapshots.weighing import liking, steps_back

MAX_LINKS = 1_500_000
LINKS_PER_ITEM = 175
LEAST_LINK = 1e-4
BLOCK_ITEMS = 2_000
BLOCK_SOURCES = 1_300

# Chosen on validation splits of the film ratings; docs/ranking.md explains each.
SEEN_NEUTRAL = 0.7
SEEN_DISLIKE = 0.2
LIKED_NEUTRAL = 0.45
TOGETHER_STEPS = 10
FOLLOWING_STEPS = 45
BACKWARDS = 0.2
ANY_DISTANCE = 0.12
LIKENESS = 0.07
RIDGE = 65.0
RIDGE_VIEWERS = 700
POPULARITY_POWER = -0.25
TYPICAL_LINK = 1.15

Singles = NDArray[np.float32]


class Trail(NamedTuple):
    """A history with three rows of values: how far each item was seen, how far liked, and how long ago."""

    items: Numbers
    values: Singles


def fit_neighbours(histories: Sequence[History], seen: csr_array, features: csr_array) -> csr_array:
    """Link items to items. `seen` is viewers by items; `features` has a row of unit length for each item."""
    viewers = seen.sum(axis=0)
    trails = [_trail(history) for history in histories]
    ridge = RIDGE * (len(histories) / RIDGE_VIEWERS) ** 0.5
    budgets = MAX_LINKS * np.sqrt(viewers) // np.sqrt(viewers).sum()
    limits = np.minimum(LINKS_PER_ITEM, budgets.astype(np.intp))
    features = features.astype(np.float32)
    parts = []
    for block, sources in _blocks(seen):
        together, following = _count_pairs(trails, block, len(viewers))
        # Shared concepts steady the solve, but a link needs a real viewer behind it.
        witnessed = following[:sources] > 0
        likeness = (features[block] * (LIKENESS * ridge) @ features[block].T).toarray()
        together += likeness
        following += likeness
        weights = _solve(together, following, ridge, sources) * witnessed
        rows, columns = _strongest_in_rows(weights, limits[block[:sources]])
        parts.append((weights[rows, columns], block[rows], block[columns]))
    values, rows, columns = map(np.concatenate, zip(*parts, strict=True))
    values = values * viewers[rows] ** POPULARITY_POWER
    return _calibrated(coo_array((values, (rows, columns)), shape=(len(viewers),) * 2).tocsr(), viewers)


def _blocks(seen: csr_array) -> Iterator[tuple[Numbers, int]]:
    """Sets of items small enough for a dense solve, each with the number of its leading source items.

    Every item is a source in one block. The rest of a block is what its sources' viewers saw most.
    """
    viewers = seen.sum(axis=0)
    if len(viewers) <= BLOCK_ITEMS:
        yield np.arange(len(viewers)), len(viewers)
        return
    waiting = np.ones(len(viewers), dtype=bool)
    entries = np.maximum(seen.sum(axis=1), 1)

    def company(items: Numbers) -> Floats:
        counts: Floats = (seen @ np.bincount(items, minlength=len(viewers)) / entries) @ seen
        return counts

    while waiting.any():
        sources = np.argmax(viewers * waiting, keepdims=True)
        for size in (BLOCK_SOURCES // 100, BLOCK_SOURCES // 10, BLOCK_SOURCES):
            order = np.argsort(-company(sources) / viewers, kind="stable")
            sources = order[waiting[order]][: max(size, 1)]
        waiting[sources] = False
        order = np.argsort(-company(sources) / np.sqrt(viewers), kind="stable")
        yield np.concatenate([sources, order[~np.isin(order, sources)]])[:BLOCK_ITEMS], len(sources)


def _trail(history: History) -> Trail:
    seen = liking(history.interest, SEEN_NEUTRAL, SEEN_DISLIKE) * history.emphasis
    liked = liking(history.interest, LIKED_NEUTRAL, 0) * history.emphasis
    return Trail(history.items, np.array([seen, liked, steps_back(history.seconds)], dtype=np.float32))


def _count_pairs(trails: Sequence[Trail], block: Numbers, items: int) -> tuple[Singles, Singles]:
    """How often two items were seen close together, and how often one was liked after the other."""
    place = np.full(items, -1)
    place[block] = np.arange(len(block))
    together, following = np.zeros((2, len(block), len(block)), dtype=np.float32)
    for trail in trails:
        places = place[trail.items]
        inside = places >= 0
        if not inside.any():
            continue
        seen, liked, back = trail.values[:, inside]
        later = back[:, None] - back
        distance = np.abs(later)
        direction = (1 + BACKWARDS) / 2 + (1 - BACKWARDS) / 2 * np.sign(later)
        close = ANY_DISTANCE + np.exp(distance / -TOGETHER_STEPS)
        next_up = ANY_DISTANCE + np.exp(distance / -FOLLOWING_STEPS) * direction
        cells = (places[inside, None] * len(block) + places[inside]).ravel()
        np.add.at(together.ravel(), cells, (close * seen[:, None] * seen).ravel())
        np.add.at(following.ravel(), cells, (next_up * seen[:, None] * liked).ravel())
    return together, following


def _solve(together: Singles, following: Singles, ridge: float, sources: int) -> Singles:
    """The sources' rows of a ridge regression in which no item may predict itself, as in EASE."""
    together[np.diag_indices_from(together)] += ridge
    inverse = inv(together, overwrite_a=True, check_finite=False, assume_a="pos")
    self_weights = np.einsum("ij,ij->j", inverse, following)
    following[np.diag_indices_from(following)] -= self_weights / inverse.diagonal()
    weights: Singles = inverse[:sources] @ following
    np.fill_diagonal(weights, 0)
    return weights


def _strongest_in_rows(weights: Singles, limits: Numbers) -> tuple[Numbers, ...]:
    sizes = np.abs(weights)
    # A row's smallest size is the zero on the diagonal, so a short row is kept whole.
    cuts = np.sort(sizes)[np.arange(len(sizes)), np.maximum(sizes.shape[1] - limits - 1, 0)]
    return np.nonzero(sizes > np.maximum(cuts, LEAST_LINK * sizes.max())[:, None])


def _calibrated(links: csr_array, viewers: Floats) -> csr_array:
    """Give the best link of a typical item the same size in every audience."""
    best = np.average(abs(links).max(axis=1).toarray(), weights=viewers)
    return links * (TYPICAL_LINK / best) if best else links
