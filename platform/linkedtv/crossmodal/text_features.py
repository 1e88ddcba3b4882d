"""Texts as short vectors: latent semantic analysis over their words and their concepts together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log
from unicodedata import normalize

import numpy as np
from scipy.sparse import csr_array

from linkedtv.crossmodal.projection import Matrix, unit_rows
from linkedtv.engine import Engine
from linkedtv.errors import InputError
from linkedtv.graph.queries import query
from linkedtv.graph.terms import iris
from linkedtv.snapshots.index import Index

LONGEST_TEXT = 2000
_MOST_TERMS = 20_000
_DIMENSIONS = 128
_WORD = re.compile(r"[^\W\d_]{3,}")

Bag = dict[str, float]
"""The weight of each term, which is a word or the IRI of a concept."""


def _words(text: str) -> Bag:
    counts = Counter(_WORD.findall(normalize("NFC", text[:LONGEST_TEXT]).casefold()))
    return {word: 1 + log(count) for word, count in counts.items()}


def bags_of_rows(engine: Engine, index: Index, rows: Sequence[int]) -> list[Bag]:
    items = [index.items[row] for row in rows]
    texts: dict[str, str] = dict(engine.store.select(query("crossmodal/openings.rq", item=iris(items))))
    bags = []
    for row, item in zip(rows, items, strict=True):
        columns, degrees = index.degrees_of(row)
        concepts = zip(map(index.concepts.__getitem__, columns.tolist()), degrees.tolist(), strict=True)
        bags.append(_words(f"{index.card(row).title or ''} {texts.get(item, '')}") | dict(concepts))
    return bags


def bag_of_words(engine: Engine, words: str) -> Bag:
    """The linker adds concepts, so words find what is described in other words or in another language."""
    mentions = engine.link(words)
    reach = engine.inference.reach({mention.entity for mention in mentions})
    concepts: Bag = defaultdict(float)
    for mention in mentions:
        for concept, degree in reach.get(mention.entity, {}).items():
            concepts[concept] = max(concepts[concept], mention.degree * degree)
    return _words(words) | concepts


def _matrix(bags: Sequence[Bag], column_of: dict[str, int]) -> csr_array:
    known = [bag.keys() & column_of.keys() for bag in bags]
    columns = [column_of[term] for terms in known for term in terms]
    weights = [bag[term] for bag, terms in zip(bags, known, strict=True) for term in terms]
    pointers = np.cumsum([0, *map(len, known)])
    parts = (np.array(weights, np.float32), np.array(columns, np.intp), pointers)
    return csr_array(parts, shape=(len(bags), len(column_of)))


@dataclass(frozen=True)
class TextModel:
    terms: list[str]
    axes: Matrix

    @cached_property
    def _column_of(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    def vectors(self, bags: Sequence[Bag]) -> Matrix:
        """Of unit length, or zero for a bag with no known term."""
        return unit_rows(_matrix(bags, self._column_of) @ self.axes)


def _shared_terms(bags: Iterable[Bag]) -> list[tuple[str, int]]:
    counts = Counter(term for bag in bags for term in bag)
    return [(term, count) for term, count in counts.most_common(_MOST_TERMS) if count > 1]


def fit_text_model(bags: Sequence[Bag]) -> TextModel:
    from sklearn.preprocessing import normalize as unit_length
    from sklearn.utils.extmath import randomized_svd

    shared = [(term, count) for term, count in _shared_terms(bags) if count < len(bags)]
    if len(shared) < 2:
        raise InputError("the items with images share no words or concepts to learn from; give them text")
    terms, counts = zip(*shared, strict=True)
    rarity = np.log(len(bags) / np.array(counts, np.float32))
    weighted = unit_length(csr_array(_matrix(bags, {term: at for at, term in enumerate(terms)}) * rarity))
    _, strengths, axes = randomized_svd(weighted, min(_DIMENSIONS, *weighted.shape), random_state=0)
    # Weak axes count less, so that a single word lies near the texts that use it.
    return TextModel(list(terms), (axes.T * strengths * rarity[:, None]).astype(np.float32))
