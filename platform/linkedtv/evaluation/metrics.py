"""How far predictions are from the interest shown, and how good a list is."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy.sparse import csr_array

from linkedtv.snapshots.model import Floats

WINDOW = 0.1


def mae(interest: Floats, predicted: Floats) -> float:
    return float(np.abs(interest - predicted).mean())


def windowed_mae(interest: Floats, predicted: Floats) -> float:
    """Each prediction may move by up to 0.1 towards the truth, since stars lie 0.2 apart."""
    return float(np.maximum(np.abs(interest - predicted) - WINDOW, 0).mean())


def mse(interest: Floats, predicted: Floats) -> float:
    return float(np.square(interest - predicted).mean())


def ndcg(listed: Sequence[int], liked: Collection[int], top: int) -> float:
    discounts = 1 / np.log2(np.arange(top) + 2)
    gain = sum(discount for discount, item in zip(discounts, listed, strict=False) if item in liked)
    return float(gain / discounts[: len(liked)].sum())


def recall(listed: Sequence[int], liked: Collection[int]) -> float:
    return len(set(listed).intersection(liked)) / len(liked)


def serendipity(listed: Sequence[int], liked: Collection[int], obvious: Collection[int], top: int) -> float:
    """The share of a list's places that hold something liked which the obvious list lacks."""
    return len(set(listed).intersection(liked).difference(obvious)) / top


def diversity(vectors: csr_array) -> float:
    """One less the mean cosine between two items of a list. Each row is an item, and there are two or more."""
    count = vectors.shape[0]
    lengths = np.sqrt(vectors.power(2).sum(axis=1))
    total = (1 / np.maximum(lengths, 1e-12)) @ vectors
    # The squared length of the sum holds each pair's cosine twice, and each item's with itself once.
    return float(1 - (total @ total - np.count_nonzero(lengths)) / (count * (count - 1)))


def coverage(listed: Collection[int], offered: int) -> float:
    """`listed` holds the items of all lists together."""
    return len(set(listed)) / offered
