"""Event ingestion over HTTP, beside the floors that pyoxigraph and Flask set."""

import argparse
import json
import socket
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pyoxigraph
import simulated
from flask import Flask
from measuring import Connection, seconds, table

from linkedtv.batches import batches
from running import Server

ITEMS, BATCH, CONNECTIONS, ROUNDS = 1000, 1000, 8, 3

empty_app = Flask(__name__)
empty_app.add_url_rule("/api/v1/events", "empty", lambda: "{}", methods=["POST"])


def pipelined_rate(url, token, bodies):
    """Requests a second, with one request in flight on each of several connections."""
    head = f"POST /api/v1/events HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {token}\r\nContent-Length: "
    requests = [f"{head}{len(body)}\r\n\r\n{body}".encode() for body in bodies]
    sockets = [
        socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) for _ in range(CONNECTIONS)
    ]
    started = time.perf_counter()
    for turn in batches(requests, CONNECTIONS):
        for connection, request in zip(sockets, turn, strict=False):
            connection.sendall(request)
        for connection in sockets[: len(turn)]:
            answer = connection.recv(4096)
            while not answer.endswith(b"}"):
                answer += connection.recv(4096)
            assert answer.startswith(b"HTTP/1.1 200"), answer
    return len(requests) / (time.perf_counter() - started)


def empty_route_rate(bodies):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = (
        f"--interface wsgi --blocking-threads 1 --no-log --port {port} --working-dir {Path(__file__).parent}"
    )
    with subprocess.Popen(
        [sys.executable, "-m", "granian", *options.split(), "bench_events:empty_app"]
    ) as granian:
        try:
            time.sleep(3)
            return max(pipelined_rate(f":{port}", "", bodies) for _ in range(ROUNDS))
        finally:
            granian.terminate()


def bare_rate(store_path, scratch):
    """Events a second when bare pyoxigraph writes the product's own quads, ready made, in the same batches."""
    product = pyoxigraph.Store.read_only(str(store_path))
    graphs = [graph for graph in product.named_graphs() if "/observations" in graph.value]
    quads = [quad for graph in graphs for quad in product.quads_for_pattern(None, None, None, graph)]
    count, store = len({quad.subject for quad in quads}), pyoxigraph.Store(scratch)
    parts = list(batches(quads, len(quads) * BATCH // count))
    return count / seconds(lambda: [store.extend(part) for part in parts])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=30_000)
    parser.add_argument("--viewers", type=int, default=100)
    options = parser.parse_args()
    each = options.events // options.viewers
    with (
        TemporaryDirectory() as scratch,
        table("events a second", "linkedtv", "floor", "ratio", "target") as row,
    ):
        folder = Path(scratch, "data")
        with Server(folder) as server:
            server.api("POST", "/items", list(simulated.items(ITEMS)))
            for viewer in range(options.viewers):
                server.api("PUT", f"/viewers/viewer-{viewer}/consent", {"tracking": True})
            token = server.api("POST", "/tokens", {"role": "player"})["token"]
            send = Connection(server.url, token)
            bodies = [
                json.dumps(batch) for batch in batches(simulated.events(ITEMS, options.viewers, each), BATCH)
            ]
            batched = options.events / seconds(
                lambda: [send("POST", "/api/v1/events", body) for body in bodies]
            )
        floor = bare_rate(folder / "store", Path(scratch, "bare"))
        row(
            "batches of 1,000; bare pyoxigraph",
            f"{batched:,.0f}",
            f"{floor:,.0f}",
            f"{batched / floor:.2f}",
            "0.5",
        )
        live = sorted(
            simulated.events(ITEMS, options.viewers, each // 2, seed=1), key=lambda event: event["time"]
        )
        bodies = list(map(json.dumps, live))
        with Server(folder) as server:
            single = pipelined_rate(server.url, token, bodies)
        floor = empty_route_rate(bodies)
        row(
            "one a request; an empty Flask route",
            f"{single:,.0f}",
            f"{floor:,.0f}",
            f"{single / floor:.3f}",
            "0.125",
        )


if __name__ == "__main__":
    main()
