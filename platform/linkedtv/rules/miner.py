"""Count and mine itemsets over transactions that each belong to one class."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linkedtv.snapshots.model import Numbers

Flags = NDArray[np.bool_]
Bits = NDArray[np.uint64]

_WORDS_PER_CHUNK = 1 << 15  # Keeps the operands of one step in the processor's cache.


class Transactions:
    """One bitset per feature. Each class fills whole words, so one pass counts all classes."""

    def __init__(self, features: Flags, labels: Numbers, class_count: int) -> None:
        self.class_sizes = np.bincount(labels, minlength=class_count)
        words = self.class_sizes // 64 + 1
        self._starts = np.cumsum(words) - words
        self.word_classes = np.repeat(np.arange(class_count), words)
        self.feature_count = features.shape[1]
        padded = np.zeros((self.feature_count + 1, words.sum() * 64), dtype=bool)
        for label, (start, size) in enumerate(zip(self._starts * 64, self.class_sizes, strict=True)):
            padded[:-1, start : start + size] = features[labels == label].T
            padded[-1, start : start + size] = True
        self._bits = np.packbits(padded, axis=1).view(np.uint64)
        self.everything: Bits = self._bits[-1]

    def covers(self, itemsets: Numbers) -> Bits:
        """The transactions that hold each itemset. An itemset is a row of features, padded with -1."""
        covers: Bits = self._bits.take(itemsets[:, 0], axis=0)
        for features in itemsets.T[1:]:
            covers &= self._bits.take(features, axis=0)
        return covers

    def tally(self, covers: Bits) -> Numbers:
        """How many transactions of each class a cover holds."""
        return np.add.reduceat(np.bitwise_count(covers), self._starts, axis=-1, dtype=np.intp)

    def count(self, itemsets: Numbers) -> Numbers:
        """How many transactions of each class hold each itemset."""
        return np.concatenate([self.tally(self.covers(chunk)) for chunk in self.chunks(itemsets)])

    def chunks(self, rows: Numbers) -> Iterator[Numbers]:
        step = max(1, _WORDS_PER_CHUNK // len(self.everything))
        return (rows[start : start + step] for start in range(0, max(len(rows), 1), step))


@dataclass(frozen=True)
class Limits:
    """Bounds on the search. Its cost is at most `length` x `per_length` x features counts."""

    length: int = 4
    per_length: int = 20_000


def mine(transactions: Transactions, least: Numbers, limits: Limits) -> tuple[Numbers, Numbers]:
    """The itemsets that reach `least[c]` transactions in some class c, and their counts per class.

    Left out are itemsets that cannot make a better rule than a shorter one does: those with the same
    cover as a parent, and those that extend an itemset of only one class. Where one length has more
    than `limits.per_length`, the best supported stay.
    """
    itemsets = np.arange(transactions.feature_count)[:, None]
    counts = transactions.count(itemsets)
    found, found_counts = [], []
    for length in range(1, limits.length + 1):
        itemsets, counts = _best_supported(itemsets, counts, least, limits.per_length)
        found.append(np.pad(itemsets, ((0, 0), (0, limits.length - length)), constant_values=-1))
        found_counts.append(counts)
        totals = counts.sum(axis=1)
        mixed = counts.max(axis=1) < totals
        if length == limits.length or not mixed.any():
            break
        itemsets, counts = _extend(transactions, itemsets[mixed], totals[mixed], least, limits.per_length)
    return np.concatenate(found), np.concatenate(found_counts)


def _best_supported(itemsets: Numbers, counts: Numbers, least: Numbers, most: int) -> tuple[Numbers, Numbers]:
    support = (counts / least).max(axis=1)
    kept = np.flatnonzero(support >= 1)
    if len(kept) > most:
        kept = np.sort(kept[np.argsort(-support[kept], kind="stable")[:most]])
    return itemsets[kept], counts[kept]


def _extend(
    transactions: Transactions, parents: Numbers, totals: Numbers, least: Numbers, most: int
) -> tuple[Numbers, Numbers]:
    """Join each two parents that differ in their last feature alone. Parents come in sorted order."""
    family = np.r_[0, np.cumsum((parents[1:, :-1] != parents[:-1, :-1]).any(axis=1))]
    later_siblings: Numbers = np.searchsorted(family, family, side="right") - np.arange(len(parents)) - 1
    ends: Numbers = np.cumsum(later_siblings)
    itemsets, counts = [], []
    waiting = 0
    for start in range(0, max(ends[-1], 1), most):
        pairs: Numbers = np.arange(start, min(start + most, ends[-1]))
        left: Numbers = np.searchsorted(ends, pairs, side="right")
        first_pairs: Numbers = ends[left] - later_siblings[left]
        distances: Numbers = pairs - first_pairs
        right: Numbers = left + distances + 1
        joined = np.column_stack([parents[left], parents[right, -1]])
        tally = transactions.count(joined)
        rarer_parent: Numbers = np.minimum(totals[left], totals[right])
        narrower: Flags = tally.sum(axis=1) < rarer_parent
        useful = (tally >= least).any(axis=1) & narrower
        itemsets.append(joined[useful])
        counts.append(tally[useful])
        if (waiting := waiting + int(useful.sum())) > 4 * most:
            best = _best_supported(np.concatenate(itemsets), np.concatenate(counts), least, most)
            itemsets, counts, waiting = [best[0]], [best[1]], most
    return np.concatenate(itemsets), np.concatenate(counts)
