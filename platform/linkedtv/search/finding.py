"""Answer a search: match, filter, personalize, and describe one page."""

import time

import numpy as np
from numpy.typing import NDArray

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.profiles.contexts import profile_in
from linkedtv.profiles.profile import Profile
from linkedtv.recommend.facets import matching_rows
from linkedtv.recommend.reasons import Reason, reasons_for
from linkedtv.recommend.scoring import RECENCY_HALF_SECONDS, best_rows, terms_of
from linkedtv.search.facets import facets_of, rows_under
from linkedtv.search.matching import LEAST_DEGREE, Matches, match
from linkedtv.search.media import misfits, read_media
from linkedtv.search.options import SearchOptions
from linkedtv.search.personalizing import automatic_degree, new_since, taste_for
from linkedtv.search.reading import Reading, read_query
from linkedtv.search.results import Named, Result, Results, card_fields
from linkedtv.search.snippets import snippet_of
from linkedtv.search.text_index import TextIndex, Texts
from linkedtv.search.words import stems_of, telling_words
from linkedtv.snapshots.index import Index

_NAMED_REASONS = 5


def search(engine: Engine, options: SearchOptions, viewer: Viewer | None = None) -> Results:
    """Without words, it browses everything that the filters leave."""
    profile, now = profile_in(engine, viewer, options.context) if viewer else None, time.time()
    index, lang = (profile.snapshot if profile else engine.snapshots.current).index, options.lang[:2]
    texts, reading = engine.feature(TextIndex).texts(index), read_query(engine, index, options.q)
    allowed, depth = _allowed(engine, index, options, profile, now), options.offset + options.top
    matches = match(texts, reading, options, allowed, depth) if options.q else _newest(index, allowed, now)
    rows = np.flatnonzero(matches.relevance)
    scores = relevance = matches.relevance[rows] / matches.relevance.max(initial=1e-9)
    degree, terms = 0.0, None
    if viewer and profile and len(rows):
        automatic = automatic_degree(
            reading, relevance, index.card(int(rows[relevance.argmax()])).title or ""
        )
        degree = automatic if options.personalization is None else options.personalization
        if degree:
            terms = terms_of(profile, now)
            against = misfits(index, rows, read_media(engine.database, viewer))
            scores = (1 - degree) * relevance + degree * taste_for(profile, terms, rows, against)
    places = best_rows(scores, depth)[options.offset :]
    reasons: list[list[Reason]] = [[] for _ in places]
    if profile and terms and len(places):
        reasons = reasons_for(profile, terms, rows[places], _NAMED_REASONS, engine.concepts, lang)
    describer = _Describer(engine, texts, reading, lang)
    return Results(
        items=list(
            map(describer.result, rows[places].tolist(), scores[places].tolist(), reasons, strict=True)
        ),
        total=len(rows),
        complete=matches.complete,
        loose=matches.loose,
        personalization=degree,
        concepts=describer.named,
        facets=facets_of(index, rows, engine.concepts, lang),
    )


def _allowed(
    engine: Engine, index: Index, options: SearchOptions, profile: Profile | None, now: float
) -> NDArray[np.bool_]:
    allowed = index.listed.copy()
    allowed[list(index.chapters_of)] = bool(options.q)
    allowed &= index.expires > now
    topics = (rows_under(index, engine.concepts.resolve(topic)) for topic in options.topic)
    for rows in (matching_rows(index, options), *topics):
        if rows is not None:
            allowed &= np.bincount(rows, minlength=len(allowed)) > 0
    if options.new:
        allowed &= np.isfinite(index.published) & (index.published > new_since(profile, now))
    if profile:
        allowed[profile.vetoed] = False
        allowed[profile.seen] &= not options.new
    return allowed


def _newest(index: Index, allowed: NDArray[np.bool_], now: float) -> Matches:
    return Matches(allowed * (1 + 1 / (1 + np.abs(now - index.published) / RECENCY_HALF_SECONDS)))


class _Describer:
    def __init__(self, engine: Engine, texts: Texts, reading: Reading, lang: str) -> None:
        self._texts = texts
        concepts = [concept for concept in reading.concepts if concept in texts.index.column_of]
        labels = engine.concepts.labels(concepts, lang)
        self.named = [Named(concept, labels[concept]) for concept in concepts]
        # The words of a concept's labels are marked too, which shows a German query its English match.
        translations = (
            label for code in ("en", "de") for label in engine.concepts.labels(concepts, code).values()
        )
        words = [*reading.words, *(word for label in translations for word in telling_words(label))]
        self._stems = {stem for word in words for stems in stems_of(word) for stem in stems}

    def result(self, row: int, score: float, reasons: list[Reason]) -> Result:
        index, passage = self._texts.index, self._texts.passage(row)
        card = index.card(row)
        snippet, anchor = snippet_of(passage.text, card.lang, self._stems)
        moment = None if anchor is None else passage.moment_at(anchor)
        columns, degrees = index.degrees_of(row)
        held = set(columns[degrees >= LEAST_DEGREE].tolist())
        return Result(
            **card_fields(index, row),
            score=score,
            position=card.start if moment is None else max(moment, card.start or 0),
            snippet=snippet,
            concepts=[named for named in self.named if index.column_of[named.concept] in held],
            reasons=reasons,
        )
