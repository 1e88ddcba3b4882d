"""How the features of one medium become points of a joint space, in which a score is a dot product."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

_ROWS_AT_ONCE = 2048


def unit_rows(matrix: Matrix) -> Matrix:
    return np.asarray(matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12), np.float32)


def squared_distances(rows: Matrix, others: Matrix) -> Matrix:
    distances = rows @ (-2 * others.T)
    distances += np.square(rows).sum(1)[:, None]
    distances += np.square(others).sum(1)
    return np.asarray(np.maximum(distances, 0, out=distances))


def gaussian_kernel(rows: Matrix, anchors: Matrix, rates: Matrix) -> Matrix:
    """The mean of one Gaussian kernel for each rate."""
    distances = squared_distances(rows, anchors)
    return np.asarray(sum(np.exp(-rate * distances) for rate in rates) / np.float32(len(rates)))


@dataclass(frozen=True)
class Projection:
    """A linear map, with a kernel before it if there are anchors."""

    weights: Matrix
    offset: Matrix
    anchors: Matrix | None = None
    rates: Matrix | None = None
    class_weights: Matrix | None = None
    """If given, a point holds the probability of each class, times these. Otherwise it has unit length."""
    centroids: Matrix | None = None
    """If given, a point moves to the nearest."""

    def __call__(self, features: Matrix) -> Matrix:
        starts = range(0, max(len(features), 1), _ROWS_AT_ONCE)
        return np.concatenate(
            [self._points(features[at : at + _ROWS_AT_ONCE].astype(np.float32)) for at in starts]
        )

    def _points(self, features: Matrix) -> Matrix:
        if self.anchors is not None and self.rates is not None:
            features = gaussian_kernel(features, self.anchors, self.rates)
        points = features @ self.weights + self.offset
        if self.class_weights is not None:
            odds = np.exp(points - points.max(1, keepdims=True))
            return np.asarray(odds / odds.sum(1, keepdims=True) * self.class_weights, np.float32)
        points = unit_rows(points)
        if self.centroids is not None:
            return np.asarray(self.centroids[squared_distances(points, self.centroids).argmin(1)])
        return points


@dataclass(frozen=True)
class Space:
    image: Projection
    text: Projection
