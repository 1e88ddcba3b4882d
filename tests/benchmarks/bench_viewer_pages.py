"""The viewer's pages and the player, on a simulated catalogue with a three-hour programme.

Gives the CPU time of each request inside the process, so without the network and the browser.
"""

import argparse
import re
import statistics
import time
from contextlib import closing
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import simulated
from measuring import table

from linkedtv.accounts.memberships import Memberships
from linkedtv.batches import batches
from linkedtv.content.model import Item
from linkedtv.engine import Engine
from linkedtv.events.model import Event
from linkedtv.folder import DataFolder
from linkedtv.recommend.training import train
from linkedtv.web.app import create_app

TARGET_MS = 100


def fill(engine, items, events):
    for batch in batches([Item(**item) for item in simulated.items(items)], 5000):
        engine.library.add(batch)
    engine.library.add([Item(**simulated.programme("long", 3 * 3600))])
    engine.recorder.record([Event(**event) for event in simulated.events(items, 10, events)], consented=True)
    train(engine)
    engine.profiles.settle()
    groups, (founder, *others) = Memberships(engine.database), engine.viewers.all()[:4]
    group = groups.found(founder, "Home")
    for viewer in others:
        groups.join(viewer, groups.invite(founder, group.id).code)


def measure(engine):
    browser = create_app(engine).test_client()
    with browser.session_transaction() as session:
        session["token"] = engine.tokens.issue("viewer", viewer=engine.viewers.get("viewer-0")).token

    def milliseconds(path):
        started = time.thread_time()
        assert browser.get(path).status_code == 200
        return 1000 * (time.thread_time() - started)

    with table("Page", "First, ms", "Median of 9, ms", "Target, ms") as row:

        def time_page(path, query=""):
            first, *later = (milliseconds(path + query) for _ in range(10))
            row(path, f"{first:.0f}", f"{statistics.median(later):.0f}", TARGET_MS)

        for path in ("/for-you", "/profile", "/profile/trend", "/start", "/together", "/my-data"):
            time_page(path)
        concept = unescape(re.search(r'data-concept="(.*?)"', browser.get("/profile").text)[1])
        time_page("/profile/evidence", "?" + urlencode({"concept": concept}))
        for path in ("/watch/story-1", "/watch/long", "/api/v1/bags?programme=long"):
            time_page(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=20_000)
    parser.add_argument("--events", type=int, default=500, help="For each viewer")
    parser.add_argument("--data", type=Path, help="Keep the data in this folder, for another run")
    options = parser.parse_args()
    with (
        TemporaryDirectory() as scratch,
        closing(Engine(DataFolder(options.data or Path(scratch)))) as engine,
    ):
        if not engine.viewers.all():
            fill(engine, options.items, options.events)
        print(f"{len(engine.snapshots.current.index.row_of):,} items and chapters")
        measure(engine)


if __name__ == "__main__":
    main()
