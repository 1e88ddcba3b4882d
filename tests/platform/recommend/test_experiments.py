from collections import defaultdict
from dataclasses import astuple

import pytest
from scipy import stats

from linkedtv.recommend.experiments import Experiments
from linkedtv.recommend.outcomes import estimate
from small_newsroom import like, publish

SPLIT = {"name": "spring trial", "arms": ["default", "popular"]}
RESULTS = "/experiments/spring trial"


def arms_of(api, viewers):
    arms = defaultdict(list)
    for entry in api("POST", "/recommendations", {"viewers": viewers, "top": 1})["lists"]:
        arms[entry["strategy"]].append(entry["viewer"])
    return arms


@pytest.fixture
def viewers(api):
    """So many that each arm gets six, but for one chance in billions."""
    names = [f"v{number}" for number in range(64)]
    publish(api, each=3).engine.viewers.set_consent(names, {"tracking": True}, "admin")
    return names


def test_the_arm_applies_while_the_experiment_runs_unless_a_strategy_is_named(api, viewers):
    api("POST", "/experiments", SPLIT)
    arms = arms_of(api, viewers)
    assert arms == arms_of(api, viewers)
    viewer = arms["popular"][0]
    like(api, viewer, "space", (0,))
    assert (
        api.scores(viewer) == api.scores(viewer, strategy="popular") != api.scores(viewer, strategy="default")
    )
    assert Experiments(api.engine).arm_of(api.engine.viewers.get(viewer)) == "popular"
    assert api.send("POST", "/experiments", SPLIT | {"name": "second"}).status_code == 409
    api("POST", f"{RESULTS}/stop")
    assert arms_of(api, viewers) == {"default": viewers}
    assert api.send("POST", "/experiments", SPLIT).status_code == 409
    api("POST", "/experiments", SPLIT | {"name": "second"})
    api("POST", f"{RESULTS}/stop")
    again = arms_of(api, viewers)
    assert again["popular"]
    assert again != arms


def test_results_count_each_viewer_once_within_the_period_and_hide_small_arms(api, viewers):
    api("POST", "/experiments", SPLIT)
    arms = arms_of(api, viewers)
    for viewer, value in zip(arms["default"], (0.2, 0.4, 0.6, 0.8, 1), strict=False):
        like(api, viewer, "space", range(3 if value == 1 else 1), "rate", value=value)
        like(api, viewer, "politics", (0,), "rate", value=-1, time="2020-01-01T00:00:00Z")
    for viewer in arms["popular"][:4]:
        like(api, viewer, "space", (0,), "rate", value=-0.5)
    first, second = api("GET", RESULTS, token=api.token("analyst"))["arms"]
    assert (first["viewers"], first["measures"]["mean_interest"]["value"]) == (5, pytest.approx(0.6))
    assert second == {"strategy": "popular", "viewers": None, "measures": None, "difference": None}
    like(api, arms["popular"][4], "space", (0,), "rate", value=0.5)
    api("POST", f"{RESULTS}/stop")
    like(api, arms["popular"][5], "space", (0,))
    second = api("GET", RESULTS)["arms"][1]
    assert second["viewers"] == 5
    assert second["difference"]["mean_interest"]["value"] == pytest.approx(-0.9)
    assert second["difference"]["positive_share"]["value"] == pytest.approx(-0.8)
    assert second["difference"]["mean_interest"]["high"] < 0


def test_intervals_equal_those_of_scipy():
    sample, baseline = [0.1, 0.5, 0.4, 0.9, -0.2], [0.0, 0.1, 0.15, 0.05, 0.2, 0.3, -0.1]
    assert astuple(estimate(sample))[1:] == pytest.approx(stats.ttest_1samp(sample, 0).confidence_interval())
    welch = stats.ttest_ind(sample, baseline, equal_var=False).confidence_interval()
    assert astuple(estimate(sample, baseline))[1:] == pytest.approx(welch)
    assert astuple(estimate([1] * 5, [0] * 5)) == (1, 1, 1)


def test_only_admins_start_and_only_analysts_read(api):
    assert api.send("POST", "/experiments", SPLIT, api.token("analyst")).status_code == 403
    for faulty in ({"arms": ["lifr"]}, {"arms": ["lifr", "lifr"]}, {"name": "a/b"}):
        assert api.send("POST", "/experiments", SPLIT | faulty).status_code == 400
    assert api.send("GET", RESULTS).status_code == 404
    api("POST", "/experiments", SPLIT)
    for role in ("editor", "player"):
        assert api.send("GET", RESULTS, token=api.token(role)).status_code == 403
