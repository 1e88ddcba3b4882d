"""The worth of types: simulated viewers who like a Reuters topic, tested on stories with none of their entities."""

import argparse
import gzip
import json
import shutil
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from itertools import product
from pathlib import Path

import numpy as np
from scipy.stats import sem
from sklearn.metrics import ndcg_score, roc_auc_score
from tabulate import tabulate

from linkedtv.content.model import Item
from linkedtv.engine import Engine
from linkedtv.evaluation import metrics
from linkedtv.events.model import Event
from linkedtv.folder import DataFolder
from linkedtv.graph.store import Change
from linkedtv.graph.vocabulary import GRAPH, LTV, LUMO, LUMOX, RDFS
from linkedtv.knowledge.importing import import_dumps
from linkedtv.recommend.scoring import score_of
from linkedtv.recommend.strategies import scores_of
from linkedtv.vocabularies.merge import Statement

SHARED = Path(__file__).parents[3] / "shared" / "data"
LEAST_OF_EACH_SIGN = 3
STRIPPED = "Stories stripped of the history's entities"
STRIPPED_STORIES = (8, 24)
UNTOUCHED = "Stories that have none of them anyway"
TOPIC_LINKS = (LUMO.hasTopic, LUMO.hasSubTopic)

# Each step takes these statements out of the ontology and the mappings, on top of the steps before it.
STEPS = {
    "as shipped": lambda each: False,
    "types and subsumption": lambda each: (
        each.predicate == LTV.linkDegree and each.subject not in TOPIC_LINKS
    ),
    "types alone": lambda each: (
        each.predicate == LTV.linkDegree
        or (each.predicate == RDFS.subClassOf and each.subject[1:].startswith((LUMO.address, LUMOX.address)))
    ),
    "entities alone": lambda each: each.predicate == LTV.mapsTo,
}


def sample_stories(data, per_topic, random):
    """As many for each topic, from both halves of the ModApte split, so that earnings reports do not swamp it."""
    with gzip.open(data / "reuters" / "modapte-top10.jsonl.gz", "rt") as lines:
        stories = [json.loads(line) for line in lines]
    chosen = {}
    for topic in sorted({topic for story in stories for topic in story["topics"]}):
        for split in ("train", "test"):
            own = [story for story in stories if topic in story["topics"] and story["split"] == split]
            chosen |= {own[place]["id"]: own[place] for place in random.permutation(len(own))[:per_topic]}
    return list(chosen.values())


def with_entities(engine, stories):
    items = [Item(id=each["id"], title=each["title"], text=each["text"], lang="en") for each in stories]
    engine.library.add(items)
    documents = engine.library.documents(story["id"] for story in stories)
    return [
        story | {"entities": {note.entity: note.degree for note in notes}}
        for story in stories
        if (notes := documents[story["id"]].annotations.get(story["id"]))
    ]


def draw(stories, topic, counts, random):
    """So many stories of the topic, with the interest 1, and so many others, with -1."""
    for interest, count in zip((1, -1), counts, strict=True):
        pool = [story for story in stories if (topic in story["topics"]) == (interest > 0)]
        yield from ((pool[place], interest) for place in random.permutation(len(pool))[:count])


def simulate(engine, stories, options, random):
    """Record each viewer's history. Returns, by kind of test and viewer, the interest in each test story."""
    topics = sorted({topic for story in stories for topic in story["topics"]})
    halves = {split: [story for story in stories if story["split"] == split] for split in ("train", "test")}
    events, copies, tests = [], [], {STRIPPED: {}, UNTOUCHED: {}}
    for number in range(options.viewers):
        topic = topics[number % len(topics)]
        viewer = f"{topic} {number}"
        history = list(draw(halves["train"], topic, (options.judged, options.judged), random))
        events += [
            Event(viewer=viewer, item=story["id"], action="rate", value=interest, time="2024-01-01T12:00Z")
            for story, interest in history
        ]
        met = set().union(*(story["entities"] for story, _ in history))
        tests[UNTOUCHED][viewer] = {
            story["id"]: 1 if topic in story["topics"] else -1
            for story in halves["test"]
            if met.isdisjoint(story["entities"])
        }
        tests[STRIPPED][viewer] = {}
        with_others = [story for story in halves["test"] if story["entities"].keys() - met]
        for story, interest in draw(with_others, topic, STRIPPED_STORIES, random):
            left = [
                {"iri": iri, "degree": degree} for iri, degree in story["entities"].items() if iri not in met
            ]
            copies.append(Item(id=f"{story['id']} for {viewer}", entities=left))
            tests[STRIPPED][viewer][copies[-1].id] = interest
    engine.library.add(copies)
    engine.recorder.record(events, consented=True)
    return {
        kind: {viewer: own for viewer, own in each.items() if has_both(own)} for kind, each in tests.items()
    }


def has_both(interest):
    return min(list(interest.values()).count(sign) for sign in (1, -1)) >= LEAST_OF_EACH_SIGN


def take_out(engine, unwanted):
    change = Change()
    for graph in (GRAPH.ontology, GRAPH.mappings):
        change.remove(graph, [line for line in engine.store.triples(graph) if unwanted(Statement.of(line))])
    if any(change.removed.values()):
        engine.store.apply(change)
        engine.rederive()


def measure(engine, viewer, interest, strategy):
    """Liked and disliked stories weigh the same in the errors, or "dislike everything" would win."""
    profile = engine.profiles.get(engine.viewers.get(viewer))
    rows = [profile.snapshot.index.row_of_id[story] for story in interest]
    scores = score_of(scores_of(profile, time.time(), strategy).terms.totals)[rows]
    truth = np.array(list(interest.values()))
    errors = [
        np.mean([error(truth[truth == sign], scores[truth == sign]) for sign in (1, -1)])
        for error in (metrics.mae, metrics.mse)
    ]
    return roc_auc_score(truth, scores), ndcg_score([truth > 0], [scores], k=10), *errors


def run(engine, options):
    random = np.random.default_rng(options.seed)
    stories = with_entities(engine, sample_stories(options.data, options.stories, random))
    tests = {kind: each for kind, each in simulate(engine, stories, options, random).items() if len(each) > 1}
    rows = defaultdict(list)
    for step, unwanted in STEPS.items():
        take_out(engine, unwanted)
        for kind, strategy in product(tests, ("default", "lifr")):
            found = np.array([measure(engine, *test, strategy) for test in tests[kind].items()])
            cells = map("{:.3f} ± {:.3f}".format, found.mean(axis=0), 1.96 * sem(found), strict=True)
            rows[kind].append([strategy, step, *cells])
    print(
        f"{len(stories):,} stories. The floor is 'entities alone'. ± is a 95% confidence interval over viewers."
    )
    for kind, viewers in tests.items():
        topics = {viewer.split()[0] for viewer in viewers}
        print(f"\n{kind}: {len(viewers)} simulated viewers, in {len(topics)} topics")
        headers = ["strategy", "knowledge", "AUC", "nDCG@10", "MAE", "MSE"]
        print(tabulate(sorted(rows[kind], key=lambda row: row[0]), headers))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED)
    parser.add_argument("--knowledge", type=Path, help="an index of the DBpedia extract; built if not given")
    parser.add_argument("--starter", action="store_true", help="use the starter knowledge alone")
    parser.add_argument("--stories", type=int, default=50, help="for each topic and each half of the split")
    parser.add_argument("--viewers", type=int, default=80)
    parser.add_argument("--judged", type=int, default=5, help="ratings of each sign in a history")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = DataFolder(Path(scratch, "data"))
        folder.create()
        if options.knowledge:
            shutil.copytree(options.knowledge, folder.knowledge, dirs_exist_ok=True)
        elif not options.starter:
            import_dumps(folder.knowledge, [options.data / "dbpedia"])
        with closing(Engine(folder)) as engine:
            run(engine, options)


if __name__ == "__main__":
    main()
