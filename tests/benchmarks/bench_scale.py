"""A simulated broadcaster over HTTP: training, start-up, lists and freshness, with the scoring query beside them.

The default is a tenth of the full size, which is --items 100000 --viewers 10000.
"""

import argparse
import json
import statistics
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import simulated
from measuring import Connection, median_ms, peak_megabytes, seconds, table

from linkedtv.batches import batches
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from linkedtv.graph.queries import query
from linkedtv.graph.terms import iri, number
from running import Server

EVENTS_EACH = 100
LONG_HISTORY = 1000
THREE_HOURS = 3 * 3600


def fill(folder, items, viewers, row):
    def post_all(path, records, size, **params):
        for batch in batches(records, size):
            server.api("POST", path, batch, **params)
        server.api("POST", "/profiles/settle")

    with Server(folder) as server:
        row(
            f"import {items:,} items",
            f"{seconds(lambda: post_all('/items', simulated.items(items), 2000)):.0f} s",
        )
        server.api("POST", "/items", simulated.programme("long", THREE_HOURS))
        events = simulated.events(items, viewers, EVENTS_EACH)
        took = seconds(lambda: post_all("/events", events, 10_000, consented=True))
        row(f"import {viewers * EVENTS_EACH:,} events, and store {viewers:,} profiles", f"{took:.0f} s")
        post_all("/events", simulated.events(items, 1, LONG_HISTORY, prefix="heavy"), 10_000, consented=True)
        row("peak memory while importing", f"{peak_megabytes(server):,} MB")


def train(folder, row):
    with Server(folder) as server:
        row("train", f"{seconds(lambda: server.api('POST', '/train')):.0f} s")
        row("store all profiles again", f"{seconds(lambda: server.api('POST', '/profiles/settle')):.0f} s")
        row("peak memory while training", f"{peak_megabytes(server):,} MB")


def serve(folder, viewers, row):
    started = time.perf_counter()
    with Server(folder) as server:
        row("server ready", f"{time.perf_counter() - started:.1f} s")
        send = Connection(server.url, server.token)

        def top_ten(viewer):
            return send("GET", f"/api/v1/viewers/{viewer}/recommendations?top=10")

        def react_and_list(number):
            event = {"viewer": "heavy-0", "item": f"story-{number}", "action": "thumbs_up"}
            send("POST", "/api/v1/events", json.dumps(event))
            top_ten("heavy-0")

        row("the first list after the start", f"{seconds(lambda: top_ten('heavy-0')):.1f} s")
        time.sleep(6)
        sample = [f"viewer-{number}" for number in range(min(viewers, 200))]
        row("top 10 with reasons, a viewer's first", f"{median_ms(top_ten, sample):.1f} ms")
        server.api("POST", "/profiles/settle")
        listed = statistics.median(median_ms(top_ten, sample) for _ in range(3))
        row("top 10 with reasons", f"{listed:.1f} ms")
        row(
            f"from an event to the new list, after {LONG_HISTORY:,} events",
            f"{median_ms(react_and_list, range(60)):.1f} ms",
        )
        server.api("POST", "/profiles/settle")
        time_other_routes(server, send, sample[:20], row)
        time_editing(server, send, row)
        row("peak memory while serving", f"{peak_megabytes(server):,} MB")
    return listed


def time_other_routes(server, send, sample, row):
    row(
        "a profile",
        f"{median_ms(lambda viewer: send('GET', f'/api/v1/viewers/{viewer}/profile'), sample):.1f} ms",
    )
    words = [name.replace("_", "+") for name in simulated.starter_names()[::40] if name.isascii()] + [
        "sport",
        "politics",
    ]
    row(
        "the first search, which builds the text index if there is none",
        f"{seconds(lambda: send('GET', '/api/v1/search?q=news')):.1f} s",
    )
    row("a search", f"{median_ms(lambda word: send('GET', f'/api/v1/search?q={word}'), words):.1f} ms")
    for path in ("/profile", "/for-you", "/my-data", "/watch/story-7"):
        browsers = [
            Connection(server.url, server.api("POST", f"/viewers/{viewer}/tokens")["token"])
            for viewer in sample
        ]
        row(
            f"the page {path}",
            f"{median_ms(lambda browser, path=path: browser('GET', path), browsers):.0f} ms",
        )
    for path in ("/editor", "/dashboard", "/ontology", "/editor/item/long", "/watch/long"):
        first, *later = (1000 * seconds(lambda path=path: send("GET", path)) for _ in range(8))
        row(f"the page {path}", f"{statistics.median(later):.0f} ms; the first time {first:,.0f} ms")


def time_editing(server, send, row):
    def publish_and_list(story):
        send("POST", "/api/v1/items", json.dumps(story | {"id": "flash"}))
        send("GET", "/api/v1/viewers/viewer-0/recommendations")

    row("from a new item to the next list", f"{median_ms(publish_and_list, simulated.items(7)):.0f} ms")
    server.api("POST", "/items", simulated.programme("fresh", THREE_HOURS) | {"draft": True})
    took = seconds(lambda: send("GET", "/editor/item/fresh"))
    row("the editor, straight after a programme's import", f"{1000 * took:.0f} ms")
    for item_id in ("flash", "fresh"):
        server.api("DELETE", f"/items/{item_id}")


def time_scoring_query(folder):
    with closing(Engine(DataFolder(folder))) as engine:
        viewer = engine.viewers.get("viewer-0")
        # The query reads the stored profile, which this brings up to date.
        engine.profiles.get(viewer)
        engine.profiles.settle()
        graphs = {"stated": viewer.graphs.stated, "profile": viewer.graphs.profile}
        question = query("recommend/scores.rq", viewer=iri(viewer.iri), now=number(time.time()), **graphs)
        return 1000 * seconds(lambda: engine.store.select(f"{question} LIMIT 10"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=10_000)
    parser.add_argument("--viewers", type=int, default=1000)
    parser.add_argument("--folder", type=Path, help="keep the data here, to run the steps one by one")
    parser.add_argument("--steps", nargs="+", default=["fill", "train", "serve", "query"])
    options = parser.parse_args()
    with TemporaryDirectory() as scratch, table("measure", "linkedtv") as row:
        folder = options.folder or Path(scratch)
        if "fill" in options.steps:
            fill(folder, options.items, options.viewers, row)
        if "train" in options.steps:
            train(folder, row)
        if "serve" in options.steps:
            listed = serve(folder, options.viewers, row)
            if "query" in options.steps:
                queried = time_scoring_query(folder)
                row(
                    "top 10 by the scoring query",
                    f"{queried:,.0f} ms, {queried / listed:,.0f} times the list",
                )


if __name__ == "__main__":
    main()
