"""What upkeep and a viewer's rights cost, each beside the bare operation that it cannot beat.

Usage: python tests/benchmarks/bench_upkeep.py [--events 20000]
"""

import argparse
import random
import shutil
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tabulate import tabulate

from linkedtv.content.model import Item
from linkedtv.engine import Engine
from linkedtv.events.model import Event
from linkedtv.folder import DataFolder
from linkedtv.rights import export, privacy
from linkedtv.rights.history import history
from linkedtv.upkeep.backup import back_up
from linkedtv.upkeep.check import check
from linkedtv.upkeep.rebuild import copy_store, rebuild
from linkedtv.upkeep.restore import restore
from linkedtv.web.app import create_app

EVENTS_PER_VIEWER = 1000
TOPICS = ["Opera", "Berlin", "Jazz", "Association_football", "Paris", "Tennis"]


def milliseconds(job, repeats=1):
    """CPU time, of all threads."""
    started = time.process_time()
    for _ in range(repeats):
        job()
    return 1000 * (time.process_time() - started) / repeats


def fill(engine, count):
    chance = random.Random(1)
    topics = ([{"iri": f"http://dbpedia.org/resource/{chance.choice(TOPICS)}"}] for _ in range(200))
    engine.library.add([Item(id=f"i{number}", entities=topic) for number, topic in enumerate(topics)])
    for viewer in range(count // EVENTS_PER_VIEWER):
        events = [
            Event(
                viewer=f"v{viewer}",
                item=f"i{chance.randrange(200)}",
                action="play",
                position=chance.randrange(1800),
            )
            for _ in range(EVENTS_PER_VIEWER)
        ]
        engine.recorder.record(events, consented=True)
    engine.profiles.settle()
    engine.store.sync()


def while_open(engine, scratch):
    app, viewer = create_app(engine, with_pages=False), engine.viewers.get("v0")
    headers = {"Authorization": f"Bearer {engine.tokens.issue('player').token}"}
    event = {"viewer": "v1", "item": "i1", "action": "play"}
    client = app.test_client()
    request = milliseconds(lambda: client.post("/api/v1/events", json=event, headers=headers), 200)
    with app.test_request_context("/api/v1/events", method="POST", headers=headers):
        yield "rate limit", milliseconds(app.preprocess_request, 20_000), "the request for one event", request
    engine.profiles.settle()
    reading = milliseconds(lambda: [engine.store.triples(graph) for graph in viewer.graphs.all], 3)
    for name, job in {
        "page of history": lambda: history(engine, viewer, 0, 50),
        "export": lambda: export.as_record(engine, viewer),
        "erasure": lambda: privacy.erase(engine, viewer),
    }.items():
        yield name, milliseconds(job), "reading the viewer's graphs", reading
    scanning = milliseconds(lambda: sum(1 for _ in engine.store.oxigraph))
    yield "check", milliseconds(lambda: check(engine)), "reading every statement", scanning
    backup = milliseconds(lambda: back_up(engine, scratch / "backup"))
    yield (
        "backup",
        backup,
        "copying its files",
        milliseconds(lambda: shutil.copytree(scratch / "backup", scratch / "copy")),
    )


def while_closed(folder, scratch):
    opening = milliseconds(lambda: Engine(DataFolder(scratch / "copy")).close())
    yield "restore", milliseconds(lambda: restore(folder, scratch / "backup")), "opening a copy", opening
    loading = milliseconds(lambda: copy_store(folder, DataFolder(scratch)))
    yield "rebuild", milliseconds(lambda: rebuild(folder)), "bulk loading the store", loading


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=20_000)
    count = parser.parse_args().events
    with TemporaryDirectory() as scratch:
        folder = DataFolder(Path(scratch, "data"))
        with closing(Engine(folder)) as engine:
            fill(engine, count)
            print(
                f"{count:,} simulated events, {EVENTS_PER_VIEWER:,} a viewer; {len(engine.store.oxigraph):,} statements"
            )
            rows = list(while_open(engine, Path(scratch)))
        rows += while_closed(folder, Path(scratch))
    print(tabulate(rows, ["job", "CPU ms", "beside", "CPU ms"], floatfmt=",.3f"))


if __name__ == "__main__":
    main()
