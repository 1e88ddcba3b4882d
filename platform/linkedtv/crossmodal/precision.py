"""How well a ranking puts the query's own class first."""

import numpy as np
from numpy.typing import NDArray

from linkedtv.crossmodal.projection import Matrix


def mean_average_precision(scores: Matrix, labels: NDArray[np.intp]) -> float:
    """Row n ranks all columns, and pair n has label n. Equal scores fall in a random order."""
    shuffled = np.random.default_rng(0).permutation(len(labels))
    hits = labels[shuffled][np.argsort(-scores[:, shuffled], axis=1, kind="stable")] == labels[:, None]
    precisions = hits.cumsum(1) / np.arange(1, len(labels) + 1)
    return float(np.mean((precisions * hits).sum(1) / hits.sum(1)))
