from contextlib import closing

import pytest
import rdflib

from api_client import DBR, LUMO, ApiClient, about
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from linkedtv.graph.vocabulary import PUBLIC_GRAPHS

STORIES = [
    about("merkel", "Angela_Merkel"),
    about("obama", "Barack_Obama"),
    about("bayern", "FC_Bayern_Munich"),
    about("arsenal", "Arsenal_F.C."),
    about("storm", "Tropical_cyclone"),
    about("wolves", "Wolf"),
    about("flu", "Influenza"),
]


@pytest.fixture
def api(api):
    api("POST", "/items", STORIES)
    api.react("v", "merkel", time="2024-01-01T00:00:00Z")
    return api


def edit(api, concept, **fields):
    return api("PUT", "/viewers/v/preferences", {"concept": concept, **fields})


def test_liking_one_politician_raises_another_and_no_animal(api):
    scores = api.scores("v")
    assert next(iter(scores)) == "obama"
    assert scores["obama"] > scores["wolves"] == 0
    assert "merkel" not in scores
    assert not any("nimal" in concept for concept in api.weights("v"))


def test_an_entity_is_told_from_the_topic_of_the_same_name(api):
    api("POST", "/items", about("match", "Association_football"))
    api.react("w", "match")
    labels = [entry["label"] for entry in api("GET", "/viewers/w/profile")["preferences"]]
    assert sorted(label for label in labels if label.startswith("Football")) == [
        "Football",
        "Football (mentioned)",
    ]


@pytest.mark.parametrize(("typed", "labels"), [("", []), ("Berlin", ["Berlin"])])
def test_autocomplete_follows_a_link_as_it_is_typed(api, typed, labels):
    found = api("GET", "/concepts", q=f"https://en.wikipedia.org/wiki/{typed}")["concepts"]
    assert [suggestion["label"] for suggestion in found] == labels


def test_a_preference_carries_its_evidence(api):
    api.react("v", "obama", "rate", value=0.5, time="2024-02-01T00:00:00Z")
    politics = next(
        entry for entry in api("GET", "/viewers/v/profile")["preferences"] if entry["label"] == "Politics"
    )
    assert politics["evidence"] == {"sum": 1.2, "frequency": 2, "last": "2024-02-01T00:00:00Z"}
    assert [item["id"] for item in api("GET", "/viewers/v/evidence", concept="Politics")["items"]] == [
        "obama",
        "merkel",
    ]


def test_old_evidence_fades_against_new_but_not_against_the_clock(api):
    alone = api.weights("v")[DBR + "Angela_Merkel"]
    api.react("w", "merkel")
    assert api.weights("w")[DBR + "Angela_Merkel"] == alone
    api.react("v", "storm")
    api.react("w", "storm", time="2024-01-01T00:00:00Z")
    assert api.weights("v")[DBR + "Angela_Merkel"] < api.weights("w")[DBR + "Angela_Merkel"]


def test_a_stated_weight_moves_the_list_until_it_is_taken_back(api):
    before = api.scores("v")
    edit(api, "Football", weight=1)
    assert set(list(api.scores("v"))[:2]) == {"bayern", "arsenal"}
    edit(api, "lumo:Politics", weight=-1)
    assert list(api.scores("v"))[-1] == "obama"
    api(
        "PUT",
        "/viewers/v/preferences",
        [{"concept": name, "state": "learned"} for name in ("Football", "Politics")],
    )
    assert api.scores("v") == before


def test_a_block_vetoes_everything_under_it_also_what_comes_later(api):
    edit(api, LUMO + "Sports", state="blocked")
    edit(api, DBR + "FC_Bayern_Munich", weight=1)
    api("POST", "/items", about("tennis", "Roger_Federer"))
    assert set(api.scores("v")) == {"obama", "storm", "wolves", "flu"}


def test_a_removed_preference_comes_back_only_from_new_events(api):
    assert [entry["label"] for entry in edit(api, "Politics", state="removed")["removed"]] == ["Politics"]
    api.react("v", "obama", time="2024-01-02T00:00:00Z")
    api.react("v", "bayern")
    api("POST", "/train")
    assert LUMO + "Politics" not in api.weights("v")
    api.react("v", "obama", "thumbs_down")
    assert api.weights("v")[LUMO + "Politics"] < 0


def test_a_concept_that_a_viewer_adds_leaves_no_public_trace(api):
    profile = edit(api, DBR + "Knitting_clubs_of_Oslo", weight=0.5)
    assert "Knitting clubs of Oslo" in [entry["label"] for entry in profile["preferences"]]
    assert not any(
        "Knitting_clubs" in line for graph in PUBLIC_GRAPHS for line in api.engine.store.triples(graph)
    )


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"concept": "Politics", "weight": 2}, "weight"),
        ({"concept": "Politics"}, "give a weight"),
        ({"concept": "Zzyzx quux", "weight": 1}, "no concept is called"),
        ({"concept": "lumo:Agent", "weight": 1}, "too general"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(api, body, cause):
    assert cause in api.send("PUT", "/viewers/v/preferences", body).json["error"]


def test_profiles_follow_a_corrected_or_removed_item(api):
    api("POST", "/items", about("merkel", "Real_Madrid_CF"))
    assert LUMO + "Politics" not in api.weights("v")
    assert api.weights("v")[LUMO + "Soccer"] > 0
    api("DELETE", "/items/merkel")
    assert api.weights("v") == {}


def test_events_follow_a_moved_chapter_boundary(api):
    def show(boundary):
        return {
            "id": "show",
            "chapters": [about("first", "Wheat", start=0), about("second", "Opera", start=boundary)],
        }

    api("POST", "/items", show(60))
    api.react("w", "show", position=50)
    assert DBR + "Wheat" in api.weights("w")
    api("POST", "/items", show(40))
    assert api.weights("w").keys() & {DBR + "Wheat", DBR + "Opera"} == {DBR + "Opera"}


def test_new_items_rank_at_once_and_expired_ones_drop_out(api):
    api(
        "POST", "/items", [about("new", "Angela_Merkel"), about("old", "Angela_Merkel", expires="2020-01-01")]
    )
    assert next(iter(api.scores("v"))) == "new"
    assert "old" not in api.scores("v")


def test_a_rule_is_learned_explained_and_can_be_discarded(api):
    kinds = [
        ("Berlin", "Association_football"),
        ("Berlin", "Opera"),
        ("Tokyo", "Association_football"),
        ("Tokyo", "Opera"),
    ]
    api("POST", "/items", [about(f"s{number}", *kinds[number % 4]) for number in range(84)])
    events = [
        {"viewer": "r", "item": f"s{number}", "action": "rate", "value": -0.5 if number % 4 else 1}
        for number in range(80)
    ]
    api("POST", "/events", events, consented=True)
    rule = next(rule for rule in api("GET", "/viewers/r/profile")["rules"] if rule["weight"] > 0)
    best = api("GET", "/viewers/r/recommendations", reasons=100)["items"][0]
    assert (best["id"], rule["id"] in [reason["rule"] for reason in best["reasons"]]) == ("s80", True)
    api("PUT", f"/viewers/r/rules/{rule['id']}", {"discarded": True})
    assert rule["id"] not in [rule["id"] for rule in api("GET", "/viewers/r/profile")["rules"]]
    assert api.scores("r")["s80"] < best["score"]


def test_exports_hold_the_preferences(api):
    edit(api, "Football", weight=0.5)
    graph = rdflib.Graph().parse(data=api("GET", "/viewers/v/profile", format="turtle"))
    topics = set(map(str, graph.objects(predicate=rdflib.URIRef("http://purl.org/ontology/wi/core#topic"))))
    assert topics == set(api.weights("v"))
    assert "(WEIGHT Soccer 0.5" in api("GET", "/viewers/v/profile", format="krss")


def test_the_next_start_stores_a_profile_that_a_crash_left_unwritten(data, monkeypatch):
    with closing(Engine(DataFolder(data))) as engine:
        monkeypatch.setattr(engine.profiles, "settle_one", lambda viewer: None)
        ApiClient(engine)("POST", "/items", STORIES)
        ApiClient(engine).react("v", "merkel")
    with closing(Engine(DataFolder(data))) as engine:
        engine.profiles.settle()
        assert any(
            "Politics" in line for line in engine.store.triples(engine.viewers.get("v").graphs.profile)
        )
