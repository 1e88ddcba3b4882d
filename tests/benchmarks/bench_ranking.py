"""Ranking accuracy through the `linkedtv` command, and the cost of both fits on a simulated catalogue."""

import argparse
import os
import re
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import numpy as np
from scipy.sparse import csr_array
from tabulate import tabulate

from linkedtv.profiles.fitting import fit_profile
from linkedtv.recommend.audience_fitting import fit_audience
from linkedtv.snapshots.model import Catalogue, History
from linkedtv.snapshots.weighing import focus_of

SHARED = Path(__file__).parents[3] / "shared"
TARGETS = {"known items": ([], 1.05), "unseen items": (["--cold"], 1.18)}
CONCEPTS_PER_ITEM = 60
CLUBS = 20


def accuracy(checker, data, validation):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for name, (options, target) in TARGETS.items():
        command = [sys.executable, checker, data, *options, *(["--validation"] if validation else [])]
        printed = subprocess.check_output(command, env=os.environ | {"PATH": path}, text=True)
        print(f"{name}: {printed.strip()}", file=sys.stderr)
        ours, peer, theirs, ratio = re.search(r"linkedtv (\S+), (\S+) (\S+), ratio (\S+)", printed).groups()
        yield name, ours, f"{peer} {theirs}", ratio, target


def simulated_catalogue(random, items):
    """Twice as many concepts as items, a few of them nearly universal."""
    columns = (2 * items * random.random(items * CONCEPTS_PER_ITEM) ** 5).astype(np.int32)
    starts = np.arange(items + 1) * CONCEPTS_PER_ITEM
    degrees = csr_array((np.ones(len(columns)), columns, starts), shape=(items, 2 * items))
    degrees.sum_duplicates()
    degrees.data = random.uniform(0.2, 1, degrees.nnz)
    focus = np.array([focus_of(row) for row in np.split(degrees.data, degrees.indptr[1:-1])])
    return Catalogue(degrees, focus, items, np.bincount(degrees.indices, minlength=2 * items))


def simulated_history(random, items, entries):
    """Half from the viewer's own corner of the catalogue, and half from what is popular."""
    own = (random.integers(CLUBS) + random.random(entries) ** 2) * items / CLUBS
    popular = random.random(entries) ** 4 * items
    seen = random.permutation(np.unique(np.r_[own, popular].astype(np.intp)))[:entries]
    seconds = np.sort(random.uniform(0, 3e7, len(seen)))
    return History(seen, random.choice([-1, 0, 0.5, 1], len(seen)), seconds, np.ones(len(seen)))


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def cost(items):
    random = np.random.default_rng(0)
    catalogue = simulated_catalogue(random, items)
    lengths = random.lognormal(4.1, 1, items // 10).astype(int) + 1
    histories = [simulated_history(random, items, entries) for entries in lengths]
    audience, seconds = timed(fit_audience, histories, catalogue)
    events = sum(len(history.items) for history in histories)
    yield f"audience, {len(histories):,} viewers and {events:,} events (CPU s)", seconds, 120
    yield "peak memory, with the input (MB)", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, 1200
    yield "neighbour links (millions)", audience.neighbours.nnz / 1e6, 1.5
    for entries, target in ((70, 1), (1_000, 12), (10_000, 12)):
        samples = [simulated_history(random, items, entries) for _ in range(50)]
        times = [
            timed(fit_profile, history, catalogue, audience, np.empty(0, np.intp))[1] for history in samples
        ]
        yield f"profile, up to {entries:,} entries (median CPU ms)", 1000 * median(times), target


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED / "data" / "movies")
    parser.add_argument("--checker", type=Path, default=SHARED / "tools" / "check_ranking.py")
    parser.add_argument("--validation", action="store_true", help="the splits for choosing settings")
    parser.add_argument("--items", type=int, default=20_000, help="the targets for cost are for 100000")
    parser.add_argument("--only", choices=["accuracy", "cost"])
    options = parser.parse_args()
    if options.only != "accuracy":
        print(
            tabulate(cost(options.items), [f"{options.items:,} items", "measured", "target"], floatfmt=".1f"),
            "\n",
        )
    if options.only != "cost":
        rows = accuracy(options.checker, options.data, options.validation)
        print(tabulate(rows, ["nDCG@10", "linkedtv", "peer", "ratio", "target"], disable_numparse=True))


if __name__ == "__main__":
    main()
