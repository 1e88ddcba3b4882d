from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from api_client import ApiClient, about
from linkedtv.engine import Engine
from linkedtv.events.model import Event
from linkedtv.folder import DataFolder

START = datetime(2024, 5, 1, 20, tzinfo=UTC)
SHOW = {
    "id": "show",
    "chapters": [
        about(name, "Berlin", start=60 * place, end=60 * place + 60) for place, name in enumerate("abc")
    ],
    "cues": [{"start": 0, "end": 30}, {"start": 30, "end": 60}],
}


@pytest.fixture
def api(api):
    api("POST", "/items", [SHOW, about("film", "Paris")])
    api("PUT", "/viewers/v/consent", {"tracking": True})
    return api


def event(action, value=None, item="film", second=None, **fields):
    time = None if second is None else (START + timedelta(seconds=second)).isoformat()
    return {"viewer": "v", "item": item, "action": action, "value": value, "time": time, **fields}


def interests(api, **params):
    found = api("GET", "/viewers/v/interests", **params)["interests"]
    return {entry["id"] or entry["fragment"].rpartition("#")[2]: entry["interest"] for entry in found}


def looking(state, start, end):
    return [
        event("viewer_looking", state, "show", second, position=second) for second in range(start, end, 5)
    ]


@pytest.mark.parametrize(
    ("actions", "default", "paper"),
    [
        (["play"], 0.01, 0.01),
        (["pause", "stop", "next"], 0, 0),
        (["seek+", "volume-"], -0.6, -0.6),
        (["detail", "bookmark", "detail", "seek+", "seek+"], 1, 1),
        (["bookmark", "unbookmark"], 1, 0.5),
        ([("interest_changed", 2), ("interest_changed", 4)], 0.2, 0.2),
        ([("viewer_looking", 1), "detail", "thumbs_down"], -1, 1),
        (["thumbs_down", "thumbs_up"], 1, 0),
        ([("stars", 1)], -1, 0.2),
        ([("stars", 5), ("stars", 2)], -0.5, 0.4),
        (["bookmark", "reject"], -1, -1),
        (["detail", ("rate", 0)], 0, 0),
        ([("rate", -0.25)], -0.25, -0.25),
    ],
)
def test_actions_become_interest_by_the_table_in_force(api, actions, default, paper):
    api(
        "POST",
        "/events",
        [event(*([action] if isinstance(action, str) else action), second=0) for action in actions],
    )
    assert interests(api) == {"film": default}
    api.engine.interest.table = api.engine.interest.table.replace("default", "paper")
    assert interests(api) == {"film": paper}


def test_the_latest_judgement_is_by_time_not_by_arrival(api):
    api(
        "POST",
        "/events",
        [event("thumbs_up", second=10), event("thumbs_down", time="2024-05-01T22:00:05+02:00")],
    )
    assert interests(api) == {"film": 1}


def test_a_position_picks_the_chapter_and_the_pseudo_shot(api):
    api(
        "POST",
        "/events",
        [event("seek-", item="show", position=45), event("seek+", item="show", position=60)],
    )
    assert interests(api) == {"a": 0.5, "b": -0.5}
    assert interests(api, level="shots") == {"t=30,60": 0.5}


def test_attention_counts_for_each_chapter_that_it_spans_by_its_share(api):
    for beat in looking(1, 0, 105) + looking(0, 105, 180):
        api("POST", "/events", beat)
    assert interests(api) == {"a": 1, "b": 0.5, "c": -1}


def test_attention_ends_with_the_heartbeat_and_does_not_span_a_jump(api):
    jump = event("viewer_looking", 1, "show", 171, position=100)
    api("POST", "/events", [*looking(1, 0, 10), event("viewer_looking", 0, "show", 170, position=170)])
    assert interests(api) == {"a": 1, "c": -1}
    api("POST", "/events", [jump | {"position": 59}, event("viewer_looking", 1, "show", 172, position=88)])
    assert interests(api)["b"] == 1
    assert not any('"88"' in line and "endPosition" in line for line in observations(api))


def observations(api):
    return api.engine.store.triples(api.engine.viewers.get("v").graphs.observations)


def test_the_window_setting_relearns_stored_interests(data, monkeypatch):
    with closing(Engine(DataFolder(data))) as engine:
        api = ApiClient(engine)
        api("POST", "/items", SHOW)
        api(
            "POST",
            "/events",
            [event("bookmark", item="a"), event("seek-", item="b"), event("reject", item="c")],
            consented=True,
        )
    monkeypatch.setenv("LINKEDTV_INTEREST_WINDOW", "true")
    with closing(Engine(DataFolder(data))) as engine:
        stored = engine.profiles.sources(engine.viewers.get("v")).interests
    assert {item[-1]: interest.value for item, interest in stored.items()} == {
        "a": 0.75,
        "b": 0.166667,
        "c": -1,
    }


def test_a_resend_is_harmless(api):
    batch = [
        event("seek+", id="1"),
        event("seek+", id="1"),
        event("volume-", second=3),
        event("volume-", second=3),
    ]
    assert api("POST", "/events", batch) == {"stored": 3, "duplicates": 1}
    assert api("POST", "/events", batch) == {"stored": 0, "duplicates": 4}
    assert interests(api) == {"film": -0.7}


@pytest.mark.parametrize(
    ("bad", "status", "cause"),
    [
        (event("like"), 400, "action: Input should be 'play'"),
        (event("play", item="nothing"), 400, "'nothing' is not a published item"),
        (event("stars", 6), 400, "from 1 to 5"),
        (event("rate"), 400, "from -1 to 1"),
        (event("play", position=-1), 400, "position"),
        (event("play", time="2999-01-01"), 400, "future"),
        (event("play", postion=3), 400, "did you mean 'position'"),
        (event("play") | {"viewer": "stranger"}, 403, "has not given consent"),
    ],
)
def test_a_bad_event_is_named_and_nothing_of_its_batch_is_stored(api, bad, status, cause):
    refusal = api.send("POST", "/events", [event("play"), bad])
    assert (refusal.status_code, refusal.json["index"]) == (status, 1)
    assert cause in refusal.json["error"]
    assert observations(api) == []


def test_a_refused_import_creates_no_viewer(api):
    batch = [event("play") | {"viewer": "new"}, event("play", item="nothing")]
    assert api.send("POST", "/events", batch, consented=True).status_code == 400
    assert api("GET", "/viewers") == {"viewers": ["v"]}


def test_text_that_a_client_chose_stays_out_of_the_graph(api):
    api("POST", "/events", event("play", id="order-4711", context={"room": "Attic", "company": "alone"}))
    stored = "\n".join(observations(api))
    assert "context/company/alone" in stored
    assert not any(word in stored for word in ("order-4711", "attic", "room"))


def test_concurrent_events_and_reads_lose_nothing(api):
    engine, viewer = api.engine, api.engine.viewers.get("v")

    def act(number):
        engine.recorder.record([Event(**event("play", id=str(number)))])
        (engine.profiles.settle if number % 3 else lambda: engine.profiles.get(viewer))()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(act, range(60)))
    engine.profiles.settle()
    engine.profiles.forget(viewer.iri)
    assert [interest.value for interest in engine.profiles.sources(viewer).interests.values()] == [0.6]
