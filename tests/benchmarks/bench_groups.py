"""The group strategies on real households (CAMRa 2011), beside one member's list and the popular list."""

import argparse
import gzip
import sys
from collections import defaultdict
from pathlib import Path
from typing import get_args

import numpy as np
from tabulate import tabulate

sys.path.insert(0, str(Path(__file__).parents[1]))

from linkedtv.recommend.groups import GroupStrategy, Member, group_scores
from linkedtv.recommend.ranking import offered_rows
from linkedtv.recommend.scoring import terms_of
from rated_catalogue import SHARED_DATA, ndcg, profile_of, rating, trained_snapshot, with_margin

LIKED_FROM = 70
BASELINE = "one member's list"


def read_lines(path):
    with gzip.open(path, "rt") as file:
        return [line.split() for line in file]


def read_ratings(path):
    rated = defaultdict(dict)
    for rater, item, points in read_lines(path):
        rated[rater][item] = int(points)
    return rated


def split(households, rated, seed):
    """Hide a fifth of the films that anyone in a household rated, from all of its members."""
    random, known, hidden = np.random.default_rng(seed), {}, {}
    for household, members in households.items():
        films = sorted({item for member in members for item in rated[member]})
        hidden[household] = {item for item in films if random.random() < 0.2}
        for member in members:
            known[member] = {
                item: rating((points - 50) / 50)
                for item, points in rated[member].items()
                if item not in hidden[household]
            }
    return known, hidden


def measure(snapshot, members, likes):
    """By method, nDCG@10 for the whole household and for the member who is served worst."""
    offered = offered_rows(snapshot.index, [member.profile for member in members], 0)
    gains = np.array([[item in liked for item in snapshot.index.items] for liked in likes], float)[:, offered]
    lists = {
        "popular": [terms_of(profile_of({}, snapshot), 0).totals],
        BASELINE: [terms_of(member.profile, 0).totals for member in members],
    } | {strategy: [group_scores(members, strategy, 0)] for strategy in get_args(GroupStrategy)}

    def served(scores):
        return ndcg(scores[offered], gains.sum(axis=0)), min(ndcg(scores[offered], own) for own in gains)

    return {method: np.mean([served(scores) for scores in found], axis=0) for method, found in lists.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED_DATA / "households")
    parser.add_argument("--validation", action="store_true", help="another split, for choosing settings")
    parser.add_argument("--households", type=int, default=290)
    options = parser.parse_args()
    households = {
        name: members.split(",") for name, members in read_lines(options.data / "groupMember.txt.gz")
    }
    rated = read_ratings(options.data / "userRatingTrain.txt.gz")
    known, hidden = split(households, rated, int(options.validation))
    snapshot = trained_snapshot(sorted({item for films in rated.values() for item in films}), known.values())
    results = []
    for household, names in list(households.items())[: options.households]:
        likes = [
            {item for item in hidden[household] if rated[name].get(item, 0) >= LIKED_FROM} for name in names
        ]
        if all(likes):
            members = [Member(profile_of(known[name], snapshot), known[name], True) for name in names]
            results.append(measure(snapshot, members, likes))
    found = {method: np.array([result[method] for result in results]) for method in results[0]}
    rows = [
        [method]
        + [
            cell
            for own, single in zip(values.T, found[BASELINE].T, strict=True)
            for cell in (f"{own.mean():.4f}", "" if method == BASELINE else with_margin(own - single))
        ]
        for method, values in found.items()
    ]
    headers = [
        f"nDCG@10, {len(results)} households",
        "household",
        "against one",
        "worst served",
        "against one",
    ]
    print(tabulate(rows, headers, disable_numparse=True))


if __name__ == "__main__":
    main()
