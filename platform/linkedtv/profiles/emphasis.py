"""How much say events from other contexts keep. It depends on how far the viewer's taste really differs."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import diags_array

from linkedtv.events.interest import Interest
from linkedtv.profiles.learning import Emphasis, history_of
from linkedtv.recommend.facets import vectors_of
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import History
from linkedtv.snapshots.weighing import MOST_ENTRIES, take_rows

LEAST_EMPHASIS = 0.02
MILD_EMPHASIS = 0.7
HALF_EVIDENCE = 3
SHARPNESS = 10


def emphasis_on(
    interests: Mapping[str, Interest], index: Index, fits: Mapping[str, float], sharpness: float = SHARPNESS
) -> Emphasis | None:
    """`fits` says from 0 to 1 how well each situation fits the context. None where no event does."""

    def fit(interest: Interest) -> float:
        return max((fits.get(situation, 0.0) for situation in interest.situations), default=0.0)

    history = history_of(interests, index, fit)
    if not (evidence := float(history.emphasis[history.interest != 0].sum())):
        return None
    mild = MILD_EMPHASIS + (1 - MILD_EMPHASIS) * HALF_EVIDENCE / (HALF_EVIDENCE + evidence)
    elsewhere = max(LEAST_EMPHASIS, mild / (1 + sharpness * _contrast(history, index)))
    return lambda interest: elsewhere + (1 - elsewhere) * fit(interest)


def _contrast(history: History, index: Index) -> float:
    """The error that the other contexts would bring in, against the noise that they would average out.

    A regression of the items' concepts on the fit. Its F ratio is near 1 where the context means nothing.
    """
    entries = np.flatnonzero(history.interest)[-MOST_ENTRIES:]
    rows, fit = history.items[entries], history.emphasis[entries]
    centred = fit - fit.mean()
    if len(entries) < 3 or np.ptp(fit) == 0:
        return 0.0
    rarity, scale = vectors_of(index)
    columns, degrees = take_rows(index.degrees, rows)
    vectors = diags_array(scale[rows] * np.sign(history.interest[entries])) @ degrees.multiply(
        rarity[columns]
    )
    total = vectors.power(2).sum() - (vectors.sum(axis=0) ** 2).sum() / len(entries)
    explained = ((centred @ vectors) ** 2).sum() / (centred @ centred)
    ratio = explained / max((total - explained) / (len(entries) - 2), 1e-9)
    return float(max(ratio - 1, 0) / fit.mean())
