"""Refit the audience model from the stored interests of viewers who agree to tracking."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from linkedtv.engine import Engine
from linkedtv.graph.store import Change
from linkedtv.operation.progress import job, tracked
from linkedtv.profiles.as_triples import read_interests
from linkedtv.profiles.learning import history_of
from linkedtv.recommend.audience_fitting import fit_audience
from linkedtv.settings import Section


class TrainingSettings(Section):
    training_viewers: int = Field(
        200_000,
        ge=1,
        description="With more viewers, the audience model is fitted on a random sample of this size",
    )


@dataclass(frozen=True)
class TrainingCounts:
    viewers: int
    interests: int
    items: int
    """Those that enough viewers have seen to be in the model."""
    links: int


def train(engine: Engine) -> TrainingCounts:
    with engine.training:
        # The profiles of viewers outside the sample follow the model at their next read.
        viewers = engine.viewers.sample(TrainingSettings.load(engine.folder).training_viewers)
        engine.profiles.settle({viewer.iri for viewer in viewers})
        snapshot = engine.snapshots.current
        histories = [
            history_of(read_interests(engine.store, viewer), snapshot.index)
            for viewer in tracked("Reading interests", viewers)
            if viewer.consent.tracking
        ]
        histories = [history for history in histories if len(history.items)]
        with job("Fitting the audience model"):
            audience = fit_audience(histories, snapshot.index.catalogue)
        with job("Storing the audience model"):
            engine.snapshots.replace_audience(snapshot, audience)
        engine.backlog.commit(Change(), {viewer.iri: set() for viewer in viewers})
    modelled = np.count_nonzero((audience.prior != 0) | (np.diff(audience.neighbours.indptr) > 0))
    interests = sum(len(history.items) for history in histories)
    return TrainingCounts(len(histories), interests, int(modelled), int(audience.neighbours.nnz))
