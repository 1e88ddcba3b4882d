from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from api_client import DBR, ApiClient, about
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from linkedtv.upkeep.restore import restore
from linkedtv.upkeep.retention import Retention
from private_viewer import found_in
from small_newsroom import FOOTBALL, SPORT, like, prefer, publish, topics_of

SEARCHES = "/viewers/ann/searches"


@pytest.fixture
def ann(api):
    publish(api)("PUT", "/viewers/ann/consent", {"tracking": True})
    return api


def test_a_recorded_search_is_evidence_and_a_mere_query_is_not(ann):
    ann("GET", "/search", q="football", viewer="ann")
    assert ann.weights("ann") == {}
    assert ann("POST", SEARCHES, {"q": "football"}) == ann("POST", SEARCHES, {"q": "Football"})
    preferences = {entry["concept"]: entry for entry in ann("GET", "/viewers/ann/profile")["preferences"]}
    assert (preferences[FOOTBALL]["searches"], preferences[FOOTBALL]["weight"]) == (1, 0.15)
    assert set(topics_of(ann.scores("ann", top=5))) == {"football"}


@pytest.mark.parametrize("answer", [{"tracking": False}, {"paused": True}])
def test_nothing_is_recorded_without_consent(ann, answer):
    ann("PUT", "/viewers/ann/consent", answer)
    assert ann.send("POST", SEARCHES, {"q": "football"}).status_code == 403
    assert ann("GET", SEARCHES) == {"searches": []}


@pytest.mark.parametrize("way", ["one", "all", "reset", "retention"])
def test_words_and_what_was_learned_from_them_go(ann, data, way):
    search = ann("POST", SEARCHES, {"q": "football xylograph"})
    assert ann.weights("ann")
    assert "xylograph" in ann.send("GET", "/viewers/ann/export").text
    if way == "retention":
        ann.engine.feature(Retention).expire(datetime.now(UTC) + timedelta(days=731))
    elif way == "reset":
        ann("POST", "/viewers/ann/reset")
    else:
        ann("DELETE", SEARCHES + (f"/{search['id']}" if way == "one" else ""))
    assert ann.weights("ann") == {}
    assert found_in(data, ["xylograph"]) == []


def test_a_statement_wins_and_a_removal_bars_earlier_searches(ann):
    ann("POST", SEARCHES, {"q": "football"})
    prefer(ann, "ann", FOOTBALL, weight=-0.5)
    assert ann.weights("ann")[FOOTBALL] == -0.5
    prefer(ann, "ann", FOOTBALL, state="removed")
    assert FOOTBALL not in ann.weights("ann")
    ann("POST", SEARCHES, {"q": "Fußball"})
    assert ann.weights("ann")[FOOTBALL] == 0.15


def test_sensitive_concepts_need_their_own_consent(ann):
    ann("POST", "/items", about("faith", "Islam"))
    ann("POST", SEARCHES, {"q": "Islam"})
    assert ann.weights("ann") == {}
    ann("PUT", "/viewers/ann/consent", {"sensitive": True})
    assert ann.weights("ann")[DBR + "Islam"] > 0


def test_a_rebuild_learns_the_same(ann):
    like(ann, "ann", "space")
    ann("POST", SEARCHES, {"q": "football"})
    learned = ann.weights("ann")
    ann.engine.profiles.forget(ann.engine.viewers.get("ann").iri)
    ann.engine.rederive()
    assert ann.weights("ann") == learned


def test_a_restore_does_not_bring_a_deleted_search_back(data, tmp_path):
    with closing(Engine(DataFolder(data))) as engine:
        api = ApiClient(engine)
        api("PUT", "/viewers/ann/consent", {"tracking": True})
        kept, deleted = (api("POST", SEARCHES, {"q": words}) for words in ("opera", "football"))
        api("POST", "/backups", {"path": str(tmp_path / "backup")})
        api("DELETE", f"{SEARCHES}/{deleted['id']}")
    restore(DataFolder(data), tmp_path / "backup")
    with closing(Engine(DataFolder(data))) as engine:
        assert ApiClient(engine)("GET", SEARCHES) == {"searches": [kept]}


def test_a_learned_disinterest_goes_where_it_contradicts_a_stated_interest(ann):
    ann("POST", "/items", [about(f"tennis-{number}", "Tennis") for number in range(4)])
    like(ann, "ann", "tennis", action="thumbs_down")
    assert ann.weights("ann")[SPORT] < 0
    prefer(ann, "ann", FOOTBALL, weight=0.8)
    weights = ann.weights("ann")
    assert SPORT not in weights
    assert weights[DBR + "Tennis"] < 0
