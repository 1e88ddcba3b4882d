"""Group a profile's preferences under the broad topics that they lead to."""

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
    """A concept's broadest topic. One that has none, such as a city, goes under its sort or its broadest class."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._known: _Hierarchy | None = None

    def of(self, concepts: Iterable[str]) -> dict[str, str | None]:
        known = self._known
        if not known or known.is_outdated:
            known = self._known = _Hierarchy(self._engine)
        return known.headings(list(concepts))


class _Hierarchy:
    def __init__(self, engine: Engine) -> None:
        self._inference = engine.inference
        self._generation = engine.inference.generation
        self._classes = engine.concepts.classes()
        self._above: dict[str, dict[str, float]] = {name: {} for name in self._classes}
        self._headings: dict[str, str | None] = {}
        with self._inference.workbench() as workbench:
            for name, concept, degree in workbench.ask("classes-above.rq"):
                self._above.get(name, {})[concept] = float(degree)

    @property
    def is_outdated(self) -> bool:
        return self._generation != self._inference.generation or len(self._headings) > _CACHED_CONCEPTS

    def headings(self, concepts: list[str]) -> dict[str, str | None]:
        if new := [concept for concept in concepts if concept not in self._headings]:
            with self._inference.workbench() as workbench:
                reach = workbench.reach([concept for concept in new if concept not in self._classes])
                broadest = {
                    name: self._broadest(self._above.get(name) or reach.get(name, {})) for name in new
                }
                nearest = {name: broadest[name] or name for name in new}
                sorts = {row[0]: row[1] for row in workbench.ask("sorts.rq", set(nearest.values()))}
            self._headings |= {name: sorts.get(nearest[name], broadest[name]) for name in new}
        return {concept: self._headings[concept] for concept in concepts}

    def _broadest(self, degrees: Mapping[str, float]) -> str | None:
        return min(
            (name for name, degree in degrees.items() if name in self._classes and degree >= LEAST_DEGREE),
            key=lambda name: (not self._classes[name].is_topic, len(self._above[name]), -degrees[name], name),
            default=None,
        )
