"""One viewer's lists under all the options of a request: chosen from the catalogue, or given."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError
from linkedtv.profiles.contexts import profile_in
from linkedtv.recommend.diversity import diversified, with_explored
from linkedtv.recommend.experiments import Experiments
from linkedtv.recommend.explaining import block_reason
from linkedtv.recommend.facets import matching_rows
from linkedtv.recommend.options import ListOptions, Scoring, Strategy
from linkedtv.recommend.ranking import Recommendation, offered_rows, recommendations, rows_of_ids
from linkedtv.recommend.scoring import best_rows
from linkedtv.recommend.strategies import Scores, scores_of
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Numbers


@dataclass(frozen=True)
class Recommendations:
    viewer: str
    items: list[Recommendation]
    strategy: Strategy


def candidates(index: Index, options: ListOptions) -> Numbers | None:
    """The rows that `among` and the filters leave, or None for all."""
    among = rows_of_ids(index, options.among) if "among" in options.model_fields_set else None
    return matching_rows(index, options, among)


def recommend(
    engine: Engine, viewer: Viewer, options: ListOptions, among: Numbers | None = None
) -> Recommendations:
    """Unseen items. Whoever asks for many viewers can work out the `candidates` once and pass them."""
    profile, now = profile_in(engine, viewer, options.context), time.time()
    index, strategy = profile.snapshot.index, strategy_for(engine, viewer, options)
    scores = scores_of(profile, now, strategy, options.personalization)
    offered = offered_rows(index, [profile], now, candidates(index, options) if among is None else among)
    totals = np.where(offered, scores.terms.totals, -np.inf)
    if options.diversity:
        rows = diversified(index, totals, options.top, options.diversity)
    else:
        rows = best_rows(totals, options.top)
    if not options.exploration:
        return Recommendations(viewer.id, described(engine, index, scores, rows, options), strategy)
    rows, drawn = with_explored(rows, offered, scores.terms, options.exploration, options.seed)
    items = described(engine, index, scores, rows, options)
    for place in np.flatnonzero(np.isin(rows, drawn)):
        items[place] = replace(items[place], explored=True)
    return Recommendations(viewer.id, items, strategy)


def rank(engine: Engine, viewer: Viewer, item_ids: Sequence[str], options: Scoring) -> Recommendations:
    """Score the given items in the given order. Nothing is hidden: a blocked item gets -1."""
    profile = profile_in(engine, viewer, options.context)
    index, strategy = profile.snapshot.index, strategy_for(engine, viewer, options)
    rows = rows_of_ids(index, item_ids, whole=True)
    scores = scores_of(profile, time.time(), strategy, options.personalization)
    items = described(engine, index, scores, rows, options)
    for place in np.flatnonzero(np.isin(rows, profile.vetoed)):
        block = block_reason(profile, rows[place], engine.concepts, options.lang[:2])
        items[place] = replace(items[place], score=-1.0, recommended=False, reasons=[block])
    return Recommendations(viewer.id, items, strategy)


def running_order(index: Index, programme_id: str) -> list[str]:
    """The ids of a programme's chapters by their start, or its own if it has none."""
    if programme_id not in index.row_of_id:
        raise NotFoundError(f"{programme_id!r} is not a published item")
    cards = map(index.card, rows_of_ids(index, [programme_id]))
    return [card.id for card in sorted(cards, key=lambda card: card.start or 0)]


def strategy_for(engine: Engine, viewer: Viewer, options: Scoring) -> Strategy:
    return options.strategy or engine.feature(Experiments).arm_of(viewer) or "default"


def described(
    engine: Engine, index: Index, scores: Scores, rows: Numbers, options: Scoring
) -> list[Recommendation]:
    count = options.reasons
    explained = scores.explain(rows, count, engine.concepts, options.lang[:2]) if count else None
    return recommendations(index, scores.terms, rows, explained)
