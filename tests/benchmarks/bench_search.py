"""Personalized search on the films, and search over HTTP on a simulated catalogue beside bare tantivy."""

import argparse
import csv
import json
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import numpy as np
import simulated
import tantivy
from measuring import SHARED, Connection, median_ms, seconds, table

from linkedtv.batches import batches
from linkedtv.content.model import Item
from linkedtv.engine import Engine
from linkedtv.events.model import Event
from linkedtv.folder import DataFolder
from linkedtv.recommend.training import train
from linkedtv.search.finding import search
from linkedtv.search.options import SearchOptions
from running import Server, run_linkedtv

BROAD = ["comedy", "drama", "action", "thriller", "romantic", "science fiction", "crime", "horror", "war"]
DISCOUNTS = 1 / np.log2(np.arange(2, 12))


def rows(name):
    with (SHARED / "movies" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def split_ratings():
    """By viewer: the first four fifths in time, and the rest."""
    ratings = defaultdict(list)
    for row in sorted(rows("ratings.csv"), key=lambda row: int(row["time"])):
        ratings[row["viewer"]].append(row)
    return {
        viewer: (own[: len(own) * 4 // 5], own[len(own) * 4 // 5 :])
        for viewer, own in ratings.items()
        if len(own) > 1
    }


def load_films(folder, ratings):
    run_linkedtv(folder, "kb", "import", SHARED / "movies" / "facts.nt.gz")
    with closing(Engine(DataFolder(folder))) as engine:
        films = rows("items.csv")
        engine.library.add(
            [Item(id=row["item"], title=row["title"], entities=[{"iri": row["entity"]}]) for row in films]
        )
        events = [
            Event(
                viewer=viewer,
                item=row["item"],
                action="rate",
                value=max(-1, (float(row["rating"]) - 3) / 2),
                time=int(row["time"]),
            )
            for viewer, (earlier, _) in ratings.items()
            for row in earlier
        ]
        engine.recorder.record(events, consented=True)
        train(engine)


def ndcg(ranked, liked):
    return (
        sum(DISCOUNTS[place] for place, item in enumerate(ranked[:10]) if item in liked)
        / DISCOUNTS[: len(liked)].sum()
    )


def measure_films(folder, viewers):
    ratings = split_ratings()
    if not folder.exists():
        load_films(folder, ratings)
    likes = defaultdict(int)
    for row in (row for earlier, _ in ratings.values() for row in earlier):
        likes[row["item"]] += float(row["rating"]) >= 4
    scores = defaultdict(list)
    with closing(Engine(DataFolder(folder))) as engine:

        def found(words, viewer=None, **options):
            return [item.id for item in search(engine, SearchOptions(q=words, **options), viewer).items]

        plain = {words: found(words, top=10_000) for words in BROAD}
        for viewer in sorted(ratings, key=int)[-viewers:]:
            earlier, later = ratings[viewer]
            seen = {row["item"] for row in earlier}
            for words, order in plain.items():
                if liked := {row["item"] for row in later if float(row["rating"]) >= 4}.intersection(order):
                    unseen = [item for item in order if item not in seen]
                    for name, ranked in {
                        "Unpersonalized, seen films taken out": unseen,
                        "The same matches, most liked first": sorted(unseen, key=lambda item: -likes[item]),
                        "Personalized, automatic degree": found(words, engine.viewers.get(viewer)),
                        "Personalized, degree 1": found(words, engine.viewers.get(viewer), personalization=1),
                    }.items():
                        scores[name].append(ndcg(ranked, liked))
    floor, *_ = means = [np.mean(values) for values in scores.values()]
    print("Matches:", ", ".join(f"{words} {len(order)}" for words, order in plain.items()))
    with table(f"{len(scores[name])} searches", "nDCG@10", "Times unpersonalized (target 1.5)") as row:
        for name, mean in zip(scores, means, strict=True):
            row(name, f"{mean:.3f}", f"{mean / floor:.2f}")


def bare_tantivy(count):
    schema = tantivy.SchemaBuilder().add_text_field("title", stored=True).add_text_field("text", stored=True)
    index = tantivy.Index(schema.build())
    with index.writer(num_threads=1) as writer:
        for story in simulated.stories(count):
            writer.add_document(tantivy.Document(title=story["title"], text=story["text"]))
    index.reload()
    searcher = index.searcher()

    def ask(words):
        question, _ = index.parse_query_lenient(words, ["title", "text"], conjunction_by_default=True)
        return [searcher.doc(address) for _, address in searcher.search(question, 10).hits]

    return ask


def measure_speed(folder, count):
    names = [name.replace("_", " ") for name in simulated.starter_names()[::53]]
    kinds = {
        "A name": names,
        "A topic": ["sport", "politics", "music", "science", "Wirtschaft", "Fußball"] * 8,
        "A common word": [f"w{rank}" for rank in range(1, 50)],
        "Two words": [f"w{rank} w{7 * rank}" for rank in range(5, 55)],
    }
    fresh, bare = not folder.exists(), bare_tantivy(count)
    with Server(folder) as server:
        send = Connection(server.url, server.token)
        if fresh:
            for batch in batches(simulated.stories(count), 2000):
                send("POST", "/api/v1/items", json.dumps(batch))
            send("POST", "/api/v1/events?consented=true", json.dumps(list(simulated.events(count, 1, 100))))

        def ask(words, **more):
            return send("GET", f"/api/v1/search?{urlencode({'q': words} | more)}")

        print(f"\nThe first search, which builds the index: {seconds(lambda: ask('w1')):.1f} s")
        with table(f"Median ms, {count:,} items", "HTTP (target 10)", "Personalized", "Bare tantivy") as row:
            for kind, queries in kinds.items():
                jobs = (ask, lambda words: ask(words, viewer="viewer-0"), bare)
                row(kind, *(f"{median_ms(job, queries):.2f}" for job in jobs))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--items", type=int, default=20_000, help="0 skips the timing; the target is for 100000"
    )
    parser.add_argument("--viewers", type=int, default=200, help="0 skips the films; there are 671")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the data folders here, for the next run"
    )
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        if options.viewers:
            measure_films(folder / "films", options.viewers)
        if options.items:
            measure_speed(folder / f"stories-{options.items}", options.items)


if __name__ == "__main__":
    main()
