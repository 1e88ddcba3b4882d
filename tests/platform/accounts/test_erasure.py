import shutil
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from api_client import ApiClient, about
from linkedtv.endpoint.checkpoints import Checkpoints
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from linkedtv.graph.vocabulary import GRAPH
from private_viewer import (
    EVENT_IDS,
    NAME,
    PASSWORD,
    PATH,
    VIEWER,
    WORDS,
    events,
    eventually,
    found_in,
    populate,
)


def mentions(engine, viewer_iri):
    return [quad for quad in engine.store.oxigraph if viewer_iri in str(quad)]


def test_nothing_of_an_erased_viewer_is_left(api):
    token, engine = populate(api), api.engine
    viewer = engine.viewers.get(VIEWER)
    api("POST", f"{PATH}/groups", {"name": NAME})
    api("POST", "/sign-in", {"name": NAME, "password": PASSWORD})
    api("POST", "/profiles/settle")
    assert found_in(engine.folder.path, WORDS) == [word for word in WORDS if word not in EVENT_IDS]
    assert mentions(engine, viewer.iri)

    api("DELETE", PATH, token=token)

    assert found_in(engine.folder.path, WORDS) == []
    assert found_in(engine.folder.accounts.parent / "cache", [viewer.key]) == []
    assert viewer.key.encode() not in engine.folder.accounts.read_bytes()
    assert mentions(engine, viewer.iri) == []
    assert not [graph for graph in engine.store.oxigraph.named_graphs() if viewer.iri in graph.value]
    assert api.send("GET", f"{PATH}/profile").status_code == 404
    assert api.send("GET", f"{PATH}/profile", token=token).status_code == 401
    assert api.send("POST", "/sign-in", {"name": NAME, "password": PASSWORD}).status_code == 401
    assert api("GET", "/viewers/other/events")["total"] == 1


def test_erasure_discards_the_checkpoints_that_queries_read(api):
    populate(api)
    with api.engine.feature(Checkpoints).reading() as checkpoint:
        assert checkpoint.path.exists()
    api("DELETE", PATH)
    assert not checkpoint.path.exists()


def test_neither_late_events_nor_an_import_bring_the_viewer_back(api):
    populate(api)
    api("DELETE", PATH)
    for consented in (False, True):
        assert api.send("POST", "/events", events(), consented=consented).status_code == 403
    assert api("GET", "/viewers")["viewers"] == ["other"]
    assert found_in(api.engine.folder.path, WORDS) == []


def test_who_consents_anew_starts_without_their_old_events(api):
    old_token = populate(api)
    ahead = (datetime.now(UTC) + timedelta(hours=2)).isoformat()
    by_a_fast_clock = {"viewer": VIEWER, "item": "opera", "action": "play", "time": ahead}
    api("POST", "/events", by_a_fast_clock)
    api("DELETE", f"{PATH}/events/{api('GET', f'{PATH}/events')['events'][1]['id']}")
    api("DELETE", PATH)
    api("PUT", f"{PATH}/consent", {"tracking": True})
    assert api("POST", "/events", [*events(), by_a_fast_clock], consented=True)["stored"] == 0
    assert api.weights(VIEWER) == {}
    assert api.send("GET", f"{PATH}/profile", token=old_token).status_code == 401
    assert api.react(VIEWER, "opera", id="a new one")["stored"] == 1


def train_on_five(api):
    """The model uses nothing that fewer than five viewers saw, so it is empty once one of them has gone."""
    api("POST", "/items", [about("a", "Opera"), about("b", "Berlin")])
    for number in range(5):
        api.react(f"v{number}", "a")
    api("POST", "/train")
    assert api.engine.store.triples(GRAPH.audience)


def delete_the_event(api):
    api("DELETE", f"/viewers/v0/events/{api('GET', '/viewers/v0/events')['events'][0]['id']}")


@pytest.mark.parametrize(
    "leave",
    [
        lambda api: api("DELETE", "/viewers/v0"),
        lambda api: api("POST", "/viewers/v0/reset"),
        lambda api: api("PUT", "/viewers/v0/consent", {"tracking": False}),
        delete_the_event,
    ],
    ids=["erase", "reset", "withdraw", "delete"],
)
def test_a_viewers_share_leaves_the_audience_model_by_itself(api, leave):
    train_on_five(api)
    leave(api)
    eventually(lambda: not api.engine.snapshots.current.audience.prior.any())
    assert api.engine.store.triples(GRAPH.audience) == []


def test_many_erasures_cost_one_refit_and_none_where_nothing_was_trained(api, monkeypatch):
    populate(api)
    api("DELETE", PATH)
    api("POST", "/audience/settle")
    assert api.engine.snapshots.current.training == ""
    train_on_five(api)
    replace, refits = api.engine.snapshots.replace_audience, []
    monkeypatch.setattr(
        api.engine.snapshots, "replace_audience", lambda *model: refits.append(replace(*model))
    )
    with api.engine.training:
        for number in range(4):
            api("DELETE", f"/viewers/v{number}")
    api("POST", "/audience/settle")
    assert len(refits) == 1


def test_an_owed_refit_survives_a_crash_and_is_done_before_a_command_exits(api, tmp_path):
    train_on_five(api)
    crashed = DataFolder(tmp_path / "crashed")
    with api.engine.training:
        api("DELETE", "/viewers/v0")
        shutil.copytree(api.engine.folder.path, crashed.path, ignore=shutil.ignore_patterns("store"))
        api.engine.store.checkpoint(crashed.store)
    with closing(Engine(crashed)) as engine:
        assert engine.store.triples(GRAPH.audience)
        ApiClient(engine)
    with closing(Engine(crashed)) as engine:
        assert engine.store.triples(GRAPH.audience) == []
        assert not engine.snapshots.current.audience.prior.any()
