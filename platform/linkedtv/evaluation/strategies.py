"""The strategies and baselines under test: each gives every item a score from -1 to 1."""

from collections import Counter

import numpy as np

from linkedtv.profiles.profile import Profile
from linkedtv.recommend.scoring import score_of
from linkedtv.recommend.strategies import scores_of
from linkedtv.snapshots.model import Floats

POPULAR = "popular"
MOST_FREQUENT = "most frequent"
"""It predicts one value for all items, and so makes no list."""
STRATEGIES = ("default", "lifr", POPULAR, "random", MOST_FREQUENT)


def predictions(
    profile: Profile, now: float, popularity: Floats, random: np.random.Generator
) -> dict[str, Floats]:
    [(commonest, _)] = Counter(profile.history.interest.round(2).tolist()).most_common(1)
    scores = (
        score_of(scores_of(profile, now, "default").terms.totals),
        score_of(scores_of(profile, now, "lifr").terms.totals),
        popularity,
        random.uniform(-1, 1, len(popularity)),
        np.full(len(popularity), commonest),
    )
    return dict(zip(STRATEGIES, scores, strict=True))
