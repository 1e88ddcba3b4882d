"""Fit one viewer's concept weights and source items to their history."""

import numpy as np

from linkedtv.profiles.leaning import Leaning, fit_leaning
from linkedtv.snapshots.model import Audience, Catalogue, Fit, Floats, History, Numbers
from linkedtv.snapshots.weighing import (
    Rows,
    fading,
    latest,
    liking,
    steps_back,
    strongest,
    take_rows,
    two_digits,
)

MAX_CONCEPTS = 300
MAX_SOURCES = 200

# Chosen on validation splits of the film ratings; docs/ranking.md explains each.
SHARED_TASTE = 3.0
REACH_POWER = 0.35
LONE_REACH = 0.03
LEAST_WEIGHT = 0.01

SOURCE_NEUTRAL = 0.4
SOURCE_DISLIKE = -0.1
SOURCE_STEPS = 7
SOURCE_FLOOR = 0.11
HALF_AGREEMENT = 0.8

NEWCOMER_PRIOR = 0.5


def fit_profile(history: History, catalogue: Catalogue, audience: Audience, barred: np.ndarray) -> Fit:
    """Learn the weights. `barred` holds the columns that must get none."""
    history = latest(history)
    links = take_rows(audience.neighbours, history.items)
    leaning = fit_leaning(history, links, catalogue, audience.prior, barred)
    return Fit(
        *_fit_weights(leaning, catalogue, audience.taste),
        *_fit_sources(history, links),
        prior_weight=NEWCOMER_PRIOR * (1 - leaning.confidence) ** 2,
        taste_weight=1.0,
    )


def _fit_weights(leaning: Leaning, catalogue: Catalogue, taste: Floats) -> tuple[Numbers, Floats]:
    """The viewer's largest departures from the audience's taste. A short history keeps more of its own."""
    most_shared = leaning.confidence**3 * np.maximum(leaning.weights, 0)
    weights = leaning.weights - np.clip(SHARED_TASTE * taste[leaning.concepts], 0, most_shared)
    sizes = np.abs(weights)
    sizes[sizes < LEAST_WEIGHT * sizes.max(initial=0)] = 0
    # A concept that no second item has lifts nothing yet, so it gets only the room that is left.
    reach = (catalogue.items_per_concept[leaning.concepts] - 1 + LONE_REACH) ** REACH_POWER
    kept = strongest(sizes * reach, MAX_CONCEPTS)
    return leaning.concepts[kept], two_digits(weights[kept] * leaning.confidence)


def _fit_sources(history: History, links: Rows) -> tuple[Numbers, Floats]:
    """The items whose neighbours count. The last few say most about what comes next."""
    lately = np.exp(-steps_back(history.seconds) / SOURCE_STEPS)
    recency = SOURCE_FLOOR * fading(history.seconds) + (1 - SOURCE_FLOOR) * lately
    say = liking(history.interest, SOURCE_NEUTRAL, SOURCE_DISLIKE) * history.emphasis * recency
    entries = np.repeat(np.arange(len(say)), np.diff(links.values.indptr))
    lengths = np.sqrt(np.bincount(entries, links.values.data**2, len(say)))
    kept = strongest(np.abs(say) * lengths, MAX_SOURCES)
    if not len(kept):
        return kept, say[kept]
    totals = np.bincount(kept, say[kept], len(say)) @ links.values
    totals[np.isin(links.columns, history.items, kind="table")] = 0
    # The more the sources agree, the less each one weighs, or a long history would drown the concepts.
    agreement = np.abs(totals).max() / np.average(lengths[kept], weights=np.abs(say[kept]))
    return history.items[kept], two_digits(say[kept] / (1 + agreement / HALF_AGREEMENT))
