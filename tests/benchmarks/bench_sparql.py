"""The SPARQL endpoint beside the `oxigraph` server, on the same store: the samples, with simulated viewers.

Needs `pip install oxigraph`, or its command in LINKEDTV_TEST_OXIGRAPH.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from importlib.resources import files
from itertools import count, cycle
from pathlib import Path
from random import Random
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from threading import Event as Flag
from threading import Thread

from tabulate import tabulate

from linkedtv.cli.sample_data import load_samples
from linkedtv.engine import Engine
from linkedtv.events.model import Event
from linkedtv.folder import DataFolder
from linkedtv.web.server import free_address

sys.path.insert(0, str(Path(__file__).parents[1]))
from running import Server
from sparql_client import RUNAWAY

ACTIONS = ("play", "seek+", "seek-", "thumbs_up", "thumbs_down")
EXAMPLES = {
    path.name.removesuffix(".rq"): path.read_text()
    for path in sorted(files("linkedtv.sparql").joinpath("examples").iterdir(), key=str)
}


class Client:
    """The standard library's, since `requests` would add a millisecond to both sides."""

    def __init__(self, url, token=None):
        self.address, self.token = url.removeprefix("http://"), token
        self.connection = HTTPConnection(self.address)

    def twin(self):
        return Client(self.address, self.token)

    def post(self, path, media_type, body):
        headers = {"Content-Type": media_type, "Accept": "text/tab-separated-values, application/n-triples"}
        self.connection.request(
            "POST",
            path,
            body.encode(),
            headers | ({"Authorization": f"Bearer {self.token}"} if self.token else {}),
        )
        response = self.connection.getresponse()
        return response.status, response.read()

    def time(self, text):
        """Milliseconds, and the number of lines."""
        started = time.perf_counter()
        status, answer = self.post("/sparql", "application/sparql-query", text)
        assert status == 200, answer
        return (time.perf_counter() - started) * 1000, answer.count(b"\n")


def events(chance, items, viewers, number):
    return [
        {
            "viewer": f"simulated-{chance.choice(viewers)}",
            "item": chance.choice(items),
            "action": chance.choice(ACTIONS),
        }
        for _ in range(number)
    ]


def fill(folder, viewers):
    chance = Random(1)
    with closing(Engine(DataFolder(folder))) as engine:
        load_samples(engine)
        items = list(engine.snapshots.current.index.row_of_id)
        for viewer in range(viewers):
            engine.recorder.record(
                [Event(**event) for event in events(chance, items, [viewer], 10)], consented=True
            )
        engine.profiles.settle()
        oxigraph = engine.store.oxigraph
        print(f"{len(oxigraph):,} quads in {len(list(oxigraph.named_graphs())):,} graphs", flush=True)
        return items, engine.tokens.issue("analyst").token


@contextmanager
def peer_server(store):
    address = "{}:{}".format(*free_address("127.0.0.1", 0))
    command = os.environ.get("LINKEDTV_TEST_OXIGRAPH") or str(Path(sys.executable).with_name("oxigraph"))
    words = [command, "serve", "--location", store, "--bind", address, "--union-default-graph"]
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionError):
                    Client(address).time("ASK {}")
                    break
                time.sleep(0.05)
            yield Client(address), process.pid
        finally:
            process.kill()


@contextmanager
def repeating(*jobs):
    done = Flag()

    def repeat(job):
        while not done.is_set():
            job()

    threads = [Thread(target=repeat, args=(job,)) for job in jobs]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        done.set()
        for thread in threads:
            thread.join()


def processor_seconds(process_id):
    """Of a process and its descendants, on Linux. Unlike latency, it hardly depends on what else runs."""
    processes = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            processes[int(path.parent.name)] = path.read_text().rpartition(")")[2].split()
    family = [process_id]
    for parent in family:
        family += [child for child, fields in processes.items() if int(fields[1]) == parent]
    return sum(int(ticks) for member in family for ticks in processes[member][11:13]) / os.sysconf(
        "SC_CLK_TCK"
    )


def wait_until_quiet(process_id):
    """A server warms up in the background after its start."""
    before = -1
    while (now := processor_seconds(process_id)) - before > 0.02:
        before = now
        time.sleep(2)


def latencies(ours, peer, rounds, *, same_data):
    """The servers take turns, so that both meet the same noise."""
    medians = {}
    for name, text in EXAMPLES.items():
        runs = [(ours.time(text), peer.time(text)) for _ in range(rounds + 1)][1:]
        assert not same_data or runs[0][0][1] == runs[0][1][1], f"{name}: the servers disagree"
        medians[name] = [median(run[side][0] for run in runs) for side in (0, 1)]
    return medians


def trickle(send, client):
    """Twenty writes a second."""
    return lambda: (send(client), time.sleep(0.05))


def observe_in_peer(client, numbers=count()):  # noqa: B008
    number = next(numbers)
    triples = " ".join(f"<urn:observation:{number}> <urn:property:{n}> {number} ." for n in range(6))
    assert (
        client.post(
            "/update", "application/sparql-update", f"INSERT DATA {{ GRAPH <urn:g> {{ {triples} }} }}"
        )[0]
        < 300
    )


def ingestion_rate(send, seconds):
    started, sent = time.perf_counter(), 0
    while time.perf_counter() - started < seconds:
        sent += send()
    return sent / (time.perf_counter() - started)


def report(idle, busy):
    def row(name, quiet, written):
        return name, *quiet, quiet[0] / quiet[1], *written, written[0] / written[1]

    rows = [row(name, idle[name], busy[name]) for name in EXAMPLES]
    for name, summary in (("ALL, summed", sum), ("ALL, geometric mean", geometric_mean)):
        rows.append(
            row(
                name,
                *([summary(side) for side in zip(*table.values(), strict=True)] for table in (idle, busy)),
            )
        )
    headers = ("median ms", "idle", "oxigraph", "ratio (target 1.5)", "under writes", "oxigraph", "ratio")
    print(tabulate(rows, headers, floatfmt=".2f"), flush=True)


def report_ingestion(send, analyst, seconds):
    def asking(token, text):
        return lambda: Client(analyst.address, token).post("/sparql", "application/sparql-query", text)

    loads = {
        "nothing": [],
        "two runaway queries": [asking(None, RUNAWAY), asking(analyst.token, RUNAWAY)],
        "an analyst's examples, without a pause": [lambda: asking(analyst.token, next(examples))()],
    }
    examples, rates = cycle(EXAMPLES.values()), dict.fromkeys(loads, 0)
    for name, jobs in [*loads.items()] * 2:
        with repeating(*jobs):
            rates[name] += ingestion_rate(send, seconds) / 2
    rows = [(name, rate, 100 * rate / rates["nothing"]) for name, rate in rates.items()]
    print(
        "", tabulate(rows, ("ingestion beside", "events a second", "% (target 70)"), floatfmt=".0f"), sep="\n"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--viewers", type=int, default=200, help="Each adds three graphs")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=4, help="Of each run of ingestion")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder, chance = Path(scratch, "data"), Random(2)
        items, token = fill(folder, options.viewers)
        copy = shutil.copytree(folder / "store", Path(scratch, "peer"))

        def observe(client, number=1):
            body = json.dumps(events(chance, items, range(min(options.viewers, 50)), number))
            status, answer = client.post("/api/v1/events", "application/json", body)
            assert status < 300, answer
            return number

        limits = {
            f"LINKEDTV_SPARQL_{name}": str(options.seconds + 5) for name in ("SECONDS", "STAFF_SECONDS")
        }
        with Server(folder, limits) as server, peer_server(copy) as (peer, peer_id):
            analyst, player = Client(server.url, token), Client(server.url, server.token)
            analyst.time("ASK {}")
            wait_until_quiet(server.process.pid)
            before = [processor_seconds(server.process.pid), processor_seconds(peer_id)]
            idle = latencies(analyst, peer, options.rounds, same_data=True)
            ours, theirs = (
                processor_seconds(server.process.pid) - before[0],
                processor_seconds(peer_id) - before[1],
            )
            print(
                f"Processor time when idle: {ours:.2f} s, oxigraph {theirs:.2f} s, ratio {ours / theirs:.2f}"
            )
            with repeating(trickle(observe, player), trickle(observe_in_peer, peer.twin())):
                report(idle, latencies(analyst, peer, options.rounds, same_data=False))
            report_ingestion(lambda: observe(player.twin(), 100), analyst, options.seconds)


if __name__ == "__main__":
    main()
