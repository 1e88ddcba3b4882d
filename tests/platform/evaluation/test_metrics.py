"""Each expected value is worked out in the test itself."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from linkedtv.evaluation import metrics

INTEREST = np.array([1, 0.5, -1, 0])
PREDICTED = np.array([0.5, 0.45, 0, 0.1])  # Off by 0.5, 0.05, 1 and 0.1.


def test_errors():
    assert metrics.mae(INTEREST, PREDICTED) == pytest.approx(1.65 / 4)
    assert metrics.windowed_mae(INTEREST, PREDICTED) == pytest.approx((0.4 + 0 + 0.9 + 0) / 4)
    assert metrics.mse(INTEREST, PREDICTED) == pytest.approx((0.25 + 0.0025 + 1 + 0.01) / 4)


@pytest.mark.parametrize(
    ("listed", "liked", "ndcg", "recall"),
    [
        ([1, 2, 3], {1, 3}, (1 + 0.5) / (1 + 0.63093), 1),
        ([1, 2, 3], {2}, 0.63093, 1),
        ([1, 2, 3], {1, 2, 3, 4, 5, 6}, 1, 0.5),
        ([1], {1, 2}, 1 / 1.63093, 0.5),
        ([1, 2, 3], {9}, 0, 0),
    ],
)
def test_ndcg_and_recall(listed, liked, ndcg, recall):
    assert metrics.ndcg(listed, liked, 3) == pytest.approx(ndcg, abs=1e-5)
    assert metrics.recall(listed, liked) == recall


def test_serendipity_counts_what_is_liked_and_not_obvious():
    assert metrics.serendipity([1, 2, 3, 4], liked={1, 2, 9}, obvious=[1, 3], top=4) == 1 / 4


def test_coverage_counts_an_item_once():
    assert metrics.coverage([1, 2, 2, 3], offered=12) == 1 / 4


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([[1, 0], [0, 2], [3, 4]], 1 - (0 + 0.6 + 0.8) / 3),
        ([[1, 1], [2, 2]], 0),
        ([[1, 0], [1, 0], [0, 0]], 1 - 1 / 3),
    ],
)
def test_diversity(rows, expected):
    assert metrics.diversity(csr_array(np.array(rows, dtype=float))) == pytest.approx(expected)
