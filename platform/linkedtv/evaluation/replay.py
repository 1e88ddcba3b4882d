"""Replay the stored history: learn from its earlier part, and see how well the later part is predicted."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy.sparse import csr_array, diags_array

from linkedtv.engine import Engine
from linkedtv.errors import InputError
from linkedtv.evaluation import metrics
from linkedtv.evaluation.results import Evaluation, StrategyResult
from linkedtv.evaluation.splitting import Split, Trial, trials_of
from linkedtv.evaluation.strategies import MOST_FREQUENT, POPULAR, STRATEGIES, predictions
from linkedtv.operation.progress import job, tracked
from linkedtv.profiles.learning import history_of, learn
from linkedtv.profiles.profile import Profile
from linkedtv.recommend.audience_fitting import fit_audience
from linkedtv.recommend.ranking import offered_rows
from linkedtv.recommend.scoring import best_rows
from linkedtv.records import Record
from linkedtv.snapshots.audience_graph import rounded
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Floats, History
from linkedtv.snapshots.snapshot import Snapshot

LIKED_FROM = 0.5
MIN_LATER_INTERESTS = 5


class Plan(Record):
    split: Split = Field("viewer", description="Cut each viewer's history, or all of them at one moment")
    held_out: float = Field(0.2, ge=0.01, le=0.9, description="The share of the history to predict")
    top: int = Field(10, ge=1, le=1000, description="The length of a list")
    viewers: int = Field(2000, ge=1, description="Test a sample of at most so many; all are learned from")


@dataclass
class _Tally:
    """One strategy's values, viewer by viewer."""

    values: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    listed: set[int] = field(default_factory=set)

    def note(self, **values: float) -> None:
        for name, value in values.items():
            self.values[name].append(value)

    def result(self, strategy: str, offered: int) -> StrategyResult:
        means = {name: np.mean(values) for name, values in self.values.items()}
        means["rmse"] = np.sqrt(means["mse"])
        if self.listed:
            means["coverage"] = np.float64(metrics.coverage(self.listed, offered))
        return StrategyResult(
            strategy,
            {name: round(float(mean), 6) for name, mean in means.items()},
            {name: _margin(values) for name, values in self.values.items() if len(values) > 1},
            np.quantile(self.values["mae"], np.linspace(0, 1, 11)).round(6).tolist(),
        )


def evaluate(engine: Engine, plan: Plan) -> Evaluation:
    """Stores nothing. It takes turns with `train`, which needs as much memory."""
    with engine.training:
        index = engine.snapshots.current.index
        trials = trials_of(engine, index, plan.split, plan.held_out)
        tested = _sample(trials, plan)
        histories = [history_of(trial.earlier, index) for trial in trials if trial.earlier]
        with job("Fitting the audience model"):
            replay = _Replay(index, histories, plan.top)
        for trial in tracked("Testing viewers", tested):
            replay.test(trial)
    return Evaluation(
        plan.split,
        plan.top,
        len(tested),
        len(replay.tallies[POPULAR].values.get("ndcg", ())),
        sum(len(history.items) for history in histories),
        sum(len(trial.later) for trial in tested),
        [tally.result(name, int(replay.ever_offered.sum())) for name, tally in replay.tallies.items()],
    )


def _sample(trials: list[Trial], plan: Plan) -> list[Trial]:
    testable = [trial for trial in trials if trial.earlier and trial.later]
    if (later := sum(len(trial.later) for trial in testable)) < MIN_LATER_INTERESTS:
        raise InputError(
            f"there is too little history to evaluate: it takes {MIN_LATER_INTERESTS} later interests of viewers "
            f"who also have earlier ones (got {later}); import more events, or hold out a larger share"
        )
    return [testable[place] for place in np.random.default_rng(0).permutation(len(testable))[: plan.viewers]]


class _Replay:
    def __init__(self, index: Index, histories: list[History], top: int) -> None:
        catalogue = index.catalogue
        self._snapshot = Snapshot(index, rounded(fit_audience(histories, catalogue)))
        self._top = top
        self._random = np.random.default_rng(0)
        liked = np.concatenate([history.items[history.interest >= LIKED_FROM] for history in histories])
        likes = np.bincount(liked, minlength=len(index.items))
        self._popularity = likes / likes.max(initial=1)
        # Unweighted, the concepts that nearly all items have would make any two look alike.
        rarity = np.log((catalogue.item_count + 1) / np.maximum(catalogue.items_per_concept, 1))
        self._vectors = csr_array(index.degrees @ diags_array(rarity))
        self.tallies = {name: _Tally() for name in STRATEGIES}
        self.ever_offered = np.zeros(len(index.items), dtype=bool)

    def test(self, trial: Trial) -> None:
        later = history_of(trial.later, self._snapshot.index)
        profile = learn(trial.earlier, trial.stated, self._snapshot, trial.sensitive)
        scores = predictions(profile, later.seconds[0], self._popularity, self._random)
        for name, own in scores.items():
            pair = later.interest, own[later.items]
            self.tallies[name].note(
                mae=metrics.mae(*pair), windowed_mae=metrics.windowed_mae(*pair), mse=metrics.mse(*pair)
            )
        offered = _offered(profile, later)
        if liked := set(later.items[(later.interest >= LIKED_FROM) & offered[later.items]].tolist()):
            self._test_lists(scores, offered, liked)

    def _test_lists(self, scores: dict[str, Floats], offered: NDArray[np.bool_], liked: set[int]) -> None:
        self.ever_offered |= offered
        lists = {
            name: best_rows(np.where(offered, own, -np.inf), self._top).tolist()
            for name, own in scores.items()
            if name != MOST_FREQUENT
        }
        for name, listed in lists.items():
            tally = self.tallies[name]
            tally.listed.update(listed)
            tally.note(
                ndcg=metrics.ndcg(listed, liked, self._top),
                recall=metrics.recall(listed, liked),
                serendipity=metrics.serendipity(listed, liked, lists[POPULAR], self._top),
            )
            if len(listed) > 1:
                tally.note(diversity=metrics.diversity(self._vectors[listed]))


def _offered(profile: Profile, later: History) -> NDArray[np.bool_]:
    """What could have been listed at some time during the later part."""
    index = profile.snapshot.index
    not_out_yet = np.isfinite(index.published) & (index.published > later.seconds[-1])
    return offered_rows(index, [profile], later.seconds[0], np.flatnonzero(~not_out_yet))


def _margin(values: list[float]) -> float:
    from scipy.special import stdtrit

    return round(float(stdtrit(len(values) - 1, 0.975) * np.std(values, ddof=1) / np.sqrt(len(values))), 6)
