"""Four ways to fit a joint space to pairs of features. Row n of images, texts and labels is one pair.

Pass the roots of histograms, not the histograms. Time is cubic in the number of pairs.
"""

from collections.abc import Callable
from dataclasses import replace
from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from sklearn.cluster import KMeans
from sklearn.utils.extmath import randomized_svd

from linkedtv.crossmodal.projection import Matrix, Projection, Space, gaussian_kernel, unit_rows

Labels = NDArray[np.intp]

# Chosen by cross-validation on the training part of the Wikipedia data; see docs/crossmodal.md.
_IMAGE_WIDTHS = (2, 8)
_TEXT_WIDTHS = (1,)
_IMAGE_RIDGE = 0.5
_TEXT_RIDGE = 1.0
_TEXT_SHARE = 0.7
_KERNEL_CCA_RIDGE = 3.0
_CCA_RIDGE = 1.0
_RANK = 400
_MOST_AXES = 32


def _kernel(features: Matrix, widths: tuple[int, ...]) -> tuple[Matrix, Matrix]:
    """The kernel between all rows, and its rates. Those are relative to the mean squared distance."""
    rates = np.array(widths, np.float32) / np.float32(max(2 * features.var(0).sum(), 1e-9))
    return gaussian_kernel(features, features, rates), rates


def _whitening(features: Matrix, *, is_kernel: bool) -> tuple[Matrix, Matrix]:
    """Centred features times the weights give the coordinates, which have about unit length by column."""
    centred = features - features.mean(0)
    if is_kernel:
        centred -= centred.mean(1, keepdims=True)
    left, sizes, right = randomized_svd(centred, min(_RANK, *centred.shape), n_iter=2, random_state=0)
    sizes = np.maximum(sizes, max(sizes[0] * 1e-5, 1e-9))
    if is_kernel:
        weights = (left - left.mean(0)) / np.sqrt(sizes * (sizes + _KERNEL_CCA_RIDGE))
    else:
        weights = right.T / np.sqrt(sizes**2 + _CCA_RIDGE * np.mean(sizes**2))
    return centred @ weights, weights


def _correlated(images: Matrix, texts: Matrix, *, is_kernel: bool) -> Space:
    image_side, image_weights = _whitening(images, is_kernel=is_kernel)
    text_side, text_weights = _whitening(texts, is_kernel=is_kernel)
    left, correlations, right = np.linalg.svd(image_side.T @ text_side, full_matrices=False)

    def projection(features: Matrix, weights: Matrix) -> Projection:
        weights = (weights * correlations)[:, :_MOST_AXES].astype(np.float32)
        return Projection(weights, -features.mean(0) @ weights)

    return Space(projection(images, image_weights @ left), projection(texts, text_weights @ right.T))


def fit_cca(images: Matrix, texts: Matrix, labels: Labels) -> Space:
    """Canonical correlation analysis. Each axis counts by its correlation. The labels are not used."""
    return _correlated(images, texts, is_kernel=False)


def fit_kernel_cca(images: Matrix, texts: Matrix, labels: Labels) -> Space:
    image_kernel, image_rates = _kernel(images, _IMAGE_WIDTHS)
    text_kernel, text_rates = _kernel(texts, _TEXT_WIDTHS)
    space = _correlated(image_kernel, text_kernel, is_kernel=True)
    return Space(
        replace(space.image, anchors=images, rates=image_rates),
        replace(space.text, anchors=texts, rates=text_rates),
    )


def fit_centroids(images: Matrix, texts: Matrix, labels: Labels) -> Space:
    """Kernel CCA, after which each point is replaced by the nearest of as many centroids as there are classes."""
    space = fit_kernel_cca(images, texts, labels)
    points = np.concatenate([space.image(images), space.text(texts)])
    centroids = unit_rows(_k_means(points, len(np.unique(labels))).cluster_centers_)
    return Space(replace(space.image, centroids=centroids), replace(space.text, centroids=centroids))


def fit_semantic(images: Matrix, texts: Matrix, labels: Labels) -> Space:
    """Kernel regression from either medium to the classes. A score grows with the chance of a shared class."""
    classes = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    text, read_classes = _classifier(texts, classes, _TEXT_WIDTHS, _TEXT_RIDGE)
    # What the text says is a softer label, from which the weaker medium learns more.
    targets = (1 - _TEXT_SHARE) * classes + _TEXT_SHARE * read_classes
    return Space(_classifier(images, targets, _IMAGE_WIDTHS, _IMAGE_RIDGE)[0], text)


def _classifier(
    features: Matrix, targets: Matrix, widths: tuple[int, ...], ridge: float
) -> tuple[Projection, Matrix]:
    """Also returns what the regression gives for the features themselves."""
    kernel, rates = _kernel(features, widths)
    kernel[np.diag_indices_from(kernel)] += ridge
    shares, count = targets.mean(0), targets.shape[1]
    weights = solve(kernel, targets - shares, assume_a="pos", overwrite_a=True).astype(np.float32)
    sharpness = np.float32(4 + 1.3 * np.log(count))
    # To share a small class says more than to share a large one.
    rarity = np.clip(np.maximum(shares * count, 1e-6) ** -0.25, 0.8, 1.2) / 1.2
    projection = Projection(sharpness * weights, sharpness * shares, features, rates, rarity)
    return projection, targets - np.float32(ridge) * weights


def _k_means(points: Matrix, count: int) -> KMeans:
    return KMeans(min(count, len(np.unique(points, axis=0))), n_init=3, random_state=0).fit(points)


def classes_from(groups: Labels, texts: Matrix) -> Labels:
    """Labels for pairs that have none: the groups, of which the large ones are split by their texts."""
    labels = np.zeros(len(groups), np.intp)
    for group in np.unique(groups):
        members = groups == group
        parts = ceil(members.mean() * np.cbrt(len(groups)))
        labels[members] = labels.max() + 1 + _k_means(texts[members], parts).labels_
    return np.unique(labels, return_inverse=True)[1]


METHODS: dict[str, Callable[[Matrix, Matrix, Labels], Space]] = {
    "semantic": fit_semantic,
    "cca": fit_cca,
    "kernel-cca": fit_kernel_cca,
    "centroids": fit_centroids,
}
