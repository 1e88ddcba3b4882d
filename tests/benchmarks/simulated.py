"""A simulated news catalogue and audience, of any size, over the starter knowledge base."""

import csv
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files

import numpy as np

DBR = "http://dbpedia.org/resource/"
START = datetime(2025, 1, 1, tzinfo=UTC)
THEMES = 200
CUE_SECONDS, CHAPTER_SECONDS = 4, 120


@cache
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


def stories(count, seed=0):
    """The items, each with 60 words drawn by Zipf's law."""
    chance = np.random.default_rng(seed + 1)
    for story in items(count, seed):
        yield story | {"lang": "en", "text": " ".join(f"w{rank % 50_000}" for rank in chance.zipf(1.1, 60))}


def sentences(count, seed=0):
    """Each names an entity, for the linker to find."""
    names = np.random.default_rng(seed).choice(starter_names(), count)
    return [f"There is more news about {name.replace('_', ' ')} today." for name in names]


def programme(item_id, seconds, seed=0):
    """Three hours have 2,700 cues and 90 chapters."""
    starts = range(0, seconds, CUE_SECONDS)
    return {
        "id": item_id,
        "title": f"The news in {seconds // 60} minutes",
        "lang": "en",
        "cues": [
            {"start": start, "end": start + CUE_SECONDS, "text": line}
            for start, line in zip(starts, sentences(len(starts), seed), strict=True)
        ],
        "chapters": [
            {"id": f"{item_id}-{number}", "start": start, "title": f"Part {number}"}
            for number, start in enumerate(range(0, seconds, CHAPTER_SECONDS))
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
