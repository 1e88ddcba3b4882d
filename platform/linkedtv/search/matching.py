"""How well each item answers a query, by its words and by its concepts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tantivy import Occur, Query

from linkedtv.recommend.index import Index
from linkedtv.recommend.model import Floats
from linkedtv.recommend.options import Filters
from linkedtv.search.reading import Meaning, Reading
from linkedtv.search.text_index import SCHEMA, Texts, any_of, term
from linkedtv.search.words import stems_of

TITLE_WEIGHT = 3.0
CONCEPT_WEIGHT = 0.6
"""The worth of a full degree, where the best match of the words is worth 1."""
LEAST_DEGREE = 0.15
TEXT_HITS = 1000
"""So many of the best matches of the words are ranked, or as many as the wanted page needs."""
_SHORTEST_MISSPELLING = 5


class Matches(NamedTuple):
    relevance: Floats
    """By row; 0 is no match."""
    complete: bool = True
    loose: bool = False


def match(
    texts: Texts, reading: Reading, filters: Filters, allowed: NDArray[np.bool_], depth: int
) -> Matches:
    """Every word must be met, in the text or by a concept. Only if nothing meets them all will any do."""
    limit, complete = max(TEXT_HITS, depth), True

    def by_words(question: Query) -> Floats:
        nonlocal complete
        hits, scores = texts.best(question, limit, filters), np.zeros(len(allowed))
        complete &= len(hits.rows) < limit
        scores[hits.rows] = hits.scores / hits.scores.max(initial=1e-9)
        return scores

    if not reading.words:
        return Matches(np.zeros(len(allowed)))
    relevance = by_words(words_query(reading.words, reading.text))
    degrees = [_degrees(texts.index, meaning) for meaning in reading.meanings]
    if degrees and (together := np.minimum.reduce(degrees)).any():
        if others := reading.other_words:
            together *= np.sqrt(by_words(words_query(others)))
        relevance += CONCEPT_WEIGHT * together
    if (relevance := relevance * allowed).any():
        return Matches(relevance, complete)
    relevance = by_words(any_of(_roughly(word) for word in reading.words))
    if degrees:
        relevance += CONCEPT_WEIGHT * np.mean(degrees, axis=0)
    return Matches(relevance * allowed, complete, loose=True)


def words_query(words: list[str], phrase: str = "") -> Query:
    """All of the words. It counts for more where they stand as in `phrase`."""
    in_order = [
        Query.boost_query(Query.phrase_query(SCHEMA, field, list(stems)), weight)
        for stems in stems_of(phrase)
        if len(stems) > 1
        for field, weight in (("title", TITLE_WEIGHT), ("text", 1.0))
    ]
    clauses = [(Occur.Must, _word(word)) for word in words]
    return Query.boolean_query(clauses + [(Occur.Should, query) for query in in_order])


def stem_query(stem: str, weight: float = 1.0, title_weight: float = TITLE_WEIGHT) -> list[Query]:
    return [
        Query.boost_query(term("title", stem), weight * title_weight),
        Query.boost_query(term("text", stem), weight),
    ]


def _word(word: str) -> Query:
    return Query.disjunction_max_query(
        [any_of(stem_query(stem)) for stems in stems_of(word) for stem in stems]
    )


def _roughly(word: str) -> Query:
    stems = {word, *(stem for stems in stems_of(word) for stem in stems)}
    alike = [
        Query.fuzzy_term_query(SCHEMA, field, stem)
        for stem in stems
        if len(word) >= _SHORTEST_MISSPELLING and len(stem) >= _SHORTEST_MISSPELLING - 1
        for field in ("title", "text")
    ]
    return any_of([_word(word), *alike])


def _degrees(index: Index, meaning: Meaning) -> Floats:
    """A programme is found through its chapters, so it has no degree of its own here."""
    degrees, matrix = np.zeros(len(index.items)), index.by_concept
    for column in index.columns(meaning.concepts):
        span = slice(*matrix.indptr[column : column + 2])
        rows, values = matrix.indices[span], matrix.data[span]
        degrees[rows] = np.maximum(degrees[rows], values * ((values >= LEAST_DEGREE) & index.listed[rows]))
    return degrees
