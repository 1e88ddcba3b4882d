"""The numeric shapes of the scoring model. Items and concepts are row and column numbers here.

An item's total for a viewer is

    focus[item] * sum over concepts of (weight + taste_weight * taste[concept]) * degree[item, concept]
    + sum over source items of source_weight * neighbours[source, item]
    + prior_weight * prior[item]
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Numbers = NDArray[np.intp]


@dataclass(frozen=True)
class Catalogue:
    """The degree of every item in every concept. Rows of removed items are empty."""

    degrees: csr_array
    focus: Floats
    item_count: int
    items_per_concept: Numbers


@dataclass(frozen=True)
class History:
    """One viewer's interest, from -1 to 1, in each item that they reacted to, oldest first."""

    items: Numbers
    interest: Floats
    seconds: Floats
    emphasis: Floats
    """How much each entry counts: 1, or less where it stems from another context."""


@dataclass(frozen=True)
class Audience:
    """What all viewers share. Its arrays always have the catalogue's current shape."""

    neighbours: csr_array
    prior: Floats
    taste: Floats


@dataclass(frozen=True)
class Fit:
    """What is learned about one viewer."""

    concepts: Numbers
    weights: Floats
    sources: Numbers
    source_weights: Floats
    prior_weight: float
    taste_weight: float
