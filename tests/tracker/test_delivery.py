"""The tracker against the real application on loopback, behind a line that can be cut."""

import threading
import time
from contextlib import closing

import pytest
from werkzeug.serving import make_server
from werkzeug.wrappers import Response

from api_client import about
from linkedtv.tracker import courier as courier_module
from linkedtv.tracker.courier import Courier
from linkedtv.tracker.errors import TrackerError
from linkedtv.tracker.home import Pairing
from linkedtv.tracker.outbox import Outbox
from linkedtv.tracker.room import Room
from linkedtv.tracker.scene import Scene
from linkedtv.tracker.watching import watch


class Line:
    """`state` is "up", "down", or "deaf": requests arrive and their answers are lost."""

    def __init__(self, app):
        self.app, self.state, self.receipts = app, "up", []

    def __call__(self, environ, start_response):
        response = Response("Bad Gateway", 502)
        if self.state != "down":
            answer = Response.from_app(self.app, environ, buffered=True)
            self.receipts.append(answer.json)
            response = answer if self.state == "up" else response
        return response(environ, start_response)

    def total(self, name):
        return sum(receipt.get(name, 0) for receipt in self.receipts)


def play(api, playing=True):
    return api("PUT", "/viewers/ada/playing", {"item": "show", "position": 0, "playing": playing})


@pytest.fixture
def line(api, tracker):
    api("POST", "/items", about("show"))
    api("PUT", "/viewers/ada/consent", {"tracking": True, "camera": True})
    line = Line(api.app)
    server = make_server("127.0.0.1", 0, line)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    line.url = f"http://127.0.0.1:{server.port}"
    assert tracker("pair", line.url, api("POST", "/viewers/ada/tracker-codes")["code"]).exit_code == 0
    yield line
    server.shutdown()
    server.server_close()


@pytest.fixture
def courier(line, home):
    with closing(Outbox(home, home.pairing())) as outbox:
        courier = Courier(home.pairing(), outbox, clock=lambda: courier.now)
        courier.now = 0
        yield courier


def look(outbox, count=1, **fields):
    for _ in range(count):
        outbox.put({"time": time.time(), "action": "viewer_looking", "value": 1} | fields)


def test_pairing_keeps_its_token_private_and_explains_refusals(line, tracker, home):
    assert (home.folder / "pairing.json").stat().st_mode & 0o077 == 0
    before = home.pairing()
    assert "wrong, used or expired" in tracker("pair", line.url, "AAAA-AAAA").stderr
    line.state = "down"
    assert "not as a linkedtv server" in tracker("pair", line.url, "AAAA-AAAA").stderr
    assert home.pairing() == before


def test_an_unencrypted_server_elsewhere_is_refused_before_any_request(tracker, monkeypatch):
    monkeypatch.setattr("requests.request", lambda *_, **__: pytest.fail("a request was made"))
    assert "--allow-http" in tracker("pair", "http://tv.invalid", "AAAA-AAAA").stderr


def test_events_outlast_an_outage_and_a_restart_and_are_stored_once(api, line, courier, home, monkeypatch):
    monkeypatch.setattr("linkedtv.tracker.outbox.BATCH", 2)
    monkeypatch.setattr(courier_module, "BATCH", 2)
    play(api)
    look(courier.outbox, 5)
    for state in ("down", "deaf"):
        line.state = state
        courier.exchange()
    line.state = "up"
    with closing(Outbox(home, home.pairing())) as reopened:
        Courier(home.pairing(), reopened).exchange()
        assert reopened.oldest() == []
    assert (line.total("stored"), line.total("duplicates")) == (5, 2)


def test_the_camera_needs_consent_a_programme_and_a_recent_answer(api, line, courier):
    def may_watch(at):
        courier.now = at
        courier.exchange()
        return courier.may_watch()

    assert not may_watch(0)
    play(api)
    assert may_watch(1)
    play(api, playing=False)
    assert [may_watch(50), may_watch(70)] == [True, False]
    play(api)
    assert may_watch(100)
    line.state = "down"
    assert [may_watch(600), may_watch(800)] == [True, False]


def test_withdrawal_and_unpairing_delete_what_was_waiting(api, line, courier):
    play(api)
    courier.exchange()
    look(courier.outbox)
    api("PUT", "/viewers/ada/consent", {"camera": False})
    courier.exchange()
    assert (courier.may_watch(), courier.outbox.oldest()) == (False, [])
    look(courier.outbox)
    api("DELETE", "/viewers/ada/trackers")
    with pytest.raises(TrackerError, match="unpaired"):
        courier.exchange()
    assert (line.total("stored"), courier.outbox.oldest()) == (0, [])


def test_a_refused_event_does_not_block_those_after_it(api, line, courier):
    play(api)
    for value in (9, 1):
        look(courier.outbox, value=value)
        courier.exchange()
    assert line.total("stored") == 1


def test_one_viewers_events_never_go_out_under_the_next_pairing(home):
    with closing(Outbox(home, Pairing(server="", token="ada"))) as outbox:
        look(outbox)
    with closing(Outbox(home, Pairing(server="", token="ben"))) as outbox:
        assert outbox.oldest() == []
    assert b"viewer_looking" not in (home.folder / "outbox.sqlite").read_bytes()


def test_a_live_camera_opens_only_with_consent_and_closes_when_that_ends(api, line, courier, monkeypatch):
    monkeypatch.setattr(courier_module, "EXCHANGE_SECONDS", 0.01)
    history = []

    class Camera:
        is_live = True

        def open(self, hands_of):
            history.append("opened")
            api("PUT", "/viewers/ada/consent", {"camera": False})
            try:
                while True:
                    yield Scene(time=0), None
                    time.sleep(0.01)
            finally:
                history.append("closed")
                api("DELETE", "/viewers/ada/trackers")

    def allow_later():
        while len(line.receipts) < 5:
            time.sleep(0.01)
        history.append("allowed")
        api("PUT", "/viewers/ada/consent", {"camera": True})
        play(api)

    api("PUT", "/viewers/ada/consent", {"camera": False})
    threading.Thread(target=allow_later, daemon=True).start()
    with pytest.raises(TrackerError, match="unpaired"):
        watch(Camera(), Room(), courier)
    assert history == ["allowed", "opened", "closed"]
