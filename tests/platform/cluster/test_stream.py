"""Consent and erasure hold for the events that wait in the stream."""

from contextlib import closing, contextmanager
from threading import Event, Thread

import pytest

from api_client import ApiClient
from linkedtv.cluster.health import findings
from linkedtv.engine import Engine
from outside_engines import folder_with
from private_viewer import EVENT_IDS, FREE_TEXT, ITEMS, VIEWER, events, eventually, found_in


@pytest.fixture
def api(engines, tmp_path):
    settings = {"accounts_url": engines.accounts_url(), "nats_urls": engines.nats_urls}
    with closing(Engine(folder_with(tmp_path / "data", engines.stores("oxigraph"), **settings))) as engine:
        api = ApiClient(engine)
        api("POST", "/items", ITEMS)
        yield api


@contextmanager
def worker(engine, keep=None):
    from linkedtv.cluster.consuming import consume

    stopping = Event()
    thread = Thread(target=consume, args=[engine.stream, keep or engine.ledger.add_queued, stopping])
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def test_waiting_events_obey_what_their_viewers_decide_meanwhile(api, engines, monkeypatch):
    engine, player = api.engine, api.token("player")
    fates = ["kept", "erased", "withdrawn", "reset", "paused", "erased unheard", "withdrawn unheard"]
    for viewer in (VIEWER, *fates):
        assert api("POST", "/events", events(viewer), player, consented=True)["stored"] == 4
    assert api.send("POST", "/events", events("stranger"), player).status_code == 403
    assert engine.stream.waiting() == 8
    assert found_in(engines.root / "nats", [VIEWER, *EVENT_IDS, *FREE_TEXT, "thumbs_down"]) == ["thumbs_down"]

    api("DELETE", "/viewers/erased")
    api("PUT", "/viewers/withdrawn/consent", {"tracking": False})
    assert engine.stream.waiting() == 6
    api("POST", "/viewers/reset/reset")
    api("PUT", "/viewers/paused/consent", {"paused": True})
    # As when NATS is out of reach at that moment.
    monkeypatch.setattr(engine.stream, "purge", lambda _: None)
    gone = engine.viewers.get("erased unheard")
    api("DELETE", "/viewers/erased unheard")
    api("PUT", "/viewers/erased unheard/consent", {"tracking": True})
    api("PUT", "/viewers/withdrawn unheard/consent", {"tracking": False})
    api("POST", "/events", events("kept"), player)

    with worker(engine):
        eventually(lambda: engine.stream.waiting() == 0)
    fates.remove("erased")
    stored = {viewer: len(api("GET", f"/viewers/{viewer}/events")["events"]) for viewer in fates}
    assert stored == dict.fromkeys(fates, 0) | {"kept": 4, "paused": 4}
    assert not engine.store.triples(gone.graphs.observations)
    assert FREE_TEXT[1] in str(api("GET", "/viewers/kept/events"))


def test_events_stay_in_the_stream_until_they_are_stored(api):
    engine, attempts = api.engine, []

    def fail_after_storing(queued):
        attempts.append(engine.ledger.add_queued(queued))
        if len(attempts) == 1:
            raise OSError

    nameless = {"viewer": VIEWER, "item": "opera", "action": "play"}
    api("POST", "/events", [nameless] * 3, api.token("player"), consented=True)
    with worker(engine, fail_after_storing):
        eventually(lambda: engine.stream.waiting() == 0)
    assert attempts[:2] == [3, 0]
    assert len(api("GET", f"/viewers/{VIEWER}/events")["events"]) == 3


@pytest.mark.parametrize("name", ["oxigraph-0", "postgres", "nats"])
def test_an_outage_is_reported_and_passes_without_a_restart_or_a_loss(api, engines, name, monkeypatch):
    engine, player, program = api.engine, api.token("player"), engines.programs[name]
    api("POST", "/events", events()[:2], player, consented=True)
    program.close()
    try:
        with worker(engine):
            # Give up sooner on what is down.
            if name == "postgres":
                monkeypatch.setattr(engine.database._pool, "timeout", 1)
            if name == "nats":
                monkeypatch.setattr("linkedtv.cluster.stream._PATIENCE_SECONDS", 1)
            sent = api.send("POST", "/events", events()[2:], player)
            read = api.send("GET", f"/viewers/{VIEWER}/profile", token=player)
            assert (sent.status_code, read.status_code) == {
                "oxigraph-0": (200, 503),
                "postgres": (503, 503),
                "nats": (503, 200),
            }[name]
            assert [finding.verdict for finding in findings(engine.folder)].count("fault") == 1
            monkeypatch.undo()
            program.start()
            program.wait_until_ready()
            eventually(lambda: api.send("POST", "/events", events()[2:], player).status_code == 200)
            eventually(lambda: len(api.send("GET", f"/viewers/{VIEWER}/events").json.get("events", ())) == 4)
    finally:
        if program.process.poll() is not None:
            program.start()
    assert api.weights(VIEWER)
    assert {finding.verdict for finding in findings(engine.folder)} == {"ok"}
