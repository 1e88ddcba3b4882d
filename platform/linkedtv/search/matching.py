"""How well each item answers a query, by its words and by its concepts."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tantivy import Occur, Query

from linkedtv.recommend.options import Filters
from linkedtv.search.reading import Reading
from linkedtv.search.text_index import SCHEMA, Texts, any_of, term
from linkedtv.search.words import stems_of
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Floats, Numbers

TITLE_WEIGHT = 3.0
CONCEPT_WEIGHT = 0.6
"""The worth of a full degree, where the best match of the words is worth 1."""
NAMESAKE_SHARE = 0.8
"""The part of that worth for a concept that only has the words in its name."""
LEAST_DEGREE = 0.15
LEAST_SUBJECT_DEGREE = 0.33
"""For a query that is no name. A word said in passing does not make its topic the item's subject."""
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
    index = texts.index
    degrees = [
        _degrees(index, index.columns(one.concepts), LEAST_DEGREE if one.is_name else LEAST_SUBJECT_DEGREE)
        for one in reading.meanings
    ]
    by_concepts = NAMESAKE_SHARE * reduce(np.minimum, (_degrees(index, found) for found in reading.namesakes))
    if degrees and (together := reduce(np.minimum, degrees)).any():
        if others := reading.other_words:
            together = together * np.sqrt(by_words(words_query(others)))
        by_concepts = np.maximum(by_concepts, together)
    relevance = by_words(words_query(reading.words, reading.text)) + CONCEPT_WEIGHT * by_concepts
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


def _degrees(index: Index, columns: Numbers, least: float = LEAST_DEGREE) -> Floats:
    """Each row's highest degree in any of the concepts. A programme is found through its chapters."""
    degrees = np.zeros(len(index.items))
    if len(columns):
        held = index.by_concept[columns]
        kept = (held.data >= least) & index.listed[held.indices]
        np.maximum.at(degrees, held.indices[kept], held.data[kept])
    return degrees
