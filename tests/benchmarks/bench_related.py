"""Related content on Reuters-21578: precision at 10 by shared topic, from noisy lower-case excerpts.

The training stories are the catalogue. An excerpt is 60 words of a story outside it, with 30% of them
replaced by words drawn from the corpus. Settings were chosen with --validate, which uses no test story.
"""

import argparse
import gzip
import json
import random
import re
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import tantivy
from measuring import SHARED, table

from linkedtv.batches import batches
from linkedtv.content.model import Item
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from linkedtv.search.options import RelatedOptions
from linkedtv.search.rake import key_phrases
from linkedtv.search.related import related_to
from linkedtv.search.subjects import live_subject
from linkedtv.search.text_index import TextIndex

WORDS = 60


def split_stories(validate):
    with gzip.open(SHARED / "reuters" / "modapte-top10.jsonl.gz", "rt", encoding="utf-8") as file:
        stories = [json.loads(line) for line in file]
    training, test = ([story for story in stories if story["split"] == name] for name in ("train", "test"))
    return (training[:-1500], training[-1500:]) if validate else (training, test)


def excerpts(stories, count, noise):
    chance = random.Random(0)
    texts = [(re.findall(r"[a-z]+", story["text"].lower()), story["topics"]) for story in stories]
    corpus = [word for words, _ in texts for word in words]
    long_enough = [text for text in texts if len(text[0]) >= WORDS // 2]
    for words, topics in chance.sample(long_enough, min(count, len(long_enough))):
        start = chance.randrange(max(len(words) - WORDS, 0) + 1)
        heard = (
            chance.choice(corpus) if chance.random() < noise else word
            for word in words[start : start + WORDS]
        )
        yield " ".join(heard), set(topics)


def plain_bm25(catalogue):
    schema = (
        tantivy.SchemaBuilder()
        .add_text_field("id", stored=True)
        .add_text_field("text", tokenizer_name="en_stem")
    )
    index = tantivy.Index(schema.build())
    with index.writer(num_threads=1) as writer:
        for story in catalogue:
            writer.add_document(tantivy.Document(id=story["id"], text=f"{story['title']} {story['text']}"))
    index.reload()
    searcher = index.searcher()
    return lambda words: [
        searcher.doc(address)["id"][0]
        for _, address in searcher.search(index.parse_query(words, ["text"]), 10).hits
    ]


def product(engine, catalogue):
    if not engine.snapshots.current.index.items:
        for batch in batches(catalogue, 2000):
            engine.library.add(
                [Item(id=one["id"], title=one["title"], text=one["text"], lang="en") for one in batch]
            )
    texts = engine.feature(TextIndex).texts(engine.snapshots.current.index)
    return lambda words: [
        item.id
        for item in related_to(engine, texts, live_subject(engine, words, "en"), RelatedOptions()).items
    ]


def precisions(method, asked, catalogue):
    """A list shorter than 10 counts its empty places as wrong."""
    topics = {story["id"]: story["topics"] for story in catalogue}
    return np.array(
        [sum(bool(own.intersection(topics[item])) for item in method(words)) / 10 for words, own in asked]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--excerpts", type=int, default=500)
    parser.add_argument("--noise", type=float, default=0.3)
    parser.add_argument(
        "--validate", action="store_true", help="take the excerpts from held-out training stories"
    )
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the data folder here, for the next run"
    )
    options = parser.parse_args()
    catalogue, outside = split_stories(options.validate)
    asked, bm25 = list(excerpts(outside, options.excerpts, options.noise)), plain_bm25(catalogue)
    smart = set((SHARED / "crossmodal" / "smart-stoplist.txt").read_text(encoding="utf-8").split())
    with (
        TemporaryDirectory() as scratch,
        closing(Engine(DataFolder((options.keep or Path(scratch)) / f"reuters-{len(catalogue)}"))) as engine,
        table(f"{len(asked)} excerpts", "P@10", "Less plain BM25, 95% interval", "CPU ms") as row,
    ):
        floor = None
        for name, method in {
            "Plain BM25": bm25,
            "BM25 without SMART stop words": lambda words: bm25(" ".join(key_phrases(words, smart))),
            "The paper's top phrase": lambda words: bm25(next(iter(key_phrases(words, smart)), "")),
            "linkedtv (target: above all)": product(engine, catalogue),
        }.items():
            started = time.thread_time()
            found = precisions(method, asked, catalogue)
            cost, floor = (
                1000 * (time.thread_time() - started) / len(asked),
                found if floor is None else floor,
            )
            gain, margin = (found - floor).mean(), 1.96 * (found - floor).std() / len(asked) ** 0.5
            row(name, f"{found.mean():.3f}", f"{gain:+.3f} ± {margin:.3f}", f"{cost:.1f}")


if __name__ == "__main__":
    main()
