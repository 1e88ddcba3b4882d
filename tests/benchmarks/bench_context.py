"""Micro-profiles beside the context-free profile: on real contexts, and on made-up contexts of real ratings."""

import argparse
import csv
import sys
from collections import defaultdict
from functools import partial
from gzip import open as open_gzip
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from tabulate import tabulate

sys.path.insert(0, str(Path(__file__).parents[1]))

from linkedtv.profiles.emphasis import emphasis_on
from linkedtv.recommend.scoring import terms_of
from rated_catalogue import SHARED_DATA, ndcg, profile_of, rating, trained_snapshot, with_margin

FACTORS = ("Time", "Location", "Companion")
SHARPNESSES = (1, 3, 10, 30)


class Case(NamedTuple):
    """One viewer in one context: how well each situation fits it, and the gain of each row to be ranked."""

    viewer: str
    interests: dict
    fits: dict
    rows: np.ndarray
    gains: np.ndarray


def read_csv(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def depaul(data, seed):
    """Hold out whole films of each viewer, and order those rated in one situation by their stars."""
    random, rated = np.random.default_rng(seed), defaultdict(lambda: defaultdict(dict))
    for line in read_csv(data / "context" / "depaul-ratings.csv"):
        situation = " ".join(line[name] for name in FACTORS)
        rated[line["userid"]][line["itemid"]][situation] = (int(line["rating"]) - 3) / 2
    items = sorted({item for films in rated.values() for item in films})
    known, cases = {}, []
    for viewer, films in rated.items():
        # As in the engine, a film's last rating is its interest, in all the situations that it was rated in.
        known[viewer] = {
            item: rating([*stars.values()][-1], 0, stars)
            for item, stars in films.items()
            if random.random() < 0.6
        }
        held = defaultdict(dict)
        for item in sorted(films.keys() - known[viewer].keys()):
            for situation, value in films[item].items():
                held[situation][items.index(item)] = value + 1
        situations = {situation for stars in films.values() for situation in stars}
        for asked, gains in held.items():
            if "NA" not in asked and len(set(gains.values())) > 1:
                fits = {other: np.mean(np.char.equal(asked.split(), other.split())) for other in situations}
                cases.append(
                    Case(viewer, known[viewer], fits, np.array([*gains]), np.array([*gains.values()]))
                )
    return [(trained_snapshot(items, known.values()), cases)]


def film_degrees(data, films):
    row_of, column_of, places = {f"<{film['entity']}>": row for row, film in enumerate(films)}, {}, set()
    with open_gzip(data / "movies" / "facts.nt.gz", "rt", encoding="utf-8") as file:
        for subject, _, fact in (line.split(" ", 2) for line in file):
            if subject in row_of and fact.startswith("<"):
                places.add((row_of[subject], column_of.setdefault(fact, len(column_of))))
    rows, columns = np.array(sorted(places)).T
    return csr_array((np.full(len(rows), 0.7), (rows, columns)), shape=(len(films), len(column_of)))


def shared_sets(data, seed, viewers):
    """Cases in which two real viewers share an account, a context each; and in which contexts are coin tosses."""
    random, films, rated = (
        np.random.default_rng(seed),
        read_csv(data / "movies" / "items.csv"),
        defaultdict(dict),
    )
    items = [film["item"] for film in films]
    for line in read_csv(data / "movies" / "ratings.csv"):
        rated[line["viewer"]][line["item"]] = min(max((float(line["rating"]) - 3) / 2, -1), 1)
    known = {
        viewer: {item: rating(value, 0, [viewer]) for item, value in values.items() if random.random() < 0.8}
        for viewer, values in rated.items()
    }
    snapshot = trained_snapshot(items, known.values(), film_degrees(data, films))

    def case(viewer, interests, situation):
        rows = np.array([row for row, item in enumerate(items) if item not in interests])
        gains = np.array([rated[viewer].get(items[row], 0) >= 0.5 for row in rows], dtype=float)
        return [Case(viewer, interests, {situation: 1.0}, rows, gains)] if gains.any() else []

    # Validation and test take different viewers.
    sample = random.permutation(sorted(rated)[seed % 2 :: 2])[:viewers].tolist()
    paired, tossed = [], []
    for viewer, other in zip(sample, np.roll(sample, 1).tolist(), strict=True):
        paired += case(viewer, known[other] | known[viewer], viewer)
        coins = {
            item: rating(own.value, 0, [random.choice(["heads", "tails"])])
            for item, own in known[viewer].items()
        }
        tossed += case(viewer, coins, "heads")
    return [(snapshot, paired)], [(snapshot, tossed)]


def fixed_emphasis(elsewhere, _interests, _index, fits):
    return lambda interest: max(elsewhere, *(fits.get(situation, 0) for situation in interest.situations))


def by_viewer(runs, emphasis):
    """Each viewer's mean nDCG@10."""
    found = defaultdict(list)
    for snapshot, cases in runs:
        for case in cases:
            profile = profile_of(
                case.interests, snapshot, emphasis(case.interests, snapshot.index, case.fits)
            )
            found[case.viewer].append(ndcg(terms_of(profile, 0).totals[case.rows], case.gains))
    return np.array([np.mean(values) for values in found.values()])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED_DATA)
    parser.add_argument("--validation", action="store_true", help="other splits, with a grid of settings")
    parser.add_argument("--viewers", type=int, default=300, help="for the made-up contexts")
    parser.add_argument("--splits", type=int, default=5, help="for the real contexts")
    options = parser.parse_args()
    first = 101 if options.validation else 0
    paired, tossed = shared_sets(options.data, first, options.viewers)
    sets = {
        "DePaulMovie": [run for seed in range(options.splits) for run in depaul(options.data, first + seed)],
        "two tastes, one account": paired,
        "meaningless contexts": tossed,
    }
    methods = {
        "micro-profile": emphasis_on,
        "only events that fit": partial(fixed_emphasis, 0),
        "other events count a fifth": partial(fixed_emphasis, 0.2),
    } | {
        f"sharpness {sharpness}": partial(emphasis_on, sharpness=sharpness)
        for sharpness in (SHARPNESSES if options.validation else ())
    }
    rows = []
    for name, runs in sets.items():
        general = by_viewer(runs, lambda *_: None)
        chance = np.mean([ndcg(0 * case.gains, case.gains) for _, cases in runs for case in cases])
        rows += [
            (name, "random order", f"{chance:.4f}", ""),
            ("", "context-free", f"{general.mean():.4f}", ""),
        ]
        for method, emphasis in methods.items():
            found = by_viewer(runs, emphasis)
            rows.append(("", method, f"{found.mean():.4f}", with_margin(found - general)))
    print(tabulate(rows, ["data", "profile", "nDCG@10", "against context-free"], disable_numparse=True))


if __name__ == "__main__":
    main()
