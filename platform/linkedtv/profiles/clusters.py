"""Group a profile's preferences under the broad topics that they lead to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from linkedtv.engine import Engine
from linkedtv.profiles.report import Preference

LEAST_DEGREE = 0.5
_CACHED_CONCEPTS = 200_000


@dataclass
class Cluster:
    topic: str | None
    """None for the concepts that lead to no class at all."""
    label: str | None
    preferences: list[Preference] = field(default_factory=list)

    @property
    def liking(self) -> float:
        return sum(preference.weight for preference in self.preferences if preference.weight > 0)

    @property
    def disliking(self) -> float:
        return -sum(preference.weight for preference in self.preferences if preference.weight < 0)


def clusters_of(engine: Engine, preferences: list[Preference], lang: str) -> list[Cluster]:
    """The most liked first. Each keeps the order of its preferences."""
    topics = engine.feature(BroadTopics).of(preference.concept for preference in preferences)
    labels = engine.concepts.labels(filter(None, topics.values()), lang)
    clusters = {topic: Cluster(topic, topic and labels[topic]) for topic in topics.values()}
    for preference in preferences:
        clusters[topics[preference.concept]].preferences.append(preference)
    return sorted(clusters.values(), key=lambda cluster: cluster.disliking - cluster.liking)


class BroadTopics:
    """A concept's broadest topic; or, for one that has none, such as a city, its broadest class."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._known: tuple[int, _Hierarchy] | None = None

    def of(self, concepts: Iterable[str]) -> dict[str, str | None]:
        inference, wanted = self._engine.inference, list(concepts)
        if not self._known or self._known[0] != inference.generation or self._known[1].is_full:
            self._known = inference.generation, _Hierarchy(self._engine)
        hierarchy = self._known[1]
        if new := [concept for concept in wanted if concept not in hierarchy.broadest]:
            reach = inference.reach(new)
            hierarchy.broadest |= {concept: hierarchy.choose(reach.get(concept, {})) for concept in new}
        return {concept: hierarchy.broadest[concept] for concept in wanted}


class _Hierarchy:
    def __init__(self, engine: Engine) -> None:
        self._classes = engine.concepts.classes()
        self._above: dict[str, dict[str, float]] = defaultdict(dict)
        with engine.inference.workbench() as workbench:
            for name, concept, degree in workbench.ask("classes-above.rq"):
                self._above[name][concept] = float(degree)
        self.broadest = {name: self.choose(self._above[name]) for name in self._classes}

    @property
    def is_full(self) -> bool:
        return len(self.broadest) > _CACHED_CONCEPTS

    def choose(self, degrees: Mapping[str, float]) -> str | None:
        return min(
            (name for name, degree in degrees.items() if name in self._classes and degree >= LEAST_DEGREE),
            key=lambda name: (not self._classes[name].is_topic, len(self._above[name]), -degrees[name], name),
            default=None,
        )
