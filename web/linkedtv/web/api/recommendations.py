"""Recommendations, rankings of given lists, similar items, and the training of the audience model."""

from dataclasses import dataclass
from typing import Self

from pydantic import Field, model_validator

from linkedtv.accounts.tokens import Caller
from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.recommend.lists import Recommendations, candidates, rank, recommend, running_order
from linkedtv.recommend.options import ListOptions, Scoring
from linkedtv.recommend.ranking import Recommendation
from linkedtv.recommend.similar import SimilarOptions, similar_items
from linkedtv.recommend.training import TrainingCounts, train
from linkedtv.records import Id
from linkedtv.web.callers import ADMINS, ANYONE, FOR_VIEWER, require_role, require_viewer
from linkedtv.web.routes import MEGABYTE, route


class ManyViewers(ListOptions):
    viewers: list[Id] = Field(max_length=1000)


class GivenList(Scoring):
    items: list[Id] | None = Field(None, max_length=10_000, description="Each is scored as a whole")
    programme: Id | None = Field(None, description="Stands for its chapters, in running order")

    @model_validator(mode="after")
    def _names_one_list(self) -> Self:
        if (self.items is None) == (self.programme is None):
            raise ValueError("give either `items` or `programme`")
        return self


class SimilarFor(SimilarOptions):
    viewer: Id | None = Field(
        None, description="Personalize for this viewer; needs their token or a player's"
    )


@dataclass(frozen=True)
class RecommendationLists:
    lists: list[Recommendations]


@dataclass(frozen=True)
class SimilarItems:
    item: str
    items: list[Recommendation]


@route("GET", "/viewers/<viewer_id>/recommendations", FOR_VIEWER)
def get_recommendations(engine: Engine, viewer: Viewer, params: ListOptions) -> Recommendations:
    """Unseen chapters and items, best first.

    The contributions of an item's reasons add up to a total t, and its score is t / (1 + |t|).
    Diversity and exploration change the order and leave the scores as they are.
    """
    return recommend(engine, viewer, params)


@route("POST", "/recommendations", ("player",), max_bytes=32 * MEGABYTE)
def recommend_to_many(engine: Engine, body: ManyViewers) -> RecommendationLists:
    """The lists of several viewers at once."""
    viewers = [engine.viewers.get(viewer_id) for viewer_id in body.viewers]
    among = candidates(engine.snapshots.current.index, body)
    return RecommendationLists([recommend(engine, viewer, body, among) for viewer in viewers])


@route("POST", "/viewers/<viewer_id>/ranking", FOR_VIEWER)
def rank_given_list(engine: Engine, viewer: Viewer, body: GivenList) -> Recommendations:
    """Score a given list, or a programme's chapters, and mark what is recommended.

    The order stays and nothing is hidden. A blocked item has the score -1, with the block as its reason.
    """
    index = engine.snapshots.current.index
    item_ids = running_order(index, body.programme) if body.programme else body.items or []
    return rank(engine, viewer, item_ids, body)


@route("GET", "/similar/<path:item_id>", ANYONE)
def get_similar(engine: Engine, caller: Caller, item_id: str, params: SimilarFor) -> SimilarItems:
    """More like this, with the shared concepts as reasons."""
    if params.viewer:
        require_role(caller, FOR_VIEWER)
        require_viewer(caller, params.viewer)
    viewer = engine.viewers.get(params.viewer) if params.viewer else None
    return SimilarItems(item_id, similar_items(engine, item_id, params, viewer))


@route("POST", "/train", ADMINS)
def train_audience(engine: Engine) -> TrainingCounts:
    """Refit the audience model. Profiles need no training."""
    return train(engine)
