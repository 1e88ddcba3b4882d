import itertools
import time

import pytest

from api_client import about
from linkedtv.accounts.pairing import Pairings
from linkedtv.events.living_room import LivingRooms


class LivingRoom:
    """Ada's player and tracker, on a clock that the test moves. The show has chapters of ten seconds."""

    def __init__(self, api):
        self.api, self.start, self.now, self.ids = api, time.time() - 7200, 0, itertools.count()
        api.engine.feature(LivingRooms).clock = lambda: self.start + self.now
        chapters = [about(name, start=10 * n, end=10 * n + 10) for n, name in enumerate("abcd")]
        api("POST", "/items", [about("show", chapters=chapters), about("film")])
        self.consent(tracking=True, camera=True)
        self.token = self.pair(self.code()).json["token"]

    def consent(self, **answers):
        self.api("PUT", "/viewers/ada/consent", answers)

    def code(self):
        return self.api("POST", "/viewers/ada/tracker-codes", token=self.api.token("viewer", "ada"))["code"]

    def pair(self, code):
        return self.api.send("POST", "/tracker/pair", {"code": code}, token="")

    def player(self, at, position, playing=True, item="show"):
        self.now = at
        body = {"item": item, "position": position, "playing": playing}
        return self.api.send("PUT", "/viewers/ada/playing", body).json

    def play(self, seconds):
        for at in range(0, seconds + 1, 5):
            self.player(at, at)

    def event(self, at, value=1, action="viewer_looking", **fields):
        return {"id": next(self.ids), "time": self.start + at, "action": action, "value": value, **fields}

    def send(self, *events, **fields):
        return self.api.send("POST", "/tracker/attention", {"events": events, **fields}, self.token)

    def status(self):
        return self.api.send("GET", "/tracker", token=self.token)

    def interests(self):
        found = self.api("GET", "/viewers/ada/interests")["interests"]
        return {entry["id"]: entry["interest"] for entry in found if entry["id"] != "show"}


@pytest.fixture
def room(api):
    return LivingRoom(api)


def test_a_code_works_once_however_it_is_typed_and_only_while_fresh(room):
    replaced, code = room.code(), room.code()
    assert room.pair(replaced).status_code == 403
    assert [room.pair(typed).status_code for typed in (f" {code.lower().replace('-', ' ')}", code)] == [
        201,
        403,
    ]
    late = room.code()
    room.api.engine.feature(Pairings).clock = lambda: time.time() + 601
    assert room.pair(late).status_code == 403


def test_wrong_codes_are_limited(room):
    statuses = [room.pair("AAAA-AAAA").status_code for _ in range(14)]
    assert statuses[:10] == [403] * 10
    assert statuses[-1] == 429


def test_unpairing_and_erasure_end_tokens_and_open_codes(room):
    code, own = room.code(), room.api.token("viewer", "ada")
    room.api("DELETE", "/viewers/ada/trackers", token=own)
    assert (room.status().status_code, room.pair(code).status_code) == (401, 403)
    code = room.api("POST", "/viewers/ada/tracker-codes", token=own)["code"]
    room.api("DELETE", "/viewers/ada")
    room.consent(tracking=True)
    assert room.pair(code).status_code == 403


def test_each_role_keeps_to_its_routes(room):
    room.api("PUT", "/viewers/ben/consent", {"tracking": True})
    ben, playing = room.api.token("viewer", "ben"), {"item": "show", "position": 0, "playing": True}
    refused = [
        ("GET", "/viewers/ada/profile", None, room.token),
        ("POST", "/events", {"viewer": "ada", "item": "show", "action": "play"}, room.token),
        ("PUT", "/viewers/ada/consent", {"camera": True}, room.token),
        ("POST", "/viewers/ada/tracker-codes", None, room.token),
        ("POST", "/viewers/ada/tracker-codes", None, ben),
        ("PUT", "/viewers/ada/playing", playing, ben),
        ("POST", "/tracker/attention", {}, ben),
        ("POST", "/tracker/attention", {}, None),
    ]
    assert {room.api.send(*request).status_code for request in refused} == {403}


@pytest.mark.parametrize("answer", [{"camera": False}, {"tracking": False}, {"paused": True}])
def test_nothing_is_taken_without_consent_or_kept_for_its_return(room, answer):
    room.play(10)
    assert room.status().json == {"consent": True, "playing": True}
    room.consent(**answer)
    assert room.status().json == {"consent": False, "playing": False}
    assert room.send(room.event(3)).status_code == 403
    room.consent(tracking=True, camera=True, paused=False)
    assert room.send(room.event(3)).json["dropped"] == 1


def test_late_events_get_the_programme_and_position_of_their_time(room):
    room.player(0, 0)
    room.player(4, 30)
    room.player(8, 34, playing=False)
    room.player(12, 0, item="film")
    room.now = 100
    stars = [
        room.event(at, value, "stars") for at, value in ((-1, 3), (2, 5), (6, 1), (10, 3), (13, 5), (40, 3))
    ]
    first, again = room.send(*stars).json, room.send(*stars).json
    assert (first["stored"], first["dropped"], again["stored"], again["duplicates"]) == (3, 3, 0, 3)
    assert {name: value > 0 for name, value in room.interests().items()} == {
        "a": True,
        "d": False,
        "film": True,
    }


def test_an_unknown_item_is_named_and_ends_the_programme_before(room):
    room.player(0, 0)
    assert "'advert' is not a published item" in room.player(2, 0, item="advert")["error"]
    assert room.send(room.event(3)).json["dropped"] == 1


def test_a_wrong_clock_is_corrected(room):
    room.play(15)
    room.send(room.event(12 + 86_400, 5, "stars"), sent=room.start + 15 + 86_400)
    assert list(room.interests()) == ["b"]


@pytest.mark.parametrize(("lost", "counted"), [(False, "abc"), (True, "ac")])
def test_a_state_spans_chapters_unless_the_face_was_lost(room, lost, counted):
    room.play(30)
    room.send(room.event(1, 0), room.event(6, 0, last=lost))
    room.send(room.event(22, 0), room.event(27, 0))
    assert room.interests() == dict.fromkeys(counted, -1)


def test_company_becomes_the_context(room):
    room.play(5)
    room.send(room.event(1, company="with_company"))
    assert "with_company" in room.api.send("GET", "/viewers/ada/export").text


def test_the_player_learns_when_the_camera_is_on(room):
    assert room.player(0, 0) == {"camera": False}
    room.send()
    assert [room.player(at, at)["camera"] for at in (5, 10)] == [True, False]
    room.send()
    room.send(camera=False)
    assert room.player(11, 11) == {"camera": False}


def test_playback_is_forgotten_after_an_hour(room):
    room.play(5)
    room.now = 3700
    room.api.engine.feature(LivingRooms).sweep()
    assert room.send(room.event(1)).json["dropped"] == 1


@pytest.mark.parametrize(
    "fault", [{"value": 3}, {"action": "thumbs_up"}, {"time": 1e300}, {"company": "Eve"}]
)
def test_a_bad_event_stores_nothing(room, fault):
    room.play(5)
    response = room.send(room.event(1), room.event(2) | fault)
    assert response.status_code == 400
    assert "events[1]" in response.json["error"]
    assert room.interests() == {}
