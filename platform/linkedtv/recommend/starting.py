"""A first profile from a few chosen topics, widened through the graph."""

import time
from collections.abc import Collection
from dataclasses import dataclass

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.knowledge.concepts import in_language
from linkedtv.profiles import editing
from linkedtv.recommend.ranking import offered_rows

CHOSEN_WEIGHT = 0.7
NEARBY_WEIGHT = 0.2
NEARBY_PER_CHOICE = 3


@dataclass(frozen=True)
class Topic:
    concept: str
    label: str
    items: int
    """How many current items and chapters belong to it."""


def starting_topics(engine: Engine, lang: str = "en") -> list[Topic]:
    """All topics, those with the most current content first."""
    index = engine.snapshots.current.index
    labels = {
        concept: in_language(named.labels, lang)
        for concept, named in engine.concepts.classes().items()
        if named.is_topic
    }
    used = [concept for concept in labels if concept in index.column_of]
    counts = index.by_concept[index.columns(used)].sign() @ offered_rows(index, [], time.time())
    items = dict(zip(used, counts.astype(int).tolist(), strict=True))
    topics = [Topic(concept, label, items.get(concept, 0)) for concept, label in labels.items()]
    return sorted(topics, key=lambda topic: (-topic.items, topic.label))


def start(engine: Engine, viewer: Viewer, chosen: Collection[str]) -> None:
    """State the chosen concepts, and weakly the topics near them on which the profile is still silent."""
    chosen = set(chosen).difference(engine.profiles.get(viewer).stated.concepts("blocked"))
    nearby = _nearby(engine, chosen)
    with engine.profiles.lock_of(viewer.iri):
        profile = engine.profiles.get(viewer)
        index, statements = profile.snapshot.index, profile.stated.statements
        settled = {*statements, *(index.concepts[column] for column in profile.learned)}
        if not viewer.consent.sensitive:
            settled |= _sensitive_topics(engine, nearby)
        weights = {topic: weight for topic, weight in nearby.items() if topic not in settled}
        for concept in chosen:
            earlier = statements.get(concept)
            if not earlier or (earlier.state != "blocked" and (earlier.weight or 0) < CHOSEN_WEIGHT):
                weights[concept] = CHOSEN_WEIGHT
        editing.state(
            engine, viewer, {concept: editing.statement("stated", weights[concept]) for concept in weights}
        )


def _nearby(engine: Engine, chosen: Collection[str]) -> dict[str, float]:
    classes = engine.concepts.classes()
    degrees = engine.inference.reach(concept for concept in chosen if concept not in classes)
    with engine.inference.workbench() as workbench:
        for concept, topic, degree in workbench.ask("nearby-topics.rq", classes.keys() & chosen):
            degrees.setdefault(concept, {})[topic] = float(degree)
    weights: dict[str, float] = {}
    for reached in degrees.values():
        topics = [
            name for name in reached if name not in chosen and name in classes and classes[name].is_topic
        ]
        topics.sort(key=lambda topic: (-reached[topic], topic))
        for topic in topics[:NEARBY_PER_CHOICE]:
            weights[topic] = max(weights.get(topic, 0), round(NEARBY_WEIGHT * reached[topic], 4))
    return weights


def _sensitive_topics(engine: Engine, topics: Collection[str]) -> set[str]:
    with engine.inference.workbench() as workbench:
        return {row[0] for row in workbench.ask("sensitive-topics.rq", topics)}
