import random
import resource
import subprocess
import time
from contextlib import closing, suppress
from itertools import count
from threading import Event, Thread

import requests

from api_client import ApiClient, about
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from private_viewer import ITEMS, found_in
from running import LINKEDTV, Server
from server_process import kill, worker_of

BATCH = 4


def batch_of(number):
    """Events for two viewers, which their position marks as one batch."""
    event = {"item": "opera", "action": "play", "position": number}
    return [event | {"viewer": f"v{place % 2}", "context": {"batch": f"n{number}"}} for place in range(BATCH)]


def stored_batches(api):
    """How many events of each batch there are."""
    sizes = {}
    for viewer in ("v0", "v1"):
        for event in api("GET", f"/viewers/{viewer}/export")["events"]:
            assert event["context"] == {"batch": f"n{event['position']:.0f}"}
            sizes[event["position"]] = sizes.get(event["position"], 0) + 1
    return sizes


def prepare(data):
    with closing(Engine(DataFolder(data))) as engine:
        api = ApiClient(engine)
        api("POST", "/items", ITEMS)
        for viewer in ("v0", "v1"):
            api("PUT", f"/viewers/{viewer}/consent", {"tracking": True})


class Writers:
    """Send events, items and erasures at once until the server dies, and remember what it acknowledged."""

    def __init__(self):
        self.numbers = count()
        self.acknowledged = {self.events: [], self.items: [], self.erasures: []}
        self.refusals = []

    def events(self, send, number):
        send("POST", "/events", batch_of(number))

    def items(self, send, number):
        send("POST", "/items", [about(f"i{number}{half}", "Opera") for half in "ab"])

    def erasures(self, send, number):
        send(
            "POST",
            "/events?consented=true",
            {"viewer": f"leaver-{number}-", "item": "opera", "action": "play"},
        )
        send("DELETE", f"/viewers/leaver-{number}-", None)

    def start(self, server, under_way):
        jobs = (self.events, self.events, self.items, self.erasures)
        threads = [Thread(target=self._repeat, args=(server, job, under_way)) for job in jobs]
        for thread in threads:
            thread.start()
        return threads

    def _repeat(self, server, job, under_way):
        def send(method, path, body):
            http.request(method, f"{server.url}/api/v1{path}", json=body).raise_for_status()

        with (
            requests.Session() as http,
            suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError),
        ):
            http.headers.update(server.http.headers)
            try:
                for number in self.numbers:
                    job(send, number)
                    self.acknowledged[job].append(number)
                    if job == self.erasures:
                        under_way.set()
            except requests.HTTPError as error:
                self.refusals.append(error.response.text)
                under_way.set()


def test_twenty_kills_lose_nothing_acknowledged_and_leave_nothing_half_stored(data):
    prepare(data)
    writers, chance = Writers(), random.Random(1)
    for _ in range(20):
        server, under_way = Server(data), Event()
        threads = writers.start(server, under_way)
        try:
            assert under_way.wait(120)
            time.sleep(chance.uniform(0, 0.3))
        finally:
            kill(server)
        for thread in threads:
            thread.join()
    assert writers.refusals == []
    events, items, erased = writers.acknowledged.values()
    assert events
    assert items
    with closing(Engine(DataFolder(data))) as engine:
        api = ApiClient(engine)
        sizes = stored_batches(api)
        assert set(events) <= sizes.keys()
        assert set(sizes.values()) == {BATCH}
        listed = engine.snapshots.current.index.row_of_id.keys() - {item["id"] for item in ITEMS}
        assert {f"i{number}a" for number in items} <= listed
        assert listed == {name[:-1] + half for name in listed for half in "ab"}
        assert found_in(data, [f"leaver-{number}-" for number in erased]) == []
        api("POST", "/profiles/settle")
        assert api("POST", "/check")["defects"] == []


def test_a_full_disk_gives_an_error_and_leaves_the_store_whole(data):
    prepare(data)
    acknowledged = []
    server = Server(data)
    try:
        resource.prlimit(worker_of(server), resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))
        for first in range(0, 5000, 25):
            numbers = range(first, first + 25)
            batches = [event for number in numbers for event in batch_of(number)]
            response = server.http.post(f"{server.url}/api/v1/events", json=batches)
            if not response.ok:
                break
            acknowledged += numbers
        assert acknowledged
        assert response.status_code == 503
        assert "disk" in response.json()["error"]
        assert server.api("GET", "/viewers/v0/events")["total"] == len(acknowledged) * BATCH / 2
    finally:
        kill(server)
    with closing(Engine(DataFolder(data))) as engine:
        api = ApiClient(engine)
        assert stored_batches(api) == dict.fromkeys(acknowledged, BATCH)
        assert api("POST", "/events", batch_of(0))["stored"] == BATCH
        assert api("POST", "/check")["defects"] == []


def test_upkeep_on_a_full_disk_says_so_and_changes_nothing(data, tmp_path):
    def on_a_full_disk(*words):
        limited = ["prlimit", "--fsize=180000", LINKEDTV, "--data", data, *words]
        done = subprocess.run(limited, capture_output=True, text=True)
        assert (done.returncode, done.stderr[:6]) == (1, "Error:"), done.stderr

    prepare(data)
    with closing(Engine(DataFolder(data))) as engine:
        api = ApiClient(engine)
        api("POST", "/backups", {"path": str(tmp_path / "good")})
        api("POST", "/events", batch_of(1))
    on_a_full_disk("backup", tmp_path / "bad")
    on_a_full_disk("restore", tmp_path / "good")
    on_a_full_disk("rebuild")
    assert list(tmp_path.glob("bad/*")) == []
    with closing(Engine(DataFolder(data))) as engine:
        assert stored_batches(ApiClient(engine)) == {1: BATCH}
