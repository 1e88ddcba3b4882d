"""The editor's pages and operations, on a large catalogue with a three-hour programme.

Each figure is the median CPU time of a request within this process, so it leaves out waiting for the disk.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from tabulate import tabulate

from linkedtv.batches import batches
from linkedtv.cli.sample_data import sample_items
from linkedtv.content.model import Item
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder

sys.path.insert(0, str(Path(__file__).parents[1]))
from api_client import DBR, ApiClient, about

PREFIXES = ["ang", "berl", "fc b", "euro", "new y", "clim", "par", "uni", "joh"]


def fill(engine, count):
    """One item in a thousand is about the entity that is corrected later."""
    items = (
        Item(**about(f"n{number}", *["Angela_Merkel"] * (number % 1000 == 0), title=f"Story number {number}"))
        for number in range(count)
    )
    for batch in batches(items, 10_000):
        engine.library.add(batch)
    lines = [cue.text for item in sample_items() if item.lang == "en" for cue in item.cues]
    cues = [
        {"start": 4 * place, "end": 4 * place + 3.5, "text": line}
        for place, line in enumerate(islice(cycle(lines), 2700))
    ]
    chapters = [
        {"id": f"c{number}", "start": 120 * number, "title": f"Part {number}"} for number in range(90)
    ]
    engine.library.add([Item(id="long", lang="en", draft=True, cues=cues, chapters=chapters)])


def timed(name, target, call, turns=9):
    times = []
    for turn in range(turns):
        start = time.thread_time()
        assert call(turn).status_code < 300
        times.append(1000 * (time.thread_time() - start))
    return name, round(times[0]), round(statistics.median(times[1:])), target


def measure(api):
    def page(path):
        return api.client.get(path, headers={"Authorization": f"Bearer {api.engine.tokens.local}"})

    def edit(op, **fields):
        return api.send("POST", "/editing/items/long", {"op": op, **fields})

    def correct(turn):
        types = ["dbo:Scientist"] * (1 - turn % 2)
        return api.send("PUT", "/editing/corrections", {"entity": DBR + "Angela_Merkel", "types": types})

    yield timed("Work list", 100, lambda _: page("/editor"))
    yield timed("Work list, searched", 100, lambda turn: page(f"/editor?q=number+{turn}7"))
    yield timed("Editor page, three hours", 100, lambda turn: page(f"/editor/item/long?chapter=c{turn}"))
    yield timed(
        "Autocomplete", 20, lambda turn: api.send("GET", "/editing/entities", q=PREFIXES[turn], top=8)
    )
    for state, first in (("draft", 0), ("published", 20)):
        edit("draft" if state == "draft" else "publish")
        yield timed(
            f"Accept, {state}",
            None,
            lambda turn, at=first: edit("accept_all", chapter=f"c{at + turn}", threshold=0),
        )
        yield timed(f"Split, {state}", None, lambda turn, at=first: edit("split", at=120 * (at + turn) + 60))
    yield timed("Correct a type", 1000, correct)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument(
        "--knowledge", type=Path, help="the knowledge/ folder of a data folder, after `kb import`"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = DataFolder(Path(scratch) / "data")
        folder.create()
        if arguments.knowledge:
            shutil.copytree(arguments.knowledge, folder.knowledge, dirs_exist_ok=True)
        with closing(Engine(folder)) as engine:
            api = ApiClient(engine)
            fill(engine, arguments.items)
            rows = list(measure(api))
    print(tabulate(rows, [f"{arguments.items:,} items", "first, ms", "then, ms", "target, ms"]))


if __name__ == "__main__":
    main()
