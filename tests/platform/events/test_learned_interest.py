from contextlib import closing
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from api_client import DBR, ApiClient, about
from linkedtv.engine import Engine
from linkedtv.events.classifier import Condition, InterestRule, PseudoShot, apply_interest_rules
from linkedtv.events.deployed_rules import read_rules
from linkedtv.events.tuning import deploy_rules, stored_viewings
from linkedtv.folder import DataFolder
from linkedtv.upkeep.check import check
from running import run_linkedtv

CLUES = [("pause", None), ("seek+", None), ("interest_changed", 0), ("interest_changed", 3)]


def programme(shots, chapters=(), item_id="show"):
    """Each pseudo-shot takes ten seconds, the last two of them silent."""
    return {
        **about(item_id),
        "cues": [{"start": 10 * place, "end": 10 * place + 8, "text": "x"} for place in range(shots)],
        "chapters": [about(name, name, start=start) for name, start in chapters],
    }


def send(api, viewer, *events, item="show"):
    fields = ("action", "position", "value")
    body = [{"viewer": viewer, "item": item, **dict(zip(fields, event, strict=False))} for event in events]
    api("POST", "/events", body, consented=True)


def interests(api, viewer, **params):
    found = api("GET", f"/viewers/{viewer}/interests", **params)["interests"]
    return {each["id"] or each["fragment"].rpartition("=")[2]: each["interest"] for each in found}


def teach(api):
    """Against the table, this viewer skips forward in what they like, and turns up what they dislike."""
    api("POST", "/items", [programme(90), about("jazz", "Jazz"), about("lava", "Volcano")])
    habits = [("seek+", 1), ("volume+", -1), ("play", 0), ("seek+", 1), ("play", 0)]
    events = [(*habit, 10 * place) for place, habit in enumerate(Random(0).choices(habits, k=90))]
    send(
        api,
        "teacher",
        *[each for action, label, at in events for each in [(action, at), ("rate", at, label)]],
    )
    send(api, "ann", ("seek+",), item="jazz")


def test_observations_become_pseudo_shots(api, engine):
    api("POST", "/items", programme(25, [("Jazz", 0), ("Opera", 220)]))
    send(api, "ann", *[("stars", 10 * place, 3) for place in range(20)])
    send(api, "ann", ("pause", 9), ("thumbs_up", 1), ("stars", 2, 2), ("viewer_looking", 15, 1))
    send(api, "ann", ("viewer_looking", 30, 2), ("seek+", 221, 10), ("bookmark",))
    send(api, "ann", ("thumbs_up",), item="Opera")
    [viewing] = stored_viewings(engine)
    looking = frozenset({("viewer_looking", 1)})
    assert viewing.shots[:4] == [
        PseudoShot(frozenset({("pause", None)}), -1),
        PseudoShot(looking, 0),
        PseudoShot(looking, 0),
        PseudoShot(frozenset({("viewer_looking", 2)}), 0),
    ]
    assert viewing.shots[22:24] == [PseudoShot(frozenset({("seek+", None)}), 1), PseudoShot(frozenset())]


def test_chapters_stand_in_for_pseudo_shots(api, engine):
    api("POST", "/items", programme(0, [(f"Part{place}", 10 * place) for place in range(20)]))
    send(api, "ann", *[("thumbs_up", 10 * place) for place in range(20)])
    send(api, "ann", ("detail",), ("reject",), item="Part1")
    [viewing] = stored_viewings(engine)
    assert viewing.shots[:2] == [PseudoShot(frozenset(), 1), PseudoShot(frozenset({("detail", None)}), -1)]


def test_deployed_rules_replace_the_clues_and_survive_a_restart(data):
    with closing(Engine(DataFolder(data))) as engine:
        teach(api := ApiClient(engine))
        mae = api("GET", "/interest-rules/evaluation")["mae"]
        assert mae["brCBA"] < 0.1 < mae["most frequent"] < mae["table"]
        learned = api("GET", "/interest-rules/learned")
        assert api.weights("ann")[DBR + "Jazz"] < 0
        assert api("POST", "/interest-rules") == learned == api("GET", "/interest-rules")
        assert api.weights("ann")[DBR + "Jazz"] > 0
        send(api, "ann", ("thumbs_down",), ("seek+",), item="lava")
    sentence = "If the viewer skips forward in this pseudo-shot, the viewer is interested."
    assert sentence in run_linkedtv(data, "interest", "show").stdout
    with closing(Engine(DataFolder(data))) as engine:
        api = ApiClient(engine)
        assert interests(api, "ann") == {"jazz": 1, "lava": -1}
        engine.profiles.settle()
        assert check(engine).defects == []
        api("DELETE", "/interest-rules")
        assert interests(api, "ann") == {"jazz": -0.5, "lava": -1}
        assert api.weights("ann")[DBR + "Jazz"] < 0
        assert api("GET", "/interest-rules") == {"rules": []}


def test_a_chapter_has_the_mean_of_its_pseudo_shots_with_clues(api, engine):
    api("POST", "/items", programme(8, [("Jazz", 0), ("Opera", 50)]))
    rules = [InterestRule((Condition(1, "seek-", None),), 1, 9, 1), InterestRule((), -1, 9, 1)]
    deploy_rules(engine, rules)
    send(api, "ann", ("play", 0), ("pause", 10), ("pause", 20), ("pause", 45))
    send(api, "ann", ("seek-", 55), item="Opera")
    assert interests(api, "ann") == {"Jazz": (-1 - 1 - 1 + 1) / 4, "Opera": -1}
    assert interests(api, "ann", item="Jazz") == interests(api, "ann")


def test_the_query_matches_rules_as_the_classifier_does(api, engine):
    api("POST", "/items", programme(5))
    conditions = st.builds(
        lambda offset, clue: Condition(offset, *clue), st.integers(-1, 1), st.sampled_from(CLUES)
    )
    bodies = st.lists(conditions, min_size=1, max_size=3, unique=True).map(tuple)
    rules = st.lists(
        st.builds(InterestRule, bodies, st.sampled_from([-1, 1]), st.just(5), st.just(1)), min_size=1
    )
    histories = []
    for number in range(3):
        clues = [{CLUES[(place * number + step) % 4] for step in range(place % 3 + 1)} for place in range(5)]
        send(
            api,
            f"v{number}",
            *[(name, 10 * at, value) for at, own in enumerate(clues) for name, value in own],
        )
        histories.append([PseudoShot(frozenset(own)) for own in clues])

    @settings(max_examples=15)
    @given(rules)
    def agree(chosen):
        chosen = [*chosen, InterestRule((), 0, 5, 1)]
        deploy_rules(engine, chosen)
        assert read_rules(engine.store) == chosen
        for number, shots in enumerate(histories):
            found = interests(api, f"v{number}", level="shots")
            assert [found[span] for span in sorted(found)] == apply_interest_rules(chosen, shots)

    agree()


def test_useless_history_deploys_nothing(api):
    assert "too little history" in api.send("POST", "/interest-rules").json["error"]
    api("POST", "/items", programme(30))
    send(api, "ann", *[(action, 10 * place) for place in range(30) for action in ("play", "thumbs_up")])
    assert "the same interest" in api.send("POST", "/interest-rules").json["error"]
    assert not api("GET", "/interest-table")["rules_deployed"]


def test_only_an_admin_changes_how_interest_is_derived(api):
    token = api.token("analyst")
    table = api("GET", "/interest-table", token=token)
    changes = [("PUT", "/interest-table"), ("POST", "/interest-rules"), ("DELETE", "/interest-rules")]
    assert {api.send(*change, table, token=token).status_code for change in changes} == {403}


def test_an_edited_table_changes_profiles(api):
    api("POST", "/items", about("jazz", "Jazz"))
    send(api, "ann", ("bookmark",), ("pause",), item="jazz")
    assert api.weights("ann")[DBR + "Jazz"] > 0
    table = api("GET", "/interest-table")
    kept = [entry for entry in table["entries"] if entry["action"] != "bookmark"]
    for change in (-0.25, -0.75):
        api("PUT", "/interest-table", {"entries": [*kept, {"action": "pause", "change": change}]})
        assert interests(api, "ann") == {"jazz": change}
    assert api.weights("ann")[DBR + "Jazz"] < 0
    assert api("PUT", "/interest-table", table) == table


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"action": "stars", "change": 1}, "already covers 'stars'"),
        ({"action": "stars", "value": 6, "change": 1}, "from 1 to 5"),
        ({"action": "pause"}, "needs a change"),
        ({"action": "pause", "change": 2}, "less than or equal to 1"),
    ],
)
def test_a_bad_entry_changes_nothing(api, entry, cause):
    table = api("GET", "/interest-table")
    assert cause in api.send("PUT", "/interest-table", {"entries": [*table["entries"], entry]}).json["error"]
    assert api("GET", "/interest-table") == table


def test_the_window_is_the_same_for_one_item_and_for_all(api, engine):
    engine.interest.window = True
    api("POST", "/items", programme(0, [("Jazz", 0), ("Opera", 10), ("Blues", 20)]))
    send(api, "ann", ("bookmark",), item="Opera")
    assert interests(api, "ann") == interests(api, "ann", item="show") == {"Opera": 0.333333}
