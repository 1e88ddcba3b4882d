import json

import pytest

from api_client import DBR, LUMO, about
from linkedtv.events import gain
from running import run_linkedtv

OBJECT = {
    "entities": [{"entityURI": DBR + "Jazz", "relevance": 0}, {"entityURI": DBR + "Berlin", "relevance": 0.4}]
}
PROFILE = b"""
(IMPLIES (SOME has_interest (OR sports dbr:Berlin dbr:Jazz Nonesuch Topics rule1)) u)
(IMPLIES (AND (SOME inRule Sports) (SOME inRule dbr:Berlin)) rule1)
(IMPLIES (SOME has_interest Politics) u_dis)
(DISJOINT u u_dis) (WEIGHT sports 0.8) (WEIGHT Politics 0.3)
"""


@pytest.fixture
def ann(api):
    api("PUT", "/viewers/ann/consent", {"tracking": True})


def listen(api, action, value=None, token=None, location="", **fields):
    attributes = {"action": action, "value": value, "location": location}
    message = {"userId": "ann", "objectId": "clip", "type": "event", "attributes": attributes} | fields
    headers = {"Authorization": f"Bearer {token or api.token('player')}"}
    return api.client.post("/gain/listener", json=message, headers=headers)


def degrees(api, item="clip"):
    notes = api("GET", f"/items/{item}")["annotations"][item]
    return {note["entity"].removeprefix(DBR): note["degree"] for note in notes}


def plain(api, concept):
    found = api("GET", "/viewers/ann/plain-profile")["preferences"]
    return next(each for each in found if each["preference"] == [concept])


def test_the_plain_profile(api):
    api(
        "POST",
        "/items",
        [about("a", "Jazz"), about("b", "Jazz"), about("c", "Volcano"), about("d", "Berlin")],
    )
    api.react("ann", "a", time="2024-01-01T10:00Z", context={"company": "alone", "scope": "work"})
    api.react("ann", "b", time="2024-01-02T10:00Z", context={"company": "alone"})
    api.react("ann", "c", "thumbs_down", time="2024-01-03T10:00Z")
    api("PUT", "/viewers/ann/preferences", {"concept": "dbr:Nowhere", "weight": 0.5})
    weights = api.weights("ann")
    assert plain(api, DBR + "Jazz") == {
        "timestamp": "2024-01-02T10:00:00Z",
        "preference": [DBR + "Jazz"],
        "label": "Jazz (mentioned)",
        "weight": weights[DBR + "Jazz"],
        "frequency": 2,
        "sign": "positive",
        "context": {"company": {"alone": 2}, "scope": {"work": 1}},
    }
    disliked, stated = plain(api, DBR + "Volcano"), plain(api, DBR + "Nowhere")
    assert (disliked["sign"], disliked["weight"], disliked["context"]) == (
        "negative",
        -weights[DBR + "Volcano"],
        {},
    )
    assert stated["frequency"] == 0 and stated["timestamp"] > "2025"


def test_krss_becomes_stated_preferences_and_says_what_did_not(api, ann):
    api(
        "POST",
        "/items",
        [about("match", "Association_football"), about("city", "Berlin"), about("x", "Jazz")],
    )
    api("PUT", "/viewers/ann/preferences", {"concept": "dbr:Jazz", "state": "blocked"})
    found = api("PUT", "/viewers/ann/krss", PROFILE)
    assert found["stated"] == {LUMO + "Sports": 0.8, DBR + "Berlin": 1, LUMO + "Politics": -0.3}
    assert (found["unknown"], found["unused"]) == (["Nonesuch", "Topics"], [LUMO + "Politics"])
    assert [each["concepts"] for each in found["left_out"]] == [
        [LUMO + "Sports", DBR + "Berlin"],
        [DBR + "Jazz"],
    ]
    assert api.weights("ann") == found["stated"] | {DBR + "Jazz": -1}
    assert api.scores("ann").keys() == {"match", "city"}


def test_bad_krss_states_nothing(api, ann):
    answer = api.send("PUT", "/viewers/ann/krss", PROFILE + b"(WEIGHT", file="mine.krss")
    assert answer.status_code == 400 and "mine.krss, line 6" in answer.json["error"]
    assert api.weights("ann") == {}


def test_krss_survives_the_round_trip_between_commands(sample_data, sample_engine, sample_api, tmp_path):
    viewer = sample_engine.viewers.all()[0].id
    weights = sample_api.weights(viewer)
    sample_api("PUT", "/viewers/twin/consent", {"tracking": True})
    sample_engine.close()
    (tmp_path / "profile.krss").write_text(
        run_linkedtv(sample_data, "profile", viewer, "--format", "krss").stdout
    )
    done = run_linkedtv(sample_data, "krss", "import", "twin", tmp_path / "profile.krss", "--format", "json")
    found = json.loads(done.stdout)
    assert found["unknown"] == [] and len(found["stated"]) >= 20
    assert found["stated"] == {concept: max(-1, min(1, weights[concept])) for concept in found["stated"]}


def test_the_listener_takes_inbeat_s_sample(api, shared_data):
    api("PUT", "/viewers/uid/consent", {"tracking": True})
    message = (shared_data / "inbeat" / "gain-listener.json").read_bytes()
    assert api.client.post("/gain/listener", data=message).status_code == 401
    headers = {"Authorization": f"Bearer {api.token('player')}"}
    assert api.client.post("/gain/listener", data=message, headers=headers).status_code == 201
    assert degrees(api, "-------") == {"Museum_Island": 1}
    assert [each["interest"] for each in api("GET", "/viewers/uid/interests")["interests"]] == [0.01]


def test_an_object_is_remembered_and_changes_are_summed_then_clamped(api, ann):
    assert listen(api, "bookmark", object=OBJECT).status_code == 201
    for action, value in [("Detail", "some link"), ("detail", None), ("interest_changed", "6")]:
        assert listen(api, action, value).status_code == 201
    assert degrees(api) == {"Jazz": 1, "Berlin": 0.4}
    assert [each["interest"] for each in api("GET", "/viewers/ann/interests")["interests"]] == [1]
    listen(api, "play", object={"entities": [{"entityURI": DBR + "Opera"}]})
    listen(api, "play", object={})
    assert degrees(api) == {"Opera": 1}


def test_the_location_picks_the_chapter(api, ann):
    api("POST", "/items", {"id": "clip", "chapters": [about("one", start=0), about("two", start=60)]})
    assert listen(api, "looking", "0", location="75.5", type="context").status_code == 201
    [interest] = api("GET", "/viewers/ann/interests")["interests"]
    assert (interest["id"], interest["interest"]) == ("two", -1)


@pytest.mark.parametrize("fields", [{}, {"kind": gain.OBJECT_KIND, "title": "Edited"}, {"draft": True}])
def test_an_editor_s_item_is_never_overwritten(api, ann, fields):
    api("POST", "/items", about("clip", "Volcano", **fields))
    before = api("GET", "/items/clip")
    assert listen(api, "play", object=OBJECT).status_code == (400 if "draft" in fields else 201)
    assert api("GET", "/items/clip") == before


def test_a_viewer_s_token_sends_their_own_events_and_no_content(api, ann):
    token = api.token("viewer", "ann")
    assert listen(api, "play", token=token, object=OBJECT).status_code == 403
    listen(api, "play", object=OBJECT)
    assert (
        listen(api, "play", token=token, object={"entities": [{"entityURI": "dbr:Spam"}]}).status_code == 201
    )
    assert "Spam" not in degrees(api)
    api("PUT", "/viewers/bob/consent", {"tracking": True})
    assert listen(api, "play", token=token, userId="bob").status_code == 403
    assert listen(api, "play", token=api.token("editor")).status_code == 403


def test_a_refusal_stores_nothing(api, engine, ann):
    api("PUT", "/viewers/paused/consent", {"tracking": True, "paused": True})
    engine.profiles.settle()
    writes = engine.store.write_count
    refusals = [
        listen(api, "play", object=OBJECT, userId="stranger"),
        listen(api, "mood", "sad", object=OBJECT, userId="paused", type="context"),
        listen(api, "dance", object=OBJECT),
        listen(api, "stars", "many", object=OBJECT),
        listen(api, "mood", "sad", object={"entities": [{"entityURI": "no IRI"}]}, type="context"),
        listen(api, "mood", "x" * 101, object=OBJECT, type="context"),
    ]
    assert [answer.status_code for answer in refusals] == [403, 403, 400, 400, 400, 413]
    assert engine.store.write_count == writes
    assert engine.viewers.find("stranger") is None
    assert engine.database.rows("SELECT * FROM carried_context") == []


def test_context_carries_over_until_it_ends_and_is_erased(api, engine, ann, monkeypatch):
    api("POST", "/items", [about(name, name) for name in ("Jazz", "Volcano", "Berlin")])
    assert listen(api, "company", "Alone", type="context", objectId="").status_code == 201
    listen(api, "room", "kitchenette", type="context")
    listen(api, "bookmark", objectId="Jazz")
    listen(api, "company", "", type="context")
    listen(api, "bookmark", objectId="Volcano")
    monkeypatch.setattr(gain, "CONTEXT_SECONDS", 0)
    listen(api, "bookmark", objectId="Berlin")
    assert [plain(api, DBR + name)["context"] for name in ("Jazz", "Volcano", "Berlin")] == [
        {"company": {"alone": 1}, "room": {"kitchenette": 1}},
        {"room": {"kitchenette": 1}},
        {},
    ]
    api("DELETE", "/viewers/ann")
    assert b"kitchenette" not in engine.folder.accounts.read_bytes()
