"""Fit the audience model to all viewers' histories."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from linkedtv.recommend.model import Audience, Catalogue, History

MIN_VIEWERS = 5


def fit_audience(histories: Sequence[History], catalogue: Catalogue) -> Audience:
    items, concepts = catalogue.degrees.shape
    likes = np.zeros(items)
    for history in histories:
        likes[history.items[history.interest > 0]] += 1
    likes[likes < MIN_VIEWERS] = 0
    return Audience(csr_array((items, items)), likes / likes.max(initial=1), np.zeros(concepts))
