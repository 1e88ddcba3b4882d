from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from linkedtv.rules.classifiers import ClassRule, categorise, classify, learn_brcba, learn_term_assoc
from linkedtv.rules.miner import Limits, Transactions, mine


def random_rows(seed, count=150, width=7):
    random = np.random.default_rng(seed)
    return random.random((count, width)) < 0.5, random.integers(3, size=count)


def every_itemset(features, labels, length):
    for size in range(1, length + 1):
        for itemset in combinations(range(features.shape[1]), size):
            yield itemset, np.bincount(labels[features[:, itemset].all(axis=1)], minlength=3).tolist()


@given(st.integers(0, 10_000))
def test_the_miner_finds_what_enumeration_finds(seed):
    features, labels = random_rows(seed, 300)
    itemsets, counts = mine(Transactions(features, labels, 3), np.full(3, 9), Limits(length=4))
    mined = {tuple(row[row >= 0]): count.tolist() for row, count in zip(itemsets, counts, strict=True)}
    assert mined == {
        itemset: count for itemset, count in every_itemset(features, labels, 4) if max(count) >= 9
    }


def test_the_miner_is_bounded_on_dense_rows_and_keeps_the_best_supported():
    random = np.random.default_rng(0)
    features, labels = random.random((200, 120)) < 0.9, random.integers(2, size=200)
    transactions = Transactions(features, labels, 2)
    itemsets, counts = mine(transactions, np.ones(2, dtype=int), Limits(length=8, per_length=200))
    lengths = (itemsets >= 0).sum(axis=1)
    assert np.bincount(lengths).max() == 200
    pairs = transactions.count(np.column_stack(np.triu_indices(120, 1)))
    assert counts[lengths == 2].max(axis=1).min() == np.sort(pairs.max(axis=1))[-200]


@given(st.integers(0, 10_000))
def test_brcba_equals_plain_data_coverage_pruning(seed):
    features, labels = random_rows(seed)
    candidates = [
        (itemset, count) for itemset, count in every_itemset(features, labels, 3) if max(count) >= 6
    ]
    uncovered, expected = np.ones(len(labels), dtype=bool), np.zeros(len(labels))
    for itemset, count in sorted(candidates, key=lambda rule: (-max(rule[1]) / sum(rule[1]), -max(rule[1]))):
        covered = uncovered & features[:, itemset].all(axis=1)
        if (labels[covered] == np.argmax(count)).any():
            expected[covered] = np.argmax(count)
            uncovered &= ~covered
    rules = learn_brcba(features, labels, 0.04, limits=Limits(length=3), strict=False)
    assert (classify(rules, features) == expected)[~uncovered].all()


def test_brcba_learns_a_conjunction_and_a_default():
    features, _ = random_rows(0, 400)
    labels = (features[:, 1] & features[:, 4]).astype(int)
    rules = learn_brcba(features, labels)
    assert rules == [ClassRule((1, 4), 1, labels.sum(), 1), ClassRule((), 0, 400 - labels.sum(), 1)]


def test_strict_pruning_leaves_a_class_that_shows_in_absent_features_to_the_default():
    features, _ = random_rows(0, 400)
    truth = features[:, :2].any(axis=1).astype(int)
    labels = truth | (np.arange(400) % 5 == 0)
    assert (classify(learn_brcba(features, labels), features) == truth).all()
    assert (classify(learn_brcba(features, labels, strict=False), features) != truth).mean() > 0.1


def test_brcba_without_frequent_features_predicts_the_commonest_class():
    assert learn_brcba(np.zeros((4, 2), dtype=bool), np.array([0, 1, 1, 1])) == [ClassRule((), 1, 3, 0.75)]


def test_term_assoc_finds_a_rare_category_and_gives_several_to_one_row():
    def categories(rows):
        return np.column_stack([rows[:, 0], rows[:, 3:7].all(axis=1)])

    features, unseen = random_rows(0, 600)[0], random_rows(1, 300)[0]
    rules = learn_term_assoc(features, categories(features), [np.arange(3), np.arange(2, 7)])
    assert categories(unseen).all(axis=1).any()
    assert (categorise(rules, unseen, 2) == categories(unseen)).all()
