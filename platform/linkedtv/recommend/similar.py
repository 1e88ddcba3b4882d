"""More like this: the items that share the most telling concepts with one item."""

import time
from dataclasses import replace

import numpy as np
from pydantic import Field

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError
from linkedtv.knowledge.concepts import Concepts
from linkedtv.profiles.contexts import profile_in
from linkedtv.recommend.explaining import largest, scaled
from linkedtv.recommend.facets import matching_rows, vectors_of
from linkedtv.recommend.lists import described, strategy_for
from linkedtv.recommend.options import Filters, Scoring
from linkedtv.recommend.ranking import Recommendation, offered_rows
from linkedtv.recommend.reasons import Reason
from linkedtv.recommend.scoring import Terms, best_rows
from linkedtv.recommend.strategies import Scores, scores_of
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Floats, Numbers

PERSONAL_SHARE = 0.25
"""The part of a viewer's own total that is added to the likeness, at full personalization."""
POOL_FACTOR = 3
"""A viewer's taste chooses among so many times `top` of the most alike, and cannot bring in others."""


class SimilarOptions(Scoring, Filters):
    top: int = Field(10, ge=1, le=100)
    personalization: float = Field(1, ge=0, le=1, description="How much the viewer's profile counts")


def similar_items(
    engine: Engine, item_id: str, options: SimilarOptions, viewer: Viewer | None = None
) -> list[Recommendation]:
    """Without a viewer, only published content goes into the answer."""
    profile, now = viewer and profile_in(engine, viewer, options.context), time.time()
    index = (profile.snapshot if profile else engine.snapshots.current).index
    if (row := index.row_of_id.get(item_id)) is None:
        raise NotFoundError(f"{item_id!r} is not a published item or chapter")
    columns, degrees = index.degrees_of(row)
    rarity, scale = vectors_of(index)
    weights = degrees * rarity[columns] ** 2 * scale[row]
    likeness = np.asarray(weights @ index.by_concept[columns]) * scale
    offered = offered_rows(index, [profile] if profile else [], now, matching_rows(index, options))
    offered[[row, *index.chapters_of.get(row, ())]] = False
    pool = best_rows(np.where(offered & (likeness > 0), likeness, -np.inf), POOL_FACTOR * options.top)
    scores = _alike(index, likeness, dict(zip(columns.tolist(), weights.tolist(), strict=True)))
    if viewer and profile and options.personalization:
        own = scores_of(profile, now, strategy_for(engine, viewer, options))
        scores = _with_own(scores, own, PERSONAL_SHARE * options.personalization)
    rows = pool[best_rows(scores.terms.totals[pool], options.top)]
    items = described(engine, index, scores, rows, options)
    return items if profile else [replace(item, recommended=False) for item in items]


def _alike(index: Index, likeness: Floats, weights: dict[int, float]) -> Scores:
    """Likeness is a cosine, and each shared concept is one term of it."""
    scale = vectors_of(index).scale

    def explain(rows: Numbers, count: int, concepts: Concepts, lang: str) -> list[list[Reason]]:
        labels = concepts.labels((index.concepts[column] for column in weights), lang)

        def shared(row: int) -> list[Reason]:
            columns, degrees = index.degrees_of(row)
            return [
                Reason("shared", labels[concept], weight * degree * float(scale[row]), concept, None, degree)
                for column, degree in zip(columns.tolist(), degrees.tolist(), strict=True)
                if (weight := weights.get(column))
                for concept in [index.concepts[column]]
            ]

        return [largest(shared(row), count, lang) for row in rows.tolist()]

    nothing = np.zeros(len(likeness))
    return Scores(Terms(nothing, likeness, nothing), explain)


def _with_own(alike: Scores, own: Scores, share: float) -> Scores:
    def explain(rows: Numbers, count: int, concepts: Concepts, lang: str) -> list[list[Reason]]:
        sides = (scores.explain(rows, count, concepts, lang) for scores in (alike, own))
        return [
            largest(shared + scaled(personal, share), count, lang)
            for shared, personal in zip(*sides, strict=True)
        ]

    terms = own.terms
    common = alike.terms.audience + share * terms.audience
    return Scores(Terms(share * terms.personal, common, share * terms.recent), explain)
