"""What each job costs each part of a loopback cluster, in processor time and on disk, with simulated viewers."""

import argparse
import json
import os
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pyoxigraph
import simulated
from measuring import Connection, megabytes, seconds, table

from linkedtv.batches import batches
from linkedtv.cluster.opening import open_database, open_stream
from linkedtv.cluster.settings import ClusterSettings
from linkedtv.folder import DataFolder
from running import run_linkedtv
from running_cluster import Cluster

PARTS = ("web", "worker", "store", "postgres", "nats")
CLIENTS = 4


def family(pid):
    children = [
        child for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
    ]
    return [pid, *(member for child in children for member in family(child))]


def by_part(cluster, measure):
    totals = Counter()
    for path in cluster.root.glob("*/pid"):
        totals[path.parent.name.split("-")[0]] += measure(cluster.pid(path.parent.name))
    return totals


def processor_ms(pid):
    """With that of its children, living or ended. A child may end while they are read."""
    while True:
        try:
            stats = [
                Path(f"/proc/{member}/stat").read_text().rpartition(")")[2].split() for member in family(pid)
            ]
            return (
                sum(int(ticks) for stat in stats for ticks in stat[11:15]) * 1000 / os.sysconf("SC_CLK_TCK")
            )
        except OSError:
            continue


class Bench:
    def __init__(self, cluster, database, stream, row):
        self.cluster, self.database, self.stream, self.row = cluster, database, stream, row
        self.token = run_linkedtv(cluster.folder, "token", "create", "--role", "admin").stdout.strip()

    def send(self, requests):
        def client(number):
            with closing(Connection(self.cluster.urls[number % len(self.cluster.urls)], self.token)) as call:
                for method, path, body in requests[number::CLIENTS]:
                    call(method, f"/api/v1{path}", body and json.dumps(body))

        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(client, range(CLIENTS)))
        while self.stream.waiting():
            time.sleep(0.02)

    def store_profiles(self):
        self.database.rows("UPDATE backlog SET due = 0 WHERE due IS NOT NULL")
        while self.database.rows("SELECT 1 FROM backlog WHERE due IS NOT NULL LIMIT 1"):
            time.sleep(0.1)

    def measure(self, name, count, job):
        before, started = by_part(self.cluster, processor_ms), time.monotonic()
        job()
        took, spent = time.monotonic() - started, by_part(self.cluster, processor_ms) - before
        costs = (f"{spent[part] / count:.2f}" for part in PARTS)
        self.row(name, f"{count / took:,.0f}", *costs)


def bytes_a_quad(path):
    """Of an Oxigraph store that no server has open, once its files are merged."""
    store = pyoxigraph.Store(path)
    store.flush()
    store.optimize()
    return sum(file.stat().st_size for file in path.glob("*.sst")) // len(store)


def run(bench, options):
    def posting(events, size):
        return lambda: bench.send(
            [("POST", "/events?consented=true", part) for part in batches(events, size)]
        )

    def reading():
        bench.send([("GET", f"/viewers/viewer-{number}/recommendations", None) for number in range(viewers)])

    viewers, items = options.viewers, options.items
    imports = [("POST", "/items", part) for part in batches(simulated.items(items), 500)]
    bench.measure("Import an item", items, lambda: bench.send(imports))
    time.sleep(5)
    bench.measure("One second of idleness", 10, lambda: time.sleep(10))
    history = list(simulated.events(items, viewers, options.each))
    bench.measure("An event, in requests of 100 by one viewer", len(history), posting(history, 100))
    bench.measure("Store a first profile", viewers, bench.store_profiles)
    bench.send([("POST", "/train", None)])
    bench.store_profiles()
    for seed, size, name in ((1, 100, "An event, in requests of 100 viewers"), (2, 1, "An event by itself")):
        events = sorted(simulated.events(items, viewers, 5, seed), key=lambda event: event["time"])
        bench.measure(name, len(events), posting(events, size))
    bench.measure("A top 10 after new events", viewers, reading)
    bench.measure("A top 10 again", 5 * viewers, lambda: [reading() for _ in range(5)])
    bench.measure("Store a profile after 10 events", viewers, bench.store_profiles)
    lags = [seconds(posting([event], 1)) for event in simulated.events(items, 30, 1, 3)]
    print(
        f"From sending an event to its storing: median {statistics.median(lags):.2f} s, at most {max(lags):.2f} s"
    )
    memory = by_part(bench.cluster, lambda pid: sum(map(megabytes, family(pid))))
    bench.row("Memory of all its processes, MB", "", *(memory[part] for part in PARTS))
    count = "SELECT (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } FILTER(CONTAINS(STR(?g), '%s')) }"
    for graph in ("/observations", "/interests", "/profile"):
        answer = run_linkedtv(bench.cluster.folder, "query", count % graph, "--format", "csv").stdout
        bench.row(f"Quads a viewer in {graph[1:]}", int(answer.split()[1]) // viewers)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=2000)
    parser.add_argument("--viewers", type=int, default=200)
    parser.add_argument("--each", type=int, default=100, help="events in each viewer's history")
    parser.add_argument("--virtuoso", action="store_true")
    options = parser.parse_args()
    # So that storing profiles is measured apart from the events.
    os.environ["LINKEDTV_PROFILE_SECONDS"] = "3600"
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o711)
        with Cluster(Path(scratch), "--stores", 1, *["--virtuoso"] * options.virtuoso) as cluster:
            settings = ClusterSettings.load(folder := DataFolder(cluster.folder))
            with (
                closing(open_database(folder, settings)) as database,
                closing(open_stream(database, settings)) as stream,
                table("Job", "A second", *(f"{part}, ms" for part in PARTS)) as row,
            ):
                run(Bench(cluster, database, stream, row), options)
        if not options.virtuoso:
            print("Bytes a quad on the store's disk:", bytes_a_quad(Path(scratch, "store-1", "store")))


if __name__ == "__main__":
    main()
