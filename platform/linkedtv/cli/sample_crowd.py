"""A simulated crowd and an A/B test, so that the demo's dashboard has figures for five viewers or more."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count, cycle, islice
from random import Random

from linkedtv.cli.sample_data import sample_viewers
from linkedtv.engine import Engine
from linkedtv.events.model import Action, Event
from linkedtv.recommend.experiments import Experiment, Experiments
from linkedtv.recommend.lists import rank
from linkedtv.recommend.options import Scoring, Strategy
from linkedtv.recommend.ranking import Recommendation

CROWD = 40
_BULLETINS_EACH = 2
_WHIM = 0.08
_ARMS: list[Strategy] = ["default", "lifr"]
_REACTIONS: list[tuple[float, Action]] = [
    (0.25, "thumbs_up"),
    (0.12, "seek-"),
    (0.07, "volume+"),
    (-0.05, "seek+"),
]
"""The least liking for each. Below them all, a viewer gives a thumbs down."""


def add_crowd(engine: Engine) -> None:
    """Each of the crowd takes after a sample viewer. The arm has no effect on what they do.

    The audience model is not refitted, so the sample viewers keep their lists.
    """
    index, chance = engine.snapshots.current.index, Random(0)
    bulletins = sorted(index.card(row).id for row in index.chapters_of)
    models = [engine.viewers.get(viewer["id"]) for viewer in sample_viewers()]
    scoring = Scoring(reasons=0, strategy="default")
    _start_experiment(engine)
    events: list[Event] = []
    for number, model in enumerate(islice(cycle(models), CROWD), 1):
        for bulletin in chance.sample(bulletins, _BULLETINS_EACH):
            chapters = [index.card(row).id for row in index.chapters_of[index.row_of_id[bulletin]]]
            scored = rank(engine, model, chapters, scoring).items
            events += _viewing(f"simulated-{number:02}", bulletin, scored, chance)
    engine.recorder.record(events, consented=True)
    engine.profiles.settle()


def _start_experiment(engine: Engine) -> None:
    """The name decides the split. It is one that leaves the demo's own viewer with the default strategy."""
    experiments, viewer = engine.feature(Experiments), engine.viewers.get(sample_viewers()[0]["id"])
    trials = (Experiment(f"simulated-trial-{n}", _ARMS, datetime.now(UTC), None) for n in count(1))
    experiments.start(next(one.name for one in trials if experiments.arm_of(viewer, one) == "default"), _ARMS)


def _viewing(viewer: str, bulletin: str, chapters: list[Recommendation], chance: Random) -> Iterator[Event]:
    yield Event(viewer=viewer, item=bulletin, action="play", position=0)
    for chapter in sorted(chapters, key=lambda chapter: chapter.start or 0):
        liking = chance.gauss(chapter.score, _WHIM)
        action: Action = next((action for least, action in _REACTIONS if liking >= least), "thumbs_down")
        position = (chapter.start or 0) + chance.uniform(2, 15)
        yield Event(viewer=viewer, item=bulletin, action=action, position=round(position, 1))
