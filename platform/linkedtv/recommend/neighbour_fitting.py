"""Learn which items are liked after which, by ridge regression on blocks of related items."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import inv
from scipy.sparse import coo_array, csr_array

from linkedtv.profiles.weighing import liking, steps_back
from linkedtv.recommend.model import Floats, History, Numbers

MAX_LINKS = 1_500_000
LINKS_PER_ITEM = 175
BLOCK_ITEMS = 3_500
BLOCK_SOURCES = 2_000

SEEN_NEUTRAL = 0.6
SEEN_DISLIKE = 0.2
LIKED_NEUTRAL = 0.3
TOGETHER_STEPS = 10
FOLLOWING_STEPS = 45
BACKWARDS = 0.2
ANY_DISTANCE = 0.12
LIKENESS = 8.0
RIDGE = 100.0
RIDGE_VIEWERS = 700
POPULARITY_POWER = -0.25
TYPICAL_LINK = 1.15

Square = NDArray[np.float32]


def fit_neighbours(histories: Sequence[History], seen: csr_array, features: csr_array) -> csr_array:
    """Link items to items. `seen` is viewers by items; `features` has a row of unit length for each item."""
    viewers = seen.sum(axis=0)
    steps = [steps_back(history.seconds).astype(np.float32) for history in histories]
    ridge = RIDGE * np.sqrt(len(histories) / RIDGE_VIEWERS)
    limit = min(LINKS_PER_ITEM, MAX_LINKS // len(viewers))
    parts = []
    for block, sources in _blocks(seen):
        together, following = _count_pairs(histories, steps, block, len(viewers))
        likeness = (features[block] @ features[block].T).astype(np.float32).toarray()
        likeness *= LIKENESS * ridge / RIDGE
        weights = _solve(together + likeness, following + likeness, ridge, sources)
        rows, columns = _strongest_in_rows(weights, limit)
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


def _count_pairs(
    histories: Sequence[History], steps: Sequence[Square], block: Numbers, items: int
) -> tuple[Square, Square]:
    """How often two items were seen close together, and how often one was liked after the other."""
    place = np.full(items, -1)
    place[block] = np.arange(len(block))
    together, following = np.zeros((2, len(block), len(block)), dtype=np.float32)
    for history, back in zip(histories, steps, strict=True):
        inside = np.flatnonzero(place[history.items] >= 0)
        if not len(inside):
            continue
        places, interest, emphasis = (
            place[history.items[inside]],
            history.interest[inside],
            history.emphasis[inside],
        )
        seen = (liking(interest, SEEN_NEUTRAL, SEEN_DISLIKE) * emphasis).astype(np.float32)
        liked = (liking(interest, LIKED_NEUTRAL, 0) * emphasis).astype(np.float32)
        later = back[inside, None] - back[inside]
        distance = np.abs(later)
        close = ANY_DISTANCE + np.exp(distance / -TOGETHER_STEPS)
        next_up = ANY_DISTANCE + np.exp(distance / -FOLLOWING_STEPS) * (
            (1 + BACKWARDS) / 2 + (1 - BACKWARDS) / 2 * np.sign(later)
        )
        cells = (places[:, None] * len(block) + places).ravel()
        np.add.at(together.ravel(), cells, (close * np.outer(seen, seen)).ravel())
        np.add.at(following.ravel(), cells, (next_up * np.outer(seen, liked)).ravel())
    return together, following


def _solve(together: Square, following: Square, ridge: float, sources: int) -> Square:
    """The sources' rows of a ridge regression in which no item may predict itself, as in EASE."""
    together[np.diag_indices_from(together)] += ridge
    inverse = inv(together, overwrite_a=True, check_finite=False, assume_a="pos")
    self_weights = np.einsum("ij,ij->j", inverse, following)
    following[np.diag_indices_from(following)] -= self_weights / inverse.diagonal()
    weights: Square = inverse[:sources] @ following
    np.fill_diagonal(weights, 0)
    return weights


def _strongest_in_rows(weights: Square, limit: int) -> tuple[Numbers, ...]:
    sizes = np.abs(weights)
    cut = np.partition(sizes, -limit - 1)[:, [-limit - 1]] if sizes.shape[1] > limit else 0
    return np.nonzero(sizes > np.maximum(cut, 1e-6))


def _calibrated(links: csr_array, viewers: Floats) -> csr_array:
    """Give the best link of a typical item the same size in every audience."""
    best = np.average(abs(links).max(axis=1).toarray(), weights=viewers)
    return links * (TYPICAL_LINK / best) if best else links
