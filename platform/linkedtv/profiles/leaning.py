"""Weigh each concept's share of a viewer's history against its share of the catalogue."""

from dataclasses import dataclass

import numpy as np

from linkedtv.snapshots.model import Catalogue, Floats, History, Numbers
from linkedtv.snapshots.weighing import Rows, fading, liking, strongest, take_rows

# Chosen on validation splits of the film ratings; docs/ranking.md explains each.
NEUTRAL = 0.25
DISLIKE = 0.35
DISLIKE_RARITY_POWER = 0.3
HALF_CONFIDENCE = 0.6

FOCUS_POWER = 2.5
POPULARITY_POWER = -0.3
POPULARITY_FLOOR = 0.03

SMOOTHING = 3.5
SMOOTHING_ITEMS = 120
HALF_SMOOTHING = 3
INDIRECT = 0.8
LEAST_DIRECT = 0.5

RARE_SHARE = 0.003
CHANCE_MATCHES = 0.15
FIRST_MATCHES = 0.8
RARITY_POWER = 0.8
HALF_SUPPORT = 0.5

SPREAD = 0.25
PEAK_RANGE = (0.26, 0.8)


@dataclass(frozen=True)
class Leaning:
    """A viewer's pull towards each concept, before the audience's taste is taken out."""

    concepts: Numbers
    weights: Floats
    confidence: float


def fit_leaning(
    history: History, links: Rows, catalogue: Catalogue, prior: Floats, barred: np.ndarray
) -> Leaning:
    """`links` holds the neighbours of the history's items, a row for each entry."""
    # A mere look counts only beside a real like: alone it says nothing.
    neutral = NEUTRAL * history.interest.max(initial=0)
    say = liking(history.interest, neutral, -1) * history.emphasis * fading(history.seconds)
    mass = float(np.abs(say).sum())
    pull = _shares(say * _telling(history.items, catalogue, prior))
    likes = np.maximum(pull, 0)
    neighbours, lent = _lent(likes * SMOOTHING * mass / (mass + HALF_SMOOTHING), links, catalogue, prior)
    concepts, degrees = take_rows(catalogue.degrees, np.concatenate([history.items, neighbours]))
    pulls = np.zeros((degrees.shape[0], 3))
    pulls[: len(pull), 0], pulls[: len(pull), 1], pulls[len(pull) :, 2] = likes, _dislikes(pull), lent
    liked, disliked, borrowed = (degrees.T @ pulls).T

    counts = catalogue.items_per_concept[concepts]
    # Other viewers may add to a concept or weaken it, but never turn its sign.
    trust = np.where(liked > 0, 1, INDIRECT * (disliked == 0) * (counts > 1))
    evidence = trust * np.maximum(liked + borrowed, liked * LEAST_DIRECT) - disliked
    evidence[np.isin(concepts, barred)] = 0
    if not evidence.any():
        return Leaning(concepts[:0], evidence[:0], 0.0)
    # The four imagined items keep a concept from seeming universal in a tiny catalogue.
    share = counts / (catalogue.item_count + 4)
    weights = evidence * _rarity(share, mass) * counts / (counts + HALF_SUPPORT)
    return Leaning(concepts, _scaled(weights, share), mass / (mass + HALF_CONFIDENCE))


def _shares(values: Floats) -> Floats:
    return values / (float(np.abs(values).sum()) or 1.0)


def _telling(items: Numbers, catalogue: Catalogue, prior: Floats) -> Floats:
    """A narrow item that few others like says most about a viewer."""
    obscurity = (prior[items] + POPULARITY_FLOOR) ** POPULARITY_POWER
    return catalogue.focus[items] ** FOCUS_POWER * obscurity


def _dislikes(pull: Floats) -> Floats:
    """Viewers choose what they see, so a dislike says less than a like, unless they seldom dislike."""
    dislikes = np.maximum(-pull, 0)
    worth: float = DISLIKE / (float(dislikes.sum()) or 1.0) ** DISLIKE_RARITY_POWER
    return dislikes * worth


def _lent(likes: Floats, links: Rows, catalogue: Catalogue, prior: Floats) -> tuple[Numbers, Floats]:
    """The neighbours of the liked items, and the pull that each one gets from them."""
    pull = (likes @ links.values) * _telling(links.columns, catalogue, prior)
    kept = strongest(np.abs(pull), SMOOTHING_ITEMS)
    linked = likes[np.diff(links.values.indptr) > 0].sum()
    return links.columns[kept], linked * _shares(pull[kept])


def _rarity(share: Floats, mass: float) -> Floats:
    """A rare concept tells more, but only once the history is long enough to rule out chance."""
    mass = max(mass, 1)
    doubt = RARE_SHARE + CHANCE_MATCHES / mass + FIRST_MATCHES / mass**2.5
    rarity: Floats = (1 - share) * (share + doubt) ** -RARITY_POWER
    return rarity


def _scaled(weights: Floats, share: Floats) -> Floats:
    """Give every viewer's totals a like spread, as far as the strongest weight stays readable."""
    relative = weights / np.abs(weights).max()
    scaled: Floats = relative * np.clip(SPREAD / np.sqrt(relative**2 @ share), *PEAK_RANGE)
    return scaled
