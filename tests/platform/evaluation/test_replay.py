import json
import re

import pytest

from api_client import about
from running import run_linkedtv


def rate(api, histories):
    """Each viewer rates one item a day, from their first day on."""
    events = [
        {"viewer": viewer, "item": item, "action": "rate", "value": value, "time": f"2024-01-{day:02}T12:00Z"}
        for viewer, (first, ratings) in histories.items()
        for day, (item, value) in enumerate(ratings.items(), first)
    ]
    api("POST", "/events", events, consented=True)


def measures(api, **params):
    return {each["strategy"]: each["measures"] for each in api("GET", "/evaluation", **params)["strategies"]}


def test_baselines_match_a_case_worked_out_in_full(api):
    api("POST", "/items", [about(name, f"Thing_{name}") for name in "abcdef"])
    ann, bob = (
        {"a": 1, "b": 1, "c": -1, "d": 1, "e": 0, "f": -1},
        {"d": 1, "e": -1, "f": -1, "a": 1, "b": 0, "c": -1},
    )
    rate(api, {"ann": (1, ann), "bob": (1, bob)})
    found = measures(api, held_out=0.5, top=1)
    # Ann's commonest earlier value is 1, which is off by 0, 1 and 2; Bob's is -1, off by 2, 1 and 0.
    expected = {"mae": 1, "windowed_mae": 2.8 / 3, "mse": 5 / 3, "rmse": (5 / 3) ** 0.5}
    assert found["most frequent"] == pytest.approx(expected, abs=1e-5)
    # Only a, b and d were liked earlier. Ann is offered d first and Bob a, which both like.
    assert found["popular"]["mae"] == pytest.approx((1 / 3 + 2 / 3) / 2)
    assert [found["popular"][name] for name in ("ndcg", "recall", "serendipity")] == [1, 1, 0]
    assert found["popular"]["coverage"] == pytest.approx(2 / 6, abs=1e-5)


def test_strategies_find_a_taste_that_popularity_cannot(api):
    tastes = ["Association_football", "Jazz", "Berlin", "Volcano"]
    api("POST", "/items", [about(f"{taste}{number}", taste) for taste in tastes for number in range(6)])
    rate(api, {taste: (1, {f"{taste}{number}": 1 for number in range(6)}) for taste in tastes})
    found = measures(api, top=2)
    assert found["default"]["ndcg"] == found["lifr"]["ndcg"] == found["default"]["serendipity"] == 1
    assert found["popular"]["ndcg"] == 0
    assert found["default"]["diversity"] == pytest.approx(0, abs=1e-6)


def test_nothing_is_learned_from_the_later_part_and_nothing_is_stored(api, engine):
    api("POST", "/items", [about(name, f"Thing_{name}") for name in ("a", "b", "c", "d", "e", "secret")])
    viewers = [f"viewer{number}" for number in range(8)]
    rate(api, dict.fromkeys(viewers, (1, {"a": 1, "secret": 1})))
    for viewer in viewers:
        api("PUT", f"/viewers/{viewer}/preferences", {"concept": "dbr:Thing_secret", "weight": 1})
    api("POST", "/train")
    engine.profiles.settle()
    writes, snapshot = engine.store.write_count, engine.snapshots.current
    found = measures(api, held_out=0.5, top=1)
    assert [found[name]["recall"] for name in ("default", "lifr", "popular")] == [0, 0, 0]
    engine.profiles.settle()
    assert (engine.store.write_count, engine.snapshots.current) == (writes, snapshot)


def test_lists_hold_only_what_was_on_offer_at_the_time(api):
    gone, unborn = {"expires": "2023-01-01T00:00Z"}, {"published": "2024-06-01T00:00Z"}
    later = about("later", "Jazz", expires="2024-02-01T00:00Z")
    api(
        "POST",
        "/items",
        [about("a", "Jazz"), about("b", "Jazz", **gone), about("c", "Jazz", **unborn), later],
    )
    rate(api, {f"viewer{number}": (1, {"a": 1, "later": 1}) for number in range(5)})
    assert measures(api, top=1)["random"]["recall"] == 1


def test_the_global_split_cuts_everyone_at_one_moment(api):
    api("POST", "/items", [about(f"item{number}", "Jazz") for number in range(10)])
    ratings = {f"item{number}": 1 for number in range(10)}
    rate(api, {"early": (1, ratings), "late": (9, ratings), "gone": (1, ratings)})
    api("PUT", "/viewers/gone/consent", {"tracking": False})
    found = api("GET", "/evaluation", split="global", held_out=0.3)
    assert (found["viewers"], found["earlier_interests"], found["later_interests"]) == (1, 14, 6)


def test_too_little_history_gets_a_message(api):
    for split in ("viewer", "global"):
        assert "too little history" in api.send("GET", "/evaluation", split=split).json["error"]
    assert api.send("GET", "/evaluation", token=api.token("editor")).status_code == 403


def test_the_command_writes_a_page_that_needs_no_other_file(sample_data, tmp_path):
    done = run_linkedtv(sample_data, "evaluate", "--format", "json", "--report", tmp_path / "report.html")
    default, page = json.loads(done.stdout)["strategies"][0], (tmp_path / "report.html").read_text()
    assert f"<td>{default['measures']['mae']:.3f}</td>" in page
    assert re.findall(r'(?:src|href)="([^,]*)', page) == ["data:image/svg+xml;base64"] * 3
