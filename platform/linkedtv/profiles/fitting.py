"""Fit one viewer's concept weights and source items to their history."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from linkedtv.profiles.weighing import fading, latest, liking, steps_back, strongest
from linkedtv.recommend.model import Audience, Catalogue, Fit, Floats, History, Numbers

MAX_CONCEPTS = 300
MAX_SOURCES = 200
NARROW_ITEM = 2.0
FOCUS_POWER = 0.6

NEUTRAL = 0.0
DISLIKE = -0.6
HISTORY_FOCUS_POWER = 2
POPULARITY_POWER = -0.3
POPULARITY_FLOOR = 0.02
SMOOTHING = 2.5
SMOOTHING_ITEMS = 200
INDIRECT = 1.0
RARE_SHARE = 0.004
CHANCE_MATCHES = 0.2
RARITY_POWER = 0.8
LONE = 0.5
REACH_POWER = 0.3
SPREAD = 0.2
PEAK_RANGE = (0.3, 0.8)
HALF_CONFIDENCE = 1.0
SHARED = 2.0
LEAST_KEPT = 0.2

SOURCE_NEUTRAL = 0.4
SOURCE_DISLIKE = -0.15
SOURCE_STEPS = 8
SOURCE_FLOOR = 0.15
SOURCE_SCALE = 12.0
SOURCE_POWER = 0.8
NEWCOMER_PRIOR = 0.5
TASTE = 1.0


@dataclass(frozen=True)
class Leaning:
    """A viewer's pull towards each concept, before the audience's taste is taken out."""

    concepts: Numbers
    weights: Floats
    confidence: float


def focus_of(degrees: Floats) -> float:
    """Damp an item with many concepts, so that breadth alone wins no rank."""
    return float((NARROW_ITEM / max(NARROW_ITEM, np.sqrt(degrees @ degrees))) ** FOCUS_POWER)


def fit_profile(history: History, catalogue: Catalogue, audience: Audience, barred: np.ndarray) -> Fit:
    """Learn the weights. `barred` holds the columns that must get none."""
    history = latest(history)
    links = audience.neighbours[history.items]
    leaning = fit_leaning(history, links, catalogue, audience.prior, barred)
    shared = np.clip(
        SHARED * audience.taste[leaning.concepts], 0, (1 - LEAST_KEPT) * np.maximum(leaning.weights, 0)
    )
    weights = leaning.weights - shared
    kept = strongest(
        np.abs(weights) * catalogue.items_per_concept[leaning.concepts] ** REACH_POWER, MAX_CONCEPTS
    )
    sources, source_weights = _fit_sources(history, links)
    return Fit(
        leaning.concepts[kept],
        weights[kept] * leaning.confidence,
        sources,
        source_weights,
        prior_weight=NEWCOMER_PRIOR * (1 - leaning.confidence),
        taste_weight=TASTE,
    )


def fit_leaning(
    history: History, links: csr_array, catalogue: Catalogue, prior: Floats, barred: np.ndarray
) -> Leaning:
    """Weigh each concept's share of the history against its share of the catalogue."""
    say = liking(history.interest, NEUTRAL, DISLIKE) * history.emphasis * fading(history.seconds)
    mass = float(np.abs(say).sum())
    rows = catalogue.degrees[history.items]
    pull = _shares(say * _telling(history.items, catalogue, prior))
    liked, disliked = np.maximum(pull, 0) @ rows, np.maximum(-pull, 0) @ rows
    evidence = liked + _smoothing(np.maximum(pull, 0), links, catalogue, prior)
    evidence[barred] = disliked[barred] = 0
    concepts = np.flatnonzero((evidence > 0) | (disliked > 0))
    liked, disliked, evidence = liked[concepts], disliked[concepts], np.maximum(evidence[concepts], 0)
    evidence = np.where(liked > 0, evidence, np.where(disliked > 0, 0, INDIRECT * evidence)) - disliked
    if not evidence.any():
        return Leaning(concepts[:0], evidence[:0], 0.0)
    counts = catalogue.items_per_concept[concepts]
    share = counts / (catalogue.item_count + 4)
    rarity = (1 - share) * (share + RARE_SHARE + CHANCE_MATCHES / mass) ** -RARITY_POWER
    weights = evidence * rarity * counts / (counts + LONE)
    peak = np.abs(weights).max()
    scaled_peak = np.clip(SPREAD * peak / np.sqrt(weights**2 @ share), *PEAK_RANGE)
    return Leaning(concepts, weights * (scaled_peak / peak), mass / (mass + HALF_CONFIDENCE))


def _shares(values: Floats) -> Floats:
    return values / (float(np.abs(values).sum()) or 1.0)


def _telling(items: Numbers, catalogue: Catalogue, prior: Floats) -> Floats:
    """A narrow item that few others like says most about a viewer."""
    return (
        catalogue.focus[items] ** HISTORY_FOCUS_POWER * (prior[items] + POPULARITY_FLOOR) ** POPULARITY_POWER
    )


def _smoothing(pull: Floats, links: csr_array, catalogue: Catalogue, prior: Floats) -> Floats | float:
    """Evidence from the concepts of what other viewers liked beside the liked items."""
    if not links.nnz:
        return 0.0
    reached = pull @ links
    items = np.flatnonzero(reached != 0)
    lent = reached[items] * _telling(items, catalogue, prior)
    kept = strongest(np.abs(lent), SMOOTHING_ITEMS)
    linked = pull[np.diff(links.indptr) > 0].sum()
    evidence: Floats = (SMOOTHING * linked * _shares(lent[kept])) @ catalogue.degrees[items[kept]]
    return evidence


def _fit_sources(history: History, links: csr_array) -> tuple[Numbers, Floats]:
    """The items whose neighbours count. The last few say most about what comes next."""
    recency = SOURCE_FLOOR * fading(history.seconds) + np.exp(-steps_back(history.seconds) / SOURCE_STEPS)
    say = liking(history.interest, SOURCE_NEUTRAL, SOURCE_DISLIKE) * history.emphasis * recency
    kept = strongest(np.abs(say) * abs(links).sum(axis=1), MAX_SOURCES)
    return history.items[kept], SOURCE_SCALE * say[kept] / (1 + np.abs(say[kept]).sum()) ** SOURCE_POWER
