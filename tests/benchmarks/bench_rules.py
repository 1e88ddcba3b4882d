"""Rule classifiers on Reuters-21578, brCBA beside pyarc, and the miner of viewers' rules."""

import argparse
import gzip
import json
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC
from tabulate import tabulate

from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.importing import import_dumps
from linkedtv.linking.linker import Linker
from linkedtv.rules.classifiers import categorise, classify, learn_brcba, learn_term_assoc
from linkedtv.rules.miner import Limits
from linkedtv.rules.viewer_rules import mine_viewer_rules
from linkedtv.snapshots.model import Catalogue, History

DATA = Path(__file__).parents[3] / "shared" / "data"
SUPPORT = CONFIDENCE = 0.001
LIMITS = Limits(length=3)


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def read_stories(data, size):
    with gzip.open(data / "reuters" / "modapte-top10.jsonl.gz", "rt") as lines:
        stories = [json.loads(line) for line in lines]
    return [stories[row] for row in np.random.default_rng(0).permutation(len(stories))[:size]]


def entities_and_types(texts, folder):
    knowledge = KnowledgeBase(folder)
    linker = Linker(knowledge)
    entities = [[mention.entity for mention in linker.link(text, "en")] for text in texts]
    types = {entity: knowledge.describe(entity).types for entity in set().union(*entities)}
    return [[term for entity in found for term in (entity, *types[entity])] for found in entities]


def count_terms(stories, folder):
    texts = [f"{story['title']}\n\n{story['text']}" for story in stories]
    words = CountVectorizer(stop_words="english", token_pattern=r"\b[a-z]{2,}\b").fit_transform(texts)
    return words, CountVectorizer(analyzer=list).fit_transform(entities_and_types(texts, folder))


def top_terms(bags, weigh, size):
    """The best columns of the bags side by side, with an equal share from each."""
    starts = np.cumsum([0] + [bag.shape[1] for bag in bags])
    ranked = [np.argsort(-np.ravel(weigh(bag).sum(axis=0)), kind="stable") for bag in bags]
    return np.concatenate(
        [start + best[: size // len(bags)] for start, best in zip(starts, ranked, strict=False)]
    )


def holding(bags, columns):
    return hstack(bags, format="csr")[:, columns].toarray() > 0


def by_tfidf(bags, train, size):
    return holding(bags, top_terms(bags, lambda bag: TfidfTransformer().fit_transform(bag[train]), size))


def brcba(bags, topics, train, size):
    features = by_tfidf(bags, train, size)
    lists = [
        learn_brcba(features[train], topic[train] * 1, SUPPORT, CONFIDENCE, LIMITS) for topic in topics.T
    ]
    return np.column_stack([classify(rules, features[~train]) for rules in lists])


def term_assoc(bags, topics, train, size):
    own = [top_terms(bags, lambda bag, rows=topic & train: bag[rows], size) for topic in topics.T]
    columns = np.unique(own)
    features = holding(bags, columns)
    rules = learn_term_assoc(
        features[train], topics[train], [np.searchsorted(columns, terms) for terms in own]
    )
    return categorise(rules, features[~train], topics.shape[1])


def linear_svm(bags, topics, train, size):
    features = by_tfidf(bags, train, size)
    return np.column_stack(
        [LinearSVC().fit(features[train], topic[train]).predict(features[~train]) for topic in topics.T]
    )


def compare_features(words, entities, topics, train, sizes):
    rows = []
    for size in sizes:
        for name, bags in {"words": [words], "entities": [entities], "both": [words, entities]}.items():
            rows.append([size, name])
            for learner in (brcba, term_assoc, linear_svm):
                found = learner(bags, topics, train, size)
                micro, macro = (f1_score(topics[~train], found, average=mean) for mean in ("micro", "macro"))
                rows[-1].append(f"{micro:.3f} / {macro:.3f}")
    print("Micro / macro F1")
    print(tabulate(rows, ["terms", "of", "brCBA", "termAssoc", "linear SVM on brCBA's terms"]), end="\n\n")


def compare_pyarc(words, topics, train, size):
    try:
        from pyarc import CBA, TransactionDB
    except ImportError as error:
        print(f"No comparison with pyarc ({error}): pip install pyfim pandas; pip install --no-deps pyarc\n")
        return
    single = topics.sum(axis=1) == 1
    features, labels, train = (
        by_tfidf([words], train, size)[single],
        topics[single].argmax(axis=1),
        train[single],
    )

    def database(rows):
        # pyarc needs strings: with numpy's numbers, none of its rules matches.
        table = np.column_stack([np.where(features[rows], "yes", None), labels[rows].astype(str)]).tolist()
        return TransactionDB(table, [*map(str, range(size)), "topic"])

    known, unseen = database(train), database(~train)
    rows = []
    for name, strict in (("brCBA", True), ("brCBA, plain pruning", False)):
        rules, seconds = timed(learn_brcba, features[train], labels[train], 0.005, CONFIDENCE, LIMITS, strict)
        rows.append([name, np.mean(classify(rules, features[~train]) == labels[~train]), len(rules), seconds])
    # pyarc counts the class in a rule's length.
    peer, seconds = timed(CBA(0.005, CONFIDENCE, LIMITS.length + 1).fit, known)
    rows.append(["pyarc", peer.rule_model_accuracy(unseen), len(peer.clf.rules) + 1, seconds])
    print(f"Stories with one topic, {size} words")
    print(tabulate(rows, ["", "accuracy", "rules", "CPU seconds to learn"], floatfmt=".4f"), end="\n\n")


def measure_viewer_rules(viewers=100, items=3000, concepts=100_000):
    random = np.random.default_rng(1)
    commonness = 1 / (np.arange(concepts) + 3.0)
    columns = random.choice(concepts, items * 114, p=commonness / commonness.sum())
    degrees = csr_array((np.ones(len(columns)), (np.arange(items).repeat(114), columns)), (items, concepts))
    degrees.data[:] = 1
    catalogue = Catalogue(degrees, np.ones(items), items, np.bincount(degrees.indices, minlength=concepts))

    def mined(seen, interest):
        history = History(seen, interest, np.zeros(len(seen)), np.ones(len(seen)))
        return timed(mine_viewer_rules, history, catalogue, np.array([], dtype=np.intp))

    rows = []
    for entries in (10, 100, 300, 1000):
        results = []
        for _ in range(viewers):
            seen, interest = (
                random.choice(items, entries, replace=False),
                random.choice([-1.0, 0, 1], entries),
            )
            spurious = mined(seen, interest)[0]
            pair = random.choice(np.arange(10, 60), 2, replace=False)
            interest[degrees[seen][:, pair].toarray().all(axis=1) & (random.random(entries) < 0.9)] = 1
            rules, seconds = mined(seen, interest)
            results.append(
                (len(spurious), any({*rule.concepts} == {*pair} for rule in rules), seconds * 1000)
            )
        rows.append([entries, *np.mean(results, axis=0)])
    print(
        f"Simulated viewers, {degrees.nnz / items:.0f} concepts an item (target: about 3 ms at 1,000 entries)"
    )
    print(
        tabulate(
            rows, ["entries", "rules from random interest", "planted pair found", "CPU ms"], floatfmt=".2f"
        )
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--knowledge", type=Path, help="an index of the DBpedia extract; built if not given")
    parser.add_argument("--stories", type=int, help="use a sample of this size")
    parser.add_argument("--terms", type=int, nargs="+", default=[20, 200])
    parser.add_argument("--peer-terms", type=int, default=40)
    options = parser.parse_args()
    stories = read_stories(options.data, options.stories)
    with tempfile.TemporaryDirectory() as scratch:
        if not options.knowledge:
            import_dumps(Path(scratch), [options.data / "dbpedia"])
        words, entities = count_terms(stories, options.knowledge or Path(scratch))
    topics = MultiLabelBinarizer().fit_transform([story["topics"] for story in stories]).astype(bool)
    train = np.array([story["split"] == "train" for story in stories])
    compare_features(words, entities, topics, train, options.terms)
    compare_pyarc(words, topics, train, options.peer_terms)
    measure_viewer_rules()


if __name__ == "__main__":
    main()
