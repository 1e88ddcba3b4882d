"""Recommendations, and the training of the audience model."""

import time
from dataclasses import dataclass

from pydantic import Field

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.recommend.model import Numbers
from linkedtv.recommend.ranking import Recommendation, presented, rows_of_ids, top_rows
from linkedtv.recommend.training import TrainingCounts, train
from linkedtv.records import Id
from linkedtv.web.api.profiles import Wording
from linkedtv.web.callers import ADMINS, FOR_VIEWER
from linkedtv.web.routes import MEGABYTE, route


class ListOptions(Wording):
    top: int = Field(10, ge=1, le=10_000)
    reasons: int = Field(
        5, ge=0, le=1000, description="So many reasons are named; the rest are summed as one"
    )
    among: list[Id] = Field(
        [], max_length=1_000_000, description="Rank only these; a programme stands for its chapters"
    )


class ManyViewers(ListOptions):
    viewers: list[Id] = Field(max_length=1000)


@dataclass(frozen=True)
class Recommendations:
    viewer: str
    items: list[Recommendation]


@dataclass(frozen=True)
class RecommendationLists:
    lists: list[Recommendations]


def _among(engine: Engine, options: ListOptions) -> Numbers | None:
    return (
        rows_of_ids(engine.snapshots.current.index, options.among)
        if "among" in options.model_fields_set
        else None
    )


def _recommend(
    engine: Engine, viewer: Viewer, options: ListOptions, among: Numbers | None
) -> Recommendations:
    profile = engine.profiles.get(viewer)
    rows, terms = top_rows(profile, options.top, time.time(), among)
    return Recommendations(
        viewer.id, presented(profile, terms, rows, options.reasons, engine.concepts, options.lang[:2])
    )


@route("GET", "/viewers/<viewer_id>/recommendations", FOR_VIEWER)
def get_recommendations(engine: Engine, viewer: Viewer, params: ListOptions) -> Recommendations:
    """Unseen chapters and items, best first.

    The contributions of an item's reasons add up to a total t, and its score is t / (1 + |t|).
    """
    return _recommend(engine, viewer, params, _among(engine, params))


@route("POST", "/recommendations", ("player",), max_bytes=32 * MEGABYTE)
def recommend_to_many(engine: Engine, body: ManyViewers) -> RecommendationLists:
    """The lists of several viewers at once."""
    viewers, among = [engine.viewers.get(viewer_id) for viewer_id in body.viewers], _among(engine, body)
    return RecommendationLists([_recommend(engine, viewer, body, among) for viewer in viewers])


@route("POST", "/train", ADMINS)
def train_audience(engine: Engine) -> TrainingCounts:
    """Refit the audience model. Profiles need no training."""
    return train(engine)
