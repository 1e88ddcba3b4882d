import numpy as np
import pytest
from scipy.io import loadmat
from sklearn.metrics import average_precision_score

from linkedtv.crossmodal.methods import METHODS, classes_from
from linkedtv.crossmodal.precision import mean_average_precision


def precision(method, images, texts, labels):
    """Fitted on the first two thirds, and measured on the rest."""
    cut = len(labels) * 2 // 3
    images, texts = images.astype(np.float32), texts.astype(np.float32)
    space = METHODS[method](images[:cut], texts[:cut], labels[:cut])
    return mean_average_precision(space.image(images[cut:]) @ space.text(texts[cut:]).T, labels[cut:])


def test_mean_average_precision_agrees_with_scikit_learn():
    chance = np.random.default_rng(0)
    scores, labels = chance.random((30, 30)), chance.integers(4, size=30)
    expected = [
        average_precision_score(labels == label, row) for row, label in zip(scores, labels, strict=True)
    ]
    assert mean_average_precision(scores, labels) == pytest.approx(np.mean(expected))


def test_equal_scores_gain_nothing_from_the_order_of_the_pairs():
    assert mean_average_precision(np.zeros((200, 200)), np.repeat(np.arange(4), 50)) < 0.3


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_classes_that_both_media_show_and_no_others(method):
    chance = np.random.default_rng(0)
    labels = chance.integers(4, size=180)
    images, texts = (
        chance.normal(size=(4, size))[labels] + chance.normal(0, 0.4, (180, size)) for size in (20, 8)
    )
    assert precision(method, images, texts, labels) > 0.9
    assert precision(method, chance.permutation(images), texts, labels) < 0.45


def test_only_a_kernel_follows_a_curved_relation():
    chance = np.random.default_rng(0)
    labels, angles = chance.integers(2, size=240), chance.uniform(0, 2 * np.pi, 240)
    rings = (1 + 2 * labels)[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    texts = np.eye(2)[labels] + chance.normal(0, 0.1, (240, 2))
    assert precision("cca", rings, texts, labels) < 0.8 < 0.95 < precision("kernel-cca", rings, texts, labels)


@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
@pytest.mark.parametrize("method", METHODS)
def test_identical_images_give_finite_scores(method):
    texts = np.random.default_rng(0).random((12, 3), np.float32)
    images = np.ones((12, 5), np.float32)
    space = METHODS[method](images, texts, np.arange(12) % 2)
    assert np.isfinite(space.image(images) @ space.text(texts).T).all()


def test_made_up_classes_never_join_two_groups():
    groups = np.repeat([0, 3, 7], [60, 30, 10])
    labels = classes_from(groups, np.random.default_rng(0).random((100, 4), np.float32))
    assert [len(set(labels[groups == group])) for group in (0, 3, 7)] == [3, 2, 1]
    assert set(labels) == set(range(6))


def test_the_default_beats_the_papers_methods_on_a_part_of_the_wikipedia_training_data(shared_data):
    features = loadmat(shared_data / "crossmodal/raw_features.mat")
    lines = (shared_data / "crossmodal/trainset_txt_img_cat.list").read_text().splitlines()[:750]
    labels = np.array([int(line.split()[2]) - 1 for line in lines])
    pairs = (np.sqrt(features["I_tr"][:750]), np.sqrt(features["T_tr"][:750]), labels)
    assert precision("semantic", *pairs) > precision("kernel-cca", *pairs) > 0.2
