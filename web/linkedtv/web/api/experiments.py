"""A/B tests between strategies."""

from dataclasses import dataclass

from pydantic import Field, field_validator

from linkedtv.engine import Engine
from linkedtv.recommend.experiments import Experiment, Experiments
from linkedtv.recommend.options import Strategy
from linkedtv.recommend.outcomes import Outcome, outcome_of
from linkedtv.records import Record
from linkedtv.web.callers import ADMINS
from linkedtv.web.routes import route


class NewExperiment(Record):
    name: str = Field(
        pattern=r"^\w[\w .-]*$", max_length=100, description="Letters, digits, spaces, . _ and -"
    )
    arms: list[Strategy] = Field(min_length=2, description="The others are compared with the first")

    @field_validator("arms")
    @classmethod
    def _differ(cls, arms: list[Strategy]) -> list[Strategy]:
        if len(set(arms)) < len(arms):
            raise ValueError("name each strategy once")
        return arms


@dataclass(frozen=True)
class ExperimentList:
    experiments: list[Experiment]


@route("POST", "/experiments", ADMINS, status=201)
def start_experiment(engine: Engine, body: NewExperiment) -> Experiment:
    """Split the viewers evenly between strategies. A viewer's arm applies where a request names no strategy."""
    return engine.feature(Experiments).start(body.name, body.arms)


@route("POST", "/experiments/<name>/stop", ADMINS)
def stop_experiment(engine: Engine, name: str) -> Experiment:
    """End the split. The results stay available."""
    return engine.feature(Experiments).stop(name)


@route("GET", "/experiments", ("analyst",))
def list_experiments(engine: Engine) -> ExperimentList:
    """All experiments, newest first."""
    return ExperimentList(engine.feature(Experiments).all())


@route("GET", "/experiments/<name>", ("analyst",))
def get_experiment_results(engine: Engine, name: str) -> Outcome:
    """Each arm's mean interest and share of positive reactions, with 95% confidence intervals over viewers."""
    return outcome_of(engine, engine.feature(Experiments).get(name))
