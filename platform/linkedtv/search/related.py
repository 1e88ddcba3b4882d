"""Related content in the joint text space: key phrases and entities, widened by what they find first."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import islice, pairwise

import numpy as np
from tantivy import Occur, Query

from linkedtv.engine import Engine
from linkedtv.linking.languages import language_of
from linkedtv.recommend.facets import matching_rows, rows_by_facet, whole_vectors_of
from linkedtv.recommend.ranking import offered_rows
from linkedtv.recommend.scoring import best_rows, score_of
from linkedtv.search.matching import stem_query
from linkedtv.search.options import RelatedOptions
from linkedtv.search.rake import key_phrases
from linkedtv.search.results import Found, Named, Phrase, Related, card_fields
from linkedtv.search.subjects import MOST_CHARACTERS, Subject
from linkedtv.search.text_index import Texts, any_of
from linkedtv.search.words import stems_in, stop_words
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Floats

QUERY_STEMS = 40
FEEDBACK_ITEMS = 15
FEEDBACK_STEMS = 40
FEEDBACK_SHARE = 0.75
CONCEPT_WEIGHT = 0.15
"""Beside enough words in the same language. Without them, concepts count as much as words do."""
ENOUGH_STEMS = 15
DUPLICATE_FROM = 0.8
"""Two texts are one where this share of their word pairs is common to both."""
LEAST_SHARE = 0.2
"""What scores less than this share of the best is not offered."""
LEAST_STEMS = 2
LEAST_LIKENESS = 0.05
"""However weak the best is, an item must share so many telling words, or have this cosine of concepts."""
_HITS = 300
_SHOWN_PHRASES = 10
_SHOWN_CONCEPTS = 3


def related_to(engine: Engine, texts: Texts, subject: Subject, options: RelatedOptions) -> Related:
    index, language = texts.index, language_of(subject.text, subject.lang)
    offered = offered_rows(index, [], time.time(), matching_rows(index, options))
    own = index.row_of_id.get(subject.programme or "")
    family = [] if own is None else [own, *index.chapters_of.get(own, ())]
    offered[family] = False
    phrases = key_phrases(subject.text, language.stop_words)
    stems = _Stems(texts)

    def scores_for(weights: Mapping[str, float], fewest: int = 1) -> Floats:
        hits = texts.best(_query(weights, fewest), _HITS + len(family), options)
        scores = np.zeros(len(offered))
        scores[hits.rows] = hits.scores * offered[hits.rows]
        return np.asarray(scores / scores.max(initial=1e-9) + by_concepts)

    concept_weights = _concept_weights(index, subject)
    said = _phrase_stems(phrases, subject.text, language.code)
    asked = stems.telling(said, QUERY_STEMS)
    say = _concepts_say(index, language.code, len(asked))
    likeness = _likeness(index, concept_weights)
    by_concepts = say * likeness * (likeness >= LEAST_LIKENESS) * offered
    first = scores_for(asked, LEAST_STEMS if len(said) > LEAST_STEMS else 1)
    learned = stems.common_to({row: first[row] for row in _best(first, FEEDBACK_ITEMS)})
    scores = scores_for(
        {
            stem: (1 - FEEDBACK_SHARE) * asked.get(stem, 0) + FEEDBACK_SHARE * learned.get(stem, 0)
            for stem in asked | learned
        }
    )
    # What the widening alone finds shares nothing with the subject.
    scores *= first > 0
    rows = islice(_distinct(stems, _best(scores, _HITS)), options.top)
    items = [
        Found(
            **card_fields(index, row),
            score=score_of(float(scores[row])),
            concepts=_shared(engine, index, row, concept_weights, options.lang[:2]),
        )
        for row in rows
    ]
    return Related(items, [Phrase(*entry) for entry in islice(phrases.items(), _SHOWN_PHRASES)])


class _Stems:
    """The stems of items' texts, read once per request."""

    def __init__(self, texts: Texts) -> None:
        self._rarity = cache(texts.rarity)
        self.of = cache(partial(_stems_of_row, texts))

    def telling(self, weights: Mapping[str, float], count: int) -> dict[str, float]:
        """Those with the most weight times rarity. Their weights sum to 1; BM25 adds the rarity itself."""
        worth = {stem: weight * self._rarity(stem) for stem, weight in weights.items()}
        kept = [stem for stem in sorted(worth, key=lambda stem: -worth[stem])[:count] if worth[stem]]
        total = sum(weights[stem] for stem in kept)
        return {stem: weights[stem] / total for stem in kept}

    def common_to(self, scores: Mapping[int, float]) -> dict[str, float]:
        weights: dict[str, float] = {}
        holders = Counter[str]()
        for row, score in scores.items():
            stems = self.of(row)
            for stem, count in Counter(stems).items():
                weights[stem] = weights.get(stem, 0) + score * count / len(stems)
                holders[stem] += 1
        shared = (
            stem for stem in weights if holders[stem] > 1 and stem.isalpha() and stem not in _stop_stems()
        )
        return self.telling({stem: weights[stem] for stem in shared}, FEEDBACK_STEMS)


def _stems_of_row(texts: Texts, row: int) -> list[str]:
    card = texts.index.card(row)
    return stems_in(texts.passage(row).text[:MOST_CHARACTERS] or card.title or "", card.lang)


@cache
def _stop_stems() -> frozenset[str]:
    return frozenset(stem for code in ("en", "de") for stem in stems_in(" ".join(stop_words(code)), code))


def _phrase_stems(phrases: Mapping[str, float], text: str, lang: str) -> dict[str, float]:
    """A word counts by how often it is said, and a little more for being in a strong phrase."""
    counts, best = Counter(stems_in(text, lang)), max(phrases.values(), default=1.0)
    return {
        stem: counts[stem] ** 0.5 * (1 + 0.25 * score / best)
        for phrase, score in reversed(list(phrases.items()))
        for stem in stems_in(phrase, lang)
        if len(stem) > 1 and counts[stem] and stem not in _stop_stems()
    }


def _query(weights: Mapping[str, float], fewest: int) -> Query:
    clauses = [(Occur.Should, any_of(stem_query(stem, weight, 0.5))) for stem, weight in weights.items()]
    return Query.boolean_query(clauses, fewest)


def _concept_weights(index: Index, subject: Subject) -> dict[int, float]:
    """By column, such that a sum over an item's degrees, times its scale, is a cosine."""
    rarity, columns = whole_vectors_of(index).rarity, index.columns(subject.degrees)
    vector = np.array([subject.degrees[index.concepts[column]] for column in columns]) * rarity[columns]
    weights = vector * rarity[columns] / max(float(np.linalg.norm(vector)), 1e-9)
    return dict(zip(columns.tolist(), weights.tolist(), strict=True))


def _concepts_say(index: Index, lang: str, stems: int) -> Floats:
    say = np.full(len(index.items), max(CONCEPT_WEIGHT, 1 - stems / ENOUGH_STEMS))
    for (facet, code), rows in rows_by_facet(index).items():
        if facet == "language" and code and code[:2] != lang:
            say[rows] = 1
    return say


def _likeness(index: Index, weights: Mapping[int, float]) -> Floats:
    if not weights:
        return np.zeros(len(index.items))
    return np.asarray(
        np.array(list(weights.values())) @ index.by_concept[list(weights)] * whole_vectors_of(index).scale
    )


def _best(scores: Floats, count: int) -> list[int]:
    rows = np.flatnonzero(scores > LEAST_SHARE * scores.max(initial=0))
    return list(rows[best_rows(scores[rows], count)].tolist())


def _distinct(stems: _Stems, rows: list[int]) -> Iterator[int]:
    """Of near-duplicates, the best."""
    kept: list[set[tuple[str, str]]] = []
    for row in rows:
        pairs = set(pairwise(stems.of(row)))
        if not any(len(pairs & other) > DUPLICATE_FROM * len(pairs | other) for other in kept):
            kept.append(pairs)
            yield row


def _shared(engine: Engine, index: Index, row: int, weights: Mapping[int, float], lang: str) -> list[Named]:
    columns, degrees = index.degrees_of(row)
    parts = zip(columns.tolist(), degrees.tolist(), strict=True)
    shared = sorted(
        (-weights[column] * degree, index.concepts[column]) for column, degree in parts if weights.get(column)
    )
    concepts = [concept for _, concept in shared[:_SHOWN_CONCEPTS]]
    labels = engine.concepts.labels(concepts, lang)
    return [Named(concept, labels[concept]) for concept in concepts]
