"""The strategies and baselines under test: each gives every item a score from -1 to 1."""

from collections import Counter

import numpy as np

from linkedtv.lifr.matching import match
from linkedtv.profiles.profile import Profile
from linkedtv.recommend.model import Floats
from linkedtv.recommend.scoring import score_of, terms_of

POPULAR = "popular"
MOST_FREQUENT = "most frequent"
"""It predicts one value for all items, and so makes no list."""
STRATEGIES = ("default", "lifr", POPULAR, "random", MOST_FREQUENT)


def scores_of(
    profile: Profile, now: float, popularity: Floats, random: np.random.Generator
) -> dict[str, Floats]:
    rules = [(rule.concepts, rule.weight) for rule in profile.rules.values()]
    [(commonest, _)] = Counter(profile.history.interest.round(2).tolist()).most_common(1)
    scores = (
        score_of(terms_of(profile, now).totals),
        match(profile.snapshot.index.catalogue, profile.weights, rules),
        popularity,
        random.uniform(-1, 1, len(popularity)),
        np.full(len(popularity), commonest),
    )
    return dict(zip(STRATEGIES, scores, strict=True))
