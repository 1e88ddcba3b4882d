"""Classifiers made of class association rules: brCBA for one class, termAssoc for several at once."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from linkedtv.rules.miner import Bits, Flags, Limits, Transactions, mine
from linkedtv.snapshots.model import Floats, Numbers

_LIMITS = Limits()
_LEAST_MARGIN = 3


@dataclass(frozen=True)
class ClassRule:
    """`support` counts the training rows that hold all the features and have the label."""

    features: tuple[int, ...]
    label: int
    support: int
    confidence: float

    def matches(self, features: Flags) -> Flags:
        return np.asarray(features[:, list(self.features)].all(axis=1))


def learn_brcba(
    features: Flags,
    labels: Numbers,
    min_support: float = 0.025,
    min_confidence: float = 0.01,
    limits: Limits = _LIMITS,
    strict: bool = True,
) -> list[ClassRule]:
    """An ordered list, of which the first match decides. Its last rule has no features.

    Data coverage pruning keeps a rule that is right about any row that no earlier rule covers.
    `strict` asks for clearly more right than wrong among those rows, and ends the list where the
    default does as well. Otherwise weak rules take over a class that shows in absent features.
    """
    class_count = int(labels.max()) + 1
    transactions = Transactions(features, labels, class_count)
    least = np.full(class_count, max(1, ceil(min_support * len(labels))))
    rules, left = _covering_rules(transactions, least, min_confidence, limits, strict)
    if strict:
        right = [left[step, rule.label] - left[step + 1, rule.label] for step, rule in enumerate(rules)]
        rules = rules[: np.argmax(np.cumsum([0, *right]) + left.max(axis=1))]
    rest = left[len(rules)] if left[len(rules)].any() else left[0]
    return [*rules, ClassRule((), int(rest.argmax()), int(rest.max()), float(rest.max() / rest.sum()))]


def classify(rules: list[ClassRule], features: Flags) -> Numbers:
    """The label of the first rule that each row matches."""
    labels = np.zeros(len(features), dtype=np.intp)
    for rule in reversed(rules):
        labels[rule.matches(features)] = rule.label
    return labels


def learn_term_assoc(
    features: Flags,
    categories: Flags,
    terms: list[Numbers],
    min_support: float = 0.2,
    limits: Limits = _LIMITS,
) -> list[ClassRule]:
    """Mine each category by itself, among its own `terms`. Support is a share of that category's rows."""
    rules = []
    for category, (members, columns) in enumerate(zip(categories.T, terms, strict=True)):
        transactions = Transactions(features[:, columns], members.astype(np.intp), 2)
        least = np.array([len(members) + 1, max(1, ceil(min_support * members.sum()))])
        for rule in _covering_rules(transactions, least, 0.0, limits, strict=False)[0]:
            own = tuple(int(columns[feature]) for feature in rule.features)
            rules.append(ClassRule(own, category, rule.support, rule.confidence))
    return rules


def categorise(rules: list[ClassRule], features: Flags, category_count: int, enough: float = 0.8) -> Flags:
    """Each row's best category, and every other for which a matching rule has `enough` confidence."""
    scores: Floats = np.zeros((len(features), category_count))
    for rule in rules:
        column: Floats = scores[:, rule.label]
        np.maximum(column, rule.confidence * rule.matches(features), out=column)
    least: Floats = np.minimum(enough, scores.max(axis=1, keepdims=True))
    return np.asarray((scores > 0) & (scores >= least))


def _covering_rules(
    transactions: Transactions, least: Numbers, min_confidence: float, limits: Limits, strict: bool
) -> tuple[list[ClassRule], Numbers]:
    """The rules that survive data coverage pruning, by confidence, then support, then brevity.

    Also returns how many rows of each class are uncovered at the start and after each rule.
    """
    itemsets, counts = mine(transactions, least, limits)
    labels: Numbers = np.where(counts >= least, counts, 0).argmax(axis=1)
    support, totals = counts[np.arange(len(counts)), labels], counts.sum(axis=1)
    confidence = support / totals
    ranked = np.lexsort((-support, -confidence))  # Stable, and shorter ones come first.
    uncovered = transactions.everything.copy()
    rules, left = [], [transactions.class_sizes]
    sure: Flags = confidence[ranked] >= min_confidence
    for chunk in transactions.chunks(ranked[sure]):
        covers = transactions.covers(itemsets[chunk])
        own_class: Flags = transactions.word_classes == labels[chunk, None]
        right: Bits = np.where(own_class, covers & uncovered, 0)
        own_labels: list[int] = labels[chunk].tolist()
        positions: list[int] = np.flatnonzero(right.any(axis=1)).tolist()
        for position in positions:
            newly = transactions.tally(covers[position] & uncovered)
            hits, covered = int(newly[own_labels[position]]), int(newly.sum())
            if hits and (not strict or 2 * hits - covered >= _LEAST_MARGIN):
                uncovered &= ~covers[position]
                left.append(transactions.tally(uncovered))
                row = chunk[position]
                features = tuple(int(feature) for feature in itemsets[row] if feature >= 0)
                rules.append(ClassRule(features, int(labels[row]), int(support[row]), float(confidence[row])))
    return rules, np.array(left)
