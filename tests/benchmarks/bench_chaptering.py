"""Proposed chapters against the true ones, on bulletins joined from news articles with simulated cue times.

Settings are tuned on Reuters stories and one half of News-100. Wikinews and the other half are reported.
"""

import argparse
import gzip
import json
import math
import random
import re
import textwrap
import time
from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import mean

from tabulate import tabulate

from linkedtv.content.chaptering import SHORTEST_CHAPTER, Settings, propose_chapters
from linkedtv.content.model import Cue

TOLERANCE = 5
# Median seconds of silence after a sentence and after a story, and the share of sentences that a clip follows.
TIMINGS = {"pauses": (0.4, 1.3, 0.06), "no pauses": (0, 0, 0)}
GRID = {
    "word_prior": (0.03, 0.06, 0.1, 0.2, 0.4, 0.8),
    "frequency_power": (0, 0.25, 0.5, 0.75, 1),
    "total_prior": (50, 100, 150, 200, 300, 450, 700, 1200),
    "boundary_price": (2, 4, 6, 8, 11, 14, 18, 24),
    "pause_weight": (0, 2, 3, 4, 6, 8),
    "least_gain": (-1, 0, 0.05, 0.1, 0.15, 0.2, 0.3),
}
PAUSE_THRESHOLDS = (0.8, 1, 1.25, 1.5, 2, 3)


def sentences(text):
    return re.split(r"(?<=[a-zäöüß]{2}[.!?])\s+(?=[A-ZÄÖÜ\"“„])", " ".join(text.split()))


def load_stories(data):
    def lines(path, opener=open):
        with opener(data / path, "rt", encoding="utf-8") as file:
            return [json.loads(line) for line in file]

    def is_prose(text):
        return len(text.split()) >= 150 and sum(map(str.isdigit, text)) < 0.02 * len(text)

    # Headlines, datelines and sign-offs would give the boundaries away.
    reuters = [
        story["text"].rsplit(".", 1)[0] + "."
        for story in lines("reuters/modapte-top10.jsonl.gz", gzip.open)
        if is_prose(story["text"])
    ]
    german = [
        re.sub(r"^.{0,200}?\(dpa[^)]*\) ?[-–]", "", one["text"].strip())
        for one in lines("linking/news-100.jsonl")
    ]
    german = [text for text in german if len(text.split()) >= 60]
    wikinews = [
        " ".join(
            part for part in article["text"].split("\n\n")[1:] if part.rstrip().endswith((".", '"', "”"))
        )
        for article in lines("news/wikinews.jsonl")
    ]
    tuning = {"Reuters": reuters[:600], "News-100, first half": german[::2]}
    return tuning, {"Wikinews": wikinews, "News-100, second half": german[1::2]}


def bulletin(stories, timing, rng, most_words=(60, 400)):
    """Cues of two subtitle lines at about 2.5 words a second, and the times at which a new story starts."""
    after_sentence, after_story, clip_share = TIMINGS[timing]
    cues, starts, now = [], [], 0.0
    for story in stories:
        starts.append(now)
        words_left = rng.randint(*most_words)
        for sentence in sentences(story):
            for line in textwrap.wrap(sentence, 74):
                length = max(1, len(line.split()) / rng.uniform(2.2, 2.8))
                cues.append(Cue(start=now, end=now + length, text=line))
                now += length + 0.08
            words_left -= len(sentence.split())
            if words_left <= 0:
                break
            now += (
                rng.uniform(2, 6)
                if rng.random() < clip_share
                else after_sentence * rng.lognormvariate(0, 0.6)
            )
        now = cues[-1].end + 0.08 + after_story * rng.lognormvariate(0, 0.6)
    return cues, starts[1:]


def bulletins(stories, timing, count):
    rng = random.Random(1)
    return [bulletin(rng.sample(stories, rng.randint(2, 12)), timing, rng) for _ in range(count)]


def single_stories(stories, timing, count):
    """The longest stories, whole: those are the hardest to leave undivided."""
    rng = random.Random(2)
    return [
        bulletin([story], timing, rng, (10_000, 10_000))[0] for story in sorted(stories, key=len)[-count:]
    ]


def proposed(cues, settings):
    return [chapter.start for chapter in propose_chapters(cues, settings)[1:]]


def equal_lengths(cues, count):
    return [cues[-1].end * number / (count + 1) for number in range(1, count + 1)]


def at_pauses(cues, threshold):
    starts = [0]
    for earlier, later in pairwise(cues):
        if later.start - earlier.end >= threshold and later.start - starts[-1] >= SHORTEST_CHAPTER:
            starts.append(later.start)
    return starts[1:]


def boundary_f1(found, true):
    hits = sum(any(abs(start - other) <= TOLERANCE for other in found) for start in true)
    return 2 * min(hits, len(found)) / (len(found) + len(true))


def window_errors(cues, found, true):
    """Pk and WindowDiff over cues, with a window of half the mean true chapter."""
    window = max(1, round(len(cues) / (len(true) + 1) / 2))
    ours, theirs = ([bisect_left(starts, cue.start + 1e-6) for cue in cues] for starts in (found, true))
    spans = [
        (ours[at + window] - ours[at], theirs[at + window] - theirs[at]) for at in range(len(cues) - window)
    ]
    return mean(bool(one) != bool(other) for one, other in spans), mean(one != other for one, other in spans)


def measure(cases, method):
    rows = []
    for cues, true in cases:
        found = method(cues, true)
        rows.append((boundary_f1(found, true), *window_errors(cues, found, true)))
    return [mean(column) for column in zip(*rows, strict=True)]


def left_whole(singles, settings):
    return mean(not proposed(cues, settings) for cues in singles)


def tune(tuning, count):
    """Coordinate ascent on boundary F1, plus a little for leaving single stories whole."""
    cases = [
        case
        for stories in tuning.values()
        for timing in TIMINGS
        for case in bulletins(stories, timing, count)
    ]
    singles = [cues for stories in tuning.values() for cues in single_stories(stories, "pauses", 2 * count)]
    scores = {}

    def score(settings):
        if settings not in scores:
            f1 = mean(boundary_f1(proposed(cues, settings), true) for cues, true in cases)
            scores[settings] = f1 + 0.25 * left_whole(singles, settings)
        return scores[settings]

    best, before = Settings(), -math.inf
    while score(best) > before:
        before = score(best)
        for name, values in GRID.items():
            best = max([best, *(replace(best, **{name: value}) for value in values)], key=score)
        print(f"{score(best):.3f} {best}", flush=True)


def report(tuning, reported, count):
    practice = [case for stories in tuning.values() for case in bulletins(stories, "pauses", count)]
    threshold = max(
        PAUSE_THRESHOLDS, key=lambda one: measure(practice, lambda cues, _: at_pauses(cues, one))[0]
    )
    methods = {
        "proposed": lambda cues, _: proposed(cues, Settings()),
        f"pauses of {threshold} s": lambda cues, _: at_pauses(cues, threshold),
        "equal lengths, true count": lambda cues, true: equal_lengths(cues, len(true)),
    }
    rows = [
        (name, timing, label, *measure(bulletins(stories, timing, count), method))
        for name, stories in reported.items()
        for timing in TIMINGS
        for label, method in methods.items()
    ]
    print(
        tabulate(
            rows, ["stories", "cue times", "method", f"F1 ±{TOLERANCE} s", "Pk", "WindowDiff"], floatfmt=".2f"
        )
    )
    for name, stories in reported.items():
        whole = left_whole(single_stories(stories, "pauses", 24), Settings())
        print(f"{name}: {whole:.0%} of the 24 longest articles, each alone, get no chapters")
    cues, _ = bulletin(tuning["Reuters"][:120], "pauses", random.Random(3))
    started = time.process_time()
    propose_chapters(cues)
    print(f"{cues[-1].end / 3600:.1f} hours, {len(cues)} cues: {time.process_time() - started:.2f} s of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[3] / "shared" / "data")
    parser.add_argument("--bulletins", type=int, default=40, help="for each set of stories and cue times")
    parser.add_argument("--tune", action="store_true")
    arguments = parser.parse_args()
    tuning, reported = load_stories(arguments.data)
    if arguments.tune:
        tune(tuning, arguments.bulletins)
    else:
        report(tuning, reported, arguments.bulletins)


if __name__ == "__main__":
    main()
