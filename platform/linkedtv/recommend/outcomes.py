"""How the arms of an experiment fared. Each viewer counts once, however much they watched."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from math import sqrt
from statistics import fmean, variance

from linkedtv.engine import Engine
from linkedtv.graph.queries import query
from linkedtv.graph.terms import moment
from linkedtv.recommend.audience_fitting import MIN_VIEWERS
from linkedtv.recommend.experiments import Experiment, Experiments
from linkedtv.recommend.options import Strategy

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% confidence interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Measures:
    mean_interest: Estimate
    positive_share: Estimate


@dataclass(frozen=True)
class Arm:
    """All but the strategy is withheld while fewer than five of its viewers have reacted."""

    strategy: Strategy
    viewers: int | None = None
    measures: Measures | None = None
    difference: Measures | None = None
    """This arm less the first."""


@dataclass(frozen=True)
class Outcome:
    experiment: Experiment
    arms: list[Arm]


def outcome_of(engine: Engine, experiment: Experiment) -> Outcome:
    reactions = _reactions(engine, experiment)
    samples = {
        arm: list(zip(*rows, strict=True)) for arm, rows in reactions.items() if len(rows) >= MIN_VIEWERS
    }
    first, arms = experiment.arms[0], []
    for arm in experiment.arms:
        if arm not in samples:
            arms.append(Arm(arm))
            continue
        compared = arm != first and first in samples
        difference = Measures(*map(estimate, samples[arm], samples[first], strict=True)) if compared else None
        arms.append(Arm(arm, len(reactions[arm]), Measures(*map(estimate, samples[arm])), difference))
    return Outcome(experiment, arms)


def estimate(sample: Sequence[float], baseline: Sequence[float] = ()) -> Estimate:
    """The mean with Student's interval or, given a baseline, the difference of the means with Welch's."""
    from scipy.special import stdtrit

    value = fmean(sample) - fmean(baseline or [0])
    errors = [(variance(values) / len(values), len(values) - 1) for values in (sample, baseline) if values]
    if not (squared := sum(error for error, _ in errors)):
        return Estimate(value, value, value)
    freedom = 1 / sum((error / squared) ** 2 / degrees for error, degrees in errors)
    margin = float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * sqrt(squared)
    return Estimate(value, value - margin, value + margin)


def _reactions(engine: Engine, experiment: Experiment) -> dict[Strategy | None, list[tuple[float, float]]]:
    """By arm, each viewer's mean interest and share of positive reactions."""
    engine.profiles.settle()
    experiments = engine.feature(Experiments)
    period = {"from": moment(experiment.started), "until": moment(experiment.stopped or datetime.now(UTC))}
    reactions: dict[Strategy | None, list[tuple[float, float]]] = {arm: [] for arm in experiment.arms}
    for viewer in engine.viewers.all():
        if viewer.consent.tracking:
            question = query("recommend/reactions.rq", interests=viewer.graphs.interests, **period)
            reactions[experiments.arm_of(viewer, experiment)] += [
                (float(mean), int(positive) / int(items))
                for items, mean, positive in engine.store.select(question)
                if int(items)
            ]
    return reactions
