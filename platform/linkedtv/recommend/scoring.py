"""Sum a profile's contributions for every item. sparql/recommend/scores.rq states the same sum."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from linkedtv.profiles.profile import Profile
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Floats, Numbers

RECENCY_HALF_SECONDS = 2 * 24 * 3600


@dataclass(frozen=True)
class Terms:
    """Each item's total, split into the part that is this viewer's own and the parts that anyone would get."""

    personal: Floats
    audience: Floats
    recent: Floats

    @property
    def totals(self) -> Floats:
        return self.personal + self.audience + self.recent


def score_of[Total: (float, Floats)](total: Total) -> Total:
    """Map a total to (-1, 1), keeping the order."""
    return total / (1 + abs(total))


def terms_of(profile: Profile, now: float) -> Terms:
    snapshot, fit = profile.snapshot, profile.fit
    index, audience = snapshot.index, snapshot.audience
    personal = index.focus * _weighted_rows(index.by_concept, *profile.weight_arrays)
    personal += _weighted_rows(audience.neighbours, fit.sources, fit.source_weights)
    for rule in profile.rules.values():
        rows, degrees = _least_degrees(index, rule.concepts)
        personal[rows] += rule.weight * degrees
    return Terms(
        personal,
        fit.prior_weight * audience.prior + fit.taste_weight * snapshot.taste_totals,
        profile.recency_weight / (1 + np.abs(now - index.published) / RECENCY_HALF_SECONDS),
    )


def _least_degrees(index: Index, columns: tuple[int, ...]) -> tuple[NDArray[np.int32], Floats]:
    """The fuzzy AND of some concepts, for the items that hold the rarest of them."""
    (rows, least), *others = sorted(map(index.holders_of, columns), key=lambda holders: len(holders[0]))
    for holding, degrees in others:
        spread = np.zeros(len(index.items))
        spread[holding] = degrees
        least = np.minimum(least, spread[rows])
    return rows, least


def best_rows(totals: Floats, count: int) -> Numbers:
    """The rows of the highest finite totals, best first. Of equals, the one imported earlier comes first."""
    if count < len(totals):
        threshold = np.partition(totals, -count)[-count]
        rows = np.flatnonzero(totals >= threshold)
        if len(rows) > count:
            tied = totals[rows] == threshold
            rows = np.concatenate([rows[~tied], rows[tied][:count]])
    else:
        rows = np.arange(len(totals))
    rows = rows[np.argsort(-totals[rows], kind="stable")[:count]]
    return np.asarray(rows[np.isfinite(totals[rows])], dtype=np.intp)


def _weighted_rows(matrix: csr_array, rows: Numbers, weights: Floats) -> Floats:
    return np.asarray(weights @ matrix[rows]) if len(rows) and matrix.nnz else np.zeros(matrix.shape[1])
