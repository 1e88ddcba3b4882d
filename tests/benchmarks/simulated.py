"""A simulated news catalogue and audience, of any size, over the starter knowledge base."""

import csv
from datetime import UTC, datetime, timedelta
from importlib.resources import files

import numpy as np

DBR = "http://dbpedia.org/resource/"
START = datetime(2025, 1, 1, tzinfo=UTC)
THEMES = 200


def starter_names():
    names = []
    for path in sorted(files("linkedtv.knowledge").joinpath("starter").iterdir(), key=lambda path: path.name):
        lines = (line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#"))
        names += [row["name"] for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)]
    return names


def items(count, seed=0):
    """Each story has three entities of its theme, two common ones, and one from a long tail."""
    chance, names = np.random.default_rng(seed), starter_names()
    common = chance.permutation(len(names))
    for number in range(count):
        theme = number % THEMES * len(names) // THEMES
        picked = {names[(theme + step) % len(names)] for step in chance.integers(15, size=3)}
        picked |= {names[common[rank % len(names)]] for rank in chance.zipf(1.2, size=2)}
        yield {
            "id": f"story-{number}",
            "title": " and ".join(sorted(picked)[:3]).replace("_", " "),
            "published": (START + timedelta(minutes=5 * number)).isoformat(),
            "entities": [
                {"iri": DBR + name, "degree": round(chance.uniform(0.3, 1), 2)}
                for name in [*sorted(picked), f"Local_subject_{chance.integers(count // 2 + 1)}"]
            ],
        }


def events(item_count, viewers, each, seed=0, prefix="viewer"):
    """Each viewer likes five themes, mostly their better-known stories, and skips others."""
    chance = np.random.default_rng(seed)
    per_theme = max(item_count // THEMES, 1)
    for viewer in range(viewers):
        themes = chance.integers(THEMES, size=5)
        for number in range(each):
            liked = chance.random() < 0.7
            theme = chance.choice(themes) if liked else chance.integers(THEMES)
            yield {
                "id": f"{seed}-{number}",
                "viewer": f"{prefix}-{viewer}",
                "item": f"story-{(int(per_theme * chance.random() ** 3) * THEMES + theme) % item_count}",
                "action": "thumbs_up" if liked else "seek+",
                "time": (START + timedelta(hours=number, seconds=viewer)).isoformat(),
            }
