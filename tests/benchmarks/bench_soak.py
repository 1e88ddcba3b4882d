"""Mixed load on a real server for ten minutes: does its memory stay level, and does anything fail?

Each kind of work has a thread and a steady rate. New items and viewers replace old ones, so that only the
events add to the data. Linux only.
"""

import argparse
import json
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Event
from urllib.parse import quote

import numpy as np
import simulated
from measuring import Connection, megabytes, table

from running import Server
from server_process import worker_of

ALLOWED_GROWTH = 1.1
"""Of the last fifth's median over that of the middle fifth. The start fills the caches."""
PER_SECOND = {
    "event": 5,
    "top_ten": 10,
    "search": 3,
    "page": 1,
    "importing": 0.2,
    "edit": 0.3,
    "sparql": 0.3,
    "erasure": 1 / 30,
}
_ROLLING_ITEMS = 50
_LIKED = """SELECT ?item (AVG(?interest) AS ?mean)
{ ?node <https://w3id.org/linkedtv/ns#fragment> ?item ; <https://w3id.org/linkedtv/ns#interest> ?interest }
GROUP BY ?item ORDER BY DESC(?mean) LIMIT 10"""


class Load:
    """One thread's client. Each kind of work is a method that takes the number of its turn."""

    def __init__(self, server, options, kind):
        self._send = Connection(server.url, server.token)
        self._items, self._viewers, self._chance = options.items, options.viewers, Random(kind)

    def api(self, method, path, body=None):
        return json.loads(self._send(method, f"/api/v1{path}", body and json.dumps(body)) or "null")

    def _viewer(self):
        return f"viewer-{self._chance.randrange(self._viewers)}"

    def fill(self):
        self.api("POST", "/items", [*simulated.stories(self._items), simulated.programme("bulletin", 1200)])
        self.api("POST", "/events?consented=true", list(simulated.events(self._items, self._viewers, 50)))
        self.api("POST", "/train")
        self.api("POST", "/profiles/settle")

    def event(self, _):
        item, action = (
            self._chance.randrange(self._items),
            self._chance.choice(["thumbs_up", "play", "seek+"]),
        )
        event = {"viewer": self._viewer(), "item": f"story-{item}", "action": action}
        assert self.api("POST", "/events", event)["stored"] == 1

    def top_ten(self, _):
        assert len(self.api("GET", f"/viewers/{self._viewer()}/recommendations")["items"]) == 10

    def search(self, turn):
        words = self._chance.choice(simulated.starter_names()).replace("_", " ") if turn % 2 else "sport"
        found = self.api("GET", f"/search?q={quote(words)}&viewer={self._viewer()}")
        assert found["items"] or turn % 2

    def page(self, turn):
        paths = ("/editor", "/editor/item/bulletin", "/watch/bulletin", "/dashboard", "/search?q=news")
        self._send("GET", paths[turn % len(paths)])

    def importing(self, turn):
        text = " ".join(simulated.sentences(10, turn))
        self.api("POST", "/items", {"id": f"flash-{turn}", "text": text, "lang": "en"})
        if turn >= _ROLLING_ITEMS:
            self.api("DELETE", f"/items/flash-{turn - _ROLLING_ITEMS}")

    def edit(self, turn):
        split = self.api("POST", "/editing/items/bulletin", {"op": "split", "at": 120 * (turn % 10) + 60})
        self.api("POST", "/editing/items/bulletin", {"op": "undo", "edit": split["edit"]})

    def sparql(self, _):
        answer = self._send("POST", "/sparql", _LIKED, {"Content-Type": "application/sparql-query"})
        assert b"story-" in answer

    def erasure(self, turn):
        history = simulated.events(self._items, 1, 50, seed=turn, prefix=f"guest-{turn}")
        self.api("POST", "/events?consented=true", list(history))
        self.api("GET", f"/viewers/guest-{turn}-0/recommendations")
        self.api("DELETE", f"/viewers/guest-{turn}-0")
        assert f"guest-{turn}-0" not in self.api("GET", "/viewers")["viewers"]

    def repeat(self, kind, interval, stopping):
        """The milliseconds of each turn, and the faults. A turn that runs late is not made up for."""
        times, faults = [], []
        while not stopping.is_set():
            started = time.perf_counter()
            try:
                getattr(self, kind)(len(times))
            except Exception as fault:
                faults.append(f"{kind}: {fault!r}")
                self._send.close()
            times.append(1000 * (took := time.perf_counter() - started))
            if interval > 10:
                # The server hangs up on a connection that has long been idle.
                self._send.close()
            stopping.wait(interval - took)
        return times, faults


def soak(server, options):
    """The outcome of each kind of work, and the server's memory and open files in each second."""
    stopping, worker, samples = Event(), worker_of(server), []
    with ThreadPoolExecutor(len(PER_SECOND)) as pool:
        running = {
            kind: pool.submit(Load(server, options, kind).repeat, kind, 1 / (rate * options.rate), stopping)
            for kind, rate in PER_SECOND.items()
        }
        try:
            for _ in range(round(60 * options.minutes)):
                time.sleep(1)
                samples.append((megabytes(worker), len(list(Path(f"/proc/{worker}/fd").iterdir()))))
        finally:
            stopping.set()
    return {kind: future.result() for kind, future in running.items()}, np.array(samples)


def report(outcomes, samples):
    """Returns what went wrong."""
    with table("Work", "Turns", "Failed", "Median, ms", "99th percentile, ms") as row:
        for kind, (times, faults) in outcomes.items():
            row(kind, len(times), len(faults), *(f"{ms:,.0f}" for ms in np.percentile(times, [50, 99])))
    print()
    fifths = [part.T for part in np.array_split(samples, 5)]
    with table("Fifth of the run", "Median MB", "Peak MB", "Open files") as row:
        for number, (memory, files) in enumerate(fifths, 1):
            row(number, f"{np.median(memory):.0f}", memory.max(), f"{np.median(files):.0f}")
    growth = statistics.median(fifths[-1][0]) / statistics.median(fifths[2][0])
    print(
        f"\nMemory in the last fifth is {growth:.2f} times that in the middle one (at most {ALLOWED_GROWTH})"
    )
    faults = [fault for _, found in outcomes.values() for fault in found[:3]]
    return faults + ["the memory grew"] * int(growth > ALLOWED_GROWTH)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--rate", type=float, default=1, help="multiplies the rate of all work")
    parser.add_argument("--items", type=int, default=2000)
    parser.add_argument("--viewers", type=int, default=100)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        server = Server(folder)
        try:
            Load(server, options, "fill").fill()
            problems = report(*soak(server, options))
        finally:
            status = server.stop()
    sys.exit("\n".join([*problems, *[f"the server ended with {status}"] * bool(status)]) or 0)


if __name__ == "__main__":
    main()
