"""Find the conjunctions of concepts, such as "Football and Berlin", that say more than their parts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import prod

import numpy as np
from scipy.sparse import csr_array

from linkedtv.rules.miner import Flags, Transactions
from linkedtv.snapshots.model import Catalogue, Floats, History, Numbers

MAX_RULES = 10
MAX_WEIGHT = 0.3
MIN_SUPPORT = 5
MIN_CONFIDENCE = 0.6
MIN_GAIN = 0.25
"""How far a rule's confidence must exceed that of each part without the rest."""
CLEAR_INTEREST = 0.25
LATEST_ENTRIES = 2000

_SIGNIFICANCE = 0.1  # Shared among all the conjunctions that are tested.
_SEARCHED_CONCEPTS = 64
_EXTENDED_PAIRS = 12
_HALF_WEIGHT_SUPPORT = 8
_LIKED, _DISLIKED, _NEUTRAL = range(3)

# Summed over a concept's entries, these tell which concepts occur in exactly the same ones.
_ENTRY_MARKS = np.random.default_rng(0).integers(1 << 40, size=LATEST_ENTRIES).astype(float)
_LOG_FACTORIAL: Floats = np.r_[0, np.cumsum(np.log(np.arange(1, LATEST_ENTRIES + 1)))]


@dataclass(frozen=True)
class ViewerRule:
    """Adds `weight` times the least of its concepts' degrees to an item's total.

    `support` counts the entries that hold all the concepts and agree with the weight's sign, and
    `confidence` is their share among all entries that hold the concepts.
    """

    concepts: tuple[int, ...]
    weight: float
    support: int
    confidence: float


@dataclass(frozen=True)
class _Finding:
    surprise: float
    features: tuple[int, ...]
    label: int
    gain: float


def mine_viewer_rules(
    history: History,
    catalogue: Catalogue,
    barred: Numbers,
    name_of: Callable[[int], str] | None = None,
) -> list[ViewerRule]:
    """The viewer's rules, surest first. None uses a column in `barred`.

    Concepts that neither the history nor their sizes tell apart each get a share of the rule.
    With `name_of`, the first of them by name gets all of it.
    """
    interest = history.interest[-LATEST_ENTRIES:]
    labels = np.full(len(interest), _NEUTRAL)
    labels[interest >= CLEAR_INTEREST] = _LIKED
    labels[interest <= -CLEAR_INTEREST] = _DISLIKED
    if len(labels) < 3 * MIN_SUPPORT or len(labels) - np.bincount(labels).max() < MIN_SUPPORT:
        return []
    rows = catalogue.degrees[history.items[-LATEST_ENTRIES:]]
    holds, twins_of = _searched_concepts(rows, labels, catalogue, barred)
    if holds.shape[1] < 2:
        return []
    emphasis = history.emphasis[-LATEST_ENTRIES:]
    explained = np.zeros(len(labels), dtype=bool)
    rules: list[ViewerRule] = []
    for finding in _significant_conjunctions(Transactions(holds, labels, 3)):
        covered = holds[:, finding.features].all(axis=1)
        agreeing = covered & (labels == finding.label)
        support = int(np.count_nonzero(agreeing))
        # Data coverage pruning: a variant of a surer rule would count the same evidence twice.
        if np.count_nonzero(agreeing & ~explained) < max(MIN_SUPPORT, support / 2):
            continue
        twins = [twins_of(feature) for feature in finding.features]
        if name_of:
            twins = [[min(columns, key=name_of)] for columns in twins]
        shares = prod(map(len, twins))
        if len(rules) + shares > MAX_RULES:
            continue
        explained |= agreeing
        weight = _weight(finding.gain, interest[agreeing], emphasis[agreeing]) / shares
        confidence = support / int(np.count_nonzero(covered))
        rules += [ViewerRule(columns, weight, support, confidence) for columns in product(*twins) if weight]
    return rules


def _weight(gain: float, interest: Floats, emphasis: Floats) -> float:
    return MAX_WEIGHT * gain * float((interest * emphasis).sum() / (emphasis.sum() + _HALF_WEIGHT_SUPPORT))


def _searched_concepts(
    rows: csr_array, labels: Numbers, catalogue: Catalogue, barred: Numbers
) -> tuple[Flags, Callable[[int], list[int]]]:
    """Which entries hold each promising concept, and a way back from such a feature to its columns."""
    occurrences = np.bincount(rows.indices, minlength=rows.shape[1])
    occurrences[barred] = 0
    columns = np.flatnonzero(occurrences > MIN_SUPPORT)
    columns = columns[occurrences[columns] < len(labels)]
    rows = _only_columns(rows, columns, float)
    signs = np.array([1.0, -1.0, 0.0])[labels]
    leanings, marks = (rows.T @ np.column_stack([signs, _ENTRY_MARKS[: len(labels)]]))[:-1].T
    sizes = occurrences[columns]
    # A part of a rule leans the rule's way, or else is common enough to hide that.
    spread = np.sqrt(sizes * (1 - sizes / len(labels)) * signs.var())
    promise = np.abs(leanings - sizes * signs.mean()) / spread + 0.5 * np.log(sizes)
    best = np.flatnonzero(promise >= np.sort(promise)[-8 * _SEARCHED_CONCEPTS :].min(initial=np.inf))
    distinct = best[np.unique(marks[best], return_index=True)[1]]
    chosen = distinct[np.argsort(-promise[distinct], kind="stable")[:_SEARCHED_CONCEPTS]]

    def twins_of(feature: int) -> list[int]:
        twins = columns[marks == marks[chosen[feature]]]
        breadth = catalogue.items_per_concept[twins]
        return [int(column) for column in twins[breadth == breadth.min()]]

    return _only_columns(rows, chosen, bool).toarray()[:, :-1], twins_of


def _only_columns(rows: csr_array, columns: Numbers, kind: type) -> csr_array:
    """Ones in these columns, with all others piled into a last one. This is quicker than slicing."""
    places = np.full(rows.shape[1], len(columns), dtype=rows.indices.dtype)
    places[columns] = np.arange(len(columns))
    return csr_array(
        (np.ones(rows.nnz, kind), places.take(rows.indices, mode="clip"), rows.indptr),
        (rows.shape[0], len(columns) + 1),
    )


@cache
def _pairs_among(count: int) -> Numbers:
    return np.column_stack(np.triu_indices(count, 1))


def _significant_conjunctions(transactions: Transactions) -> list[_Finding]:
    size = transactions.feature_count
    singles = transactions.count(np.arange(size)[:, None])
    pairs = _pairs_among(size)
    pair_counts = transactions.count(pairs)
    tested = int(np.count_nonzero(pair_counts[:, :_NEUTRAL] >= MIN_SUPPORT))
    needed = np.log(max(tested, 10) / _SIGNIFICANCE)

    # Less confident pairs may still lead to a triple.
    rows, labels = _confident(pair_counts, MIN_CONFIDENCE / 2)
    surprise, gain = _improvement(pair_counts[rows], singles[pairs[rows].T], labels)
    confident = pair_counts[rows, labels] >= MIN_CONFIDENCE * pair_counts[rows].sum(axis=1)
    findings = _findings(pairs[rows], labels, surprise, gain, confident & (surprise >= needed))

    parents = pairs[rows[np.argsort(-surprise, kind="stable")[:_EXTENDED_PAIRS]]]
    triples = np.column_stack([parents.repeat(size, axis=0), np.tile(np.arange(size), len(parents))])
    triple_counts = transactions.count(triples)
    rows, labels = _confident(triple_counts, MIN_CONFIDENCE)
    table = np.zeros((size, size, 3), dtype=np.intp)
    table[pairs[:, 0], pairs[:, 1]] = table[pairs[:, 1], pairs[:, 0]] = pair_counts
    table[np.arange(size), np.arange(size)] = singles
    members = triples[rows].T
    parts = table[members[[0, 0, 1, 0, 1, 2]], members[[1, 2, 2, 0, 1, 2]]]
    surprise, gain = _improvement(triple_counts[rows], parts, labels)
    findings += _findings(triples[rows], labels, surprise, gain, surprise >= needed + np.log(size / 3))
    return sorted(findings, key=lambda finding: (-finding.surprise, len(finding.features)))


def _confident(counts: Numbers, confidence: float) -> tuple[Numbers, ...]:
    least = np.maximum(MIN_SUPPORT, confidence * (counts[:, 0] + counts[:, 1] + counts[:, 2]))
    return np.nonzero(counts[:, :_NEUTRAL] >= least[:, None])


def _findings(
    itemsets: Numbers, labels: Numbers, surprise: Floats, gain: Floats, sure: Flags
) -> list[_Finding]:
    rows = np.flatnonzero(sure & (gain >= MIN_GAIN))
    rows = rows[np.argsort(-surprise[rows], kind="stable")[: 5 * MAX_RULES]]
    return [_Finding(surprise[row], tuple(itemsets[row]), labels[row], float(gain[row])) for row in rows]


def _improvement(counts: Numbers, parts: Numbers, labels: Numbers) -> tuple[Floats, Floats]:
    """Compare each conjunction with the other entries of each of its parts, and keep the worst case.

    Returns -log p of Fisher's one-sided exact test, and the gain in confidence. A concept with its own
    superclass leaves no other entries, so it gains nothing.
    """
    rows = np.arange(len(labels))
    hits, covered = counts[rows, labels], counts.sum(axis=1)
    other_hits = parts[:, rows, labels] - hits
    others = parts[..., 0] + parts[..., 1] + parts[..., 2] - covered
    gain = np.where(others > 0, hits / covered - other_hits / np.maximum(others, 1), 0)
    log_p = (
        _log_choose(covered, hits)
        + _log_choose(others, other_hits)
        - _log_choose(covered + others, hits + other_hits)
    )
    # The test's further terms fall at least as fast as a geometric series with this ratio.
    ratio = (covered - hits) * other_hits / ((hits + 1) * (others - other_hits + 1))
    surprise = np.where(gain > 0, np.log1p(-np.minimum(ratio, 0.999)) - log_p, 0)
    return surprise.min(axis=0), gain.min(axis=0)


def _log_choose(total: Numbers, chosen: Numbers) -> Floats:
    logs: Floats = _LOG_FACTORIAL[total] - _LOG_FACTORIAL[chosen] - _LOG_FACTORIAL[total - chosen]
    return logs
