"""The worth of types: simulated viewers who like a Reuters topic, tested on stories with none of their entities."""

import argparse
import gzip
import json
import shutil
import tempfile
import time
from contextlib import closing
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
from linkedtv.knowledge.vocabulary_merge import Statement
from linkedtv.recommend.scoring import score_of
from linkedtv.recommend.strategies import scores_of

SHARED = Path(__file__).parents[3] / "shared" / "data"
LEAST_OF_EACH_SIGN = 3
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
    engine.library.add(
        [Item(id=each["id"], title=each["title"], text=each["text"], lang="en") for each in stories]
    )
    documents = engine.library.documents(story["id"] for story in stories)
    return [story | {"entities": found} for story in stories if (found := documents[story["id"]].entities)]


def simulate(engine, stories, viewers, judged, random):
    """Record each viewer's thumbs. Returns their test stories, with the interest that they would have."""
    topics, tests = sorted({topic for story in stories for topic in story["topics"]}), {}
    for number in range(viewers):
        topic, viewer, history = topics[number % len(topics)], f"viewer{number}", []
        for action, liked in (("thumbs_up", True), ("thumbs_down", False)):
            pool = [
                each for each in stories if each["split"] == "train" and (topic in each["topics"]) == liked
            ]
            history += [(pool[place], action) for place in random.permutation(len(pool))[:judged]]
        met = set().union(*(story["entities"] for story, _ in history))
        fresh = [each for each in stories if each["split"] == "test" and not each["entities"] & met]
        interest = {story["id"]: 1 if topic in story["topics"] else -1 for story in fresh}
        if min(list(interest.values()).count(sign) for sign in (1, -1)) >= LEAST_OF_EACH_SIGN:
            events = [
                Event(viewer=viewer, item=story["id"], action=action, time="2024-01-01T12:00Z")
                for story, action in history
            ]
            engine.recorder.record(events, consented=True)
            tests[viewer] = topic, interest
    return tests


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
    tests = simulate(engine, stories, options.viewers, options.judged, random)
    rows = []
    for step, unwanted in STEPS.items():
        take_out(engine, unwanted)
        for strategy in ("default", "lifr"):
            found = np.array([measure(engine, viewer, test[1], strategy) for viewer, test in tests.items()])
            cells = [
                f"{mean:.3f} ± {1.96 * error:.3f}"
                for mean, error in zip(found.mean(0), sem(found), strict=True)
            ]
            rows.append([strategy, step, *cells])
    print(
        tabulate(
            sorted(rows, key=lambda row: row[0]), ["strategy", "knowledge", "AUC", "nDCG@10", "MAE", "MSE"]
        )
    )
    topics = {topic for topic, _ in tests.values()}
    print(
        f"\n{len(stories):,} stories. {len(tests)} of {options.viewers} simulated viewers, in {len(topics)} topics, "
        f"had enough test stories ({np.mean([len(test[1]) for test in tests.values()]):.0f} on average)."
        "\nThe floor is 'entities alone', which can only tie. ± is a 95% confidence interval over viewers."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED)
    parser.add_argument("--knowledge", type=Path, help="an index of the DBpedia extract; built if not given")
    parser.add_argument("--starter", action="store_true", help="use the starter knowledge alone")
    parser.add_argument("--stories", type=int, default=100, help="for each topic and each half of the split")
    parser.add_argument("--viewers", type=int, default=200)
    parser.add_argument("--judged", type=int, default=5, help="thumbs of each sign in a history")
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
