"""Linking quality on three gold sets, and speed beside spaCy's small NER.

F1 is micro F1 on exact span and entity. A link on a span that the gold data marks as having no entity is
ignored, and concepts count only for the Spotlight corpus. Speed is CPU time over one pass of unseen news.
"""

import argparse
import gzip
import json
import multiprocessing
import os
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from math import nan
from pathlib import Path
from urllib.parse import unquote

import spacy
from tabulate import tabulate

from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.importing import import_dumps
from linkedtv.linking.linker import Linker

DATA = Path(__file__).parents[3] / "shared" / "data"
TARGETS = {"reuters-128": 0.50, "news-100": 0.55, "spotlight": 0.45}
FIRST_WORDS = 30_000
TURNS = 10


def in_capitals(text):
    """Offsets must stay, so ß does."""
    return "".join(letter if letter == "ß" else letter.upper() for letter in text)


def documents(name, half):
    lines = (DATA / "linking" / f"{name}.jsonl").read_text(encoding="utf-8").strip().split("\n")
    return map(json.loads, lines[half == "report" :: 2])


def verdicts(linker, name, half, rewrite=str):
    """Each link's entity, and whether it is right. None where the gold data says that there is no entity."""
    for document in documents(name, half):
        gold = {(link["start"], link["end"]): link["entity"] for link in document["mentions"]}
        for mention in linker.link(rewrite(document["text"]), document["lang"]):
            entity = gold.get((mention.start, mention.end), "")
            if mention.kind == "name" or name == "spotlight":
                yield mention.entity, None if entity is None else unquote(entity) == unquote(mention.entity)


def score(linker, name, half, rewrite=str, strict=False):
    counts = Counter(verdict for _, verdict in verdicts(linker, name, half, rewrite))
    right, found = counts[True], counts[True] + counts[False] + strict * counts[None]
    wanted = sum(link["entity"] is not None for one in documents(name, half) for link in one["mentions"])
    return right / found, right / wanted, 2 * right / (found + wanted)


def print_guesses(knowledge, half):
    """The usual F1 forgives a guess for a name that has no page. Strict F1 does not."""
    linker, cautious, rows = Linker(knowledge), Linker(knowledge, guess_names=False), []
    for name in TARGETS:
        found = verdicts(linker, name, half)
        counts = Counter(verdict for entity, verdict in found if not knowledge.describe(entity).known)
        strict = (score(one, name, half, strict=True)[2] for one in (linker, cautious))
        rows.append(
            [name, counts[True], counts[False], counts[None], score(cautious, name, half)[2], *strict]
        )
    headers = ["guesses", "right", "wrong", "no page", "F1 without", "strict F1", "strict F1 without"]
    print(tabulate(rows, headers, floatfmt=".3f"))


def print_quality(knowledge, starter, half, pipeline):
    linker = Linker(knowledge)
    variants = {
        "in capitals": (linker, in_capitals),
        "in lower case": (linker, str.lower),
        "starter alone": (Linker(starter), str),
    }
    if pipeline:
        variants["with pipeline"] = (Linker(knowledge, pipeline), str)
    rows = [
        [
            name,
            target,
            *score(linker, name, half),
            *(score(variant, name, half, rewrite)[2] for variant, rewrite in variants.values()),
        ]
        for name, target in TARGETS.items()
    ]
    print(tabulate(rows, [f"{half} half", "target", "precision", "recall", "F1", *variants], floatfmt=".3f"))


def words_in(texts):
    return sum(len(text.split()) for text in texts)


@cache
def loaded(pipeline):
    return spacy.load(pipeline, enable=["ner"])


def ner_seconds(pipeline, texts):
    return cpu_seconds(loaded(pipeline).pipe, texts)


def cpu_seconds(work, texts):
    start = time.process_time()
    for _ in work(texts):
        pass
    return time.process_time() - start


def share(texts, turn):
    return texts[turn * len(texts) // TURNS : (turn + 1) * len(texts) // TURNS]


def print_speed(folder, articles, pipeline):
    """The two take turns, so that a busy machine slows both. Each has a process, and so a heap, of its own."""
    with gzip.open(DATA / "reuters" / "modapte-top10.jsonl.gz", "rt", encoding="utf-8") as file:
        texts = [json.loads(line)["text"] for line in file][:articles]
    first, rows = texts[: FIRST_WORDS * len(texts) // words_in(texts)], []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as peer:
        for title, sample in (("first 30,000 words", first), (f"{len(texts):,} articles", texts)):
            link = partial(Linker(KnowledgeBase(folder)).link, lang="en")
            link("Load U.S. English.")
            ours = theirs = 0
            for turn in range(TURNS):
                ours += cpu_seconds(partial(map, link), share(sample, turn))
                theirs += peer.submit(ner_seconds, pipeline, share(first, turn)).result() if pipeline else nan
            rate, peer_rate = words_in(sample) / ours, words_in(first) / theirs
            rows.append([title, rate, peer_rate, rate / peer_rate])
    headers = ["words a second", "linker", "spaCy, NER alone", "times (target 5)"]
    print(tabulate(rows, headers, floatfmt=("", ",.0f", ",.0f", ".1f")))
    if not pipeline:
        print("Name en_core_web_sm with --pipeline to compare.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--knowledge", type=Path, help="an index of the extract; without it, one is built")
    parser.add_argument("--half", choices=["tune", "report"], default="report")
    parser.add_argument("--articles", type=int, default=10_000, help="how many to time")
    parser.add_argument("--pipeline", default=os.environ.get("LINKEDTV_TEST_SPACY_PIPELINE"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.knowledge or Path(scratch, "extract")
        if not options.knowledge:
            import_dumps(folder, [DATA / "dbpedia"])
        print_speed(folder, options.articles, options.pipeline)
        print()
        starter = KnowledgeBase(Path(scratch, "none"))
        print_quality(KnowledgeBase(folder), starter, options.half, options.pipeline)
        print()
        print_guesses(KnowledgeBase(folder), options.half)


if __name__ == "__main__":
    main()
