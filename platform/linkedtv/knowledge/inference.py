"""Copy the facts about entities in use into the graph, with what follows from them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import RLock

from linkedtv.graph.names import digest
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import Triple, boolean, describe, iri, iris, number, triple
from linkedtv.graph.vocabulary import GRAPH, LTV
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.workbench import Typing, Workbench

_WORKBENCH_ENTITIES = 50_000


class Inference:
    def __init__(self, store: Store, knowledge: KnowledgeBase) -> None:
        self._store = store
        self.knowledge = knowledge
        self._workbench: Workbench | None = None
        self._lock = RLock()
        self.generation = 0
        """Counts the resets, so that caches of labels and types know when to empty."""

    def reset(self, knowledge: KnowledgeBase | None = None) -> None:
        """Forget all conclusions: the knowledge, the ontology, a mapping or a correction has changed."""
        with self._lock:
            self.knowledge = knowledge or self.knowledge
            self._workbench = None
            self.generation += 1

    @contextmanager
    def workbench(self) -> Iterator[Workbench]:
        with self._lock:
            if self._workbench is None or len(self._workbench.facts) > _WORKBENCH_ENTITIES:
                graphs = (GRAPH.ontology, GRAPH.mappings, GRAPH.curation)
                schema = [line for graph in graphs for line in self._store.triples(graph)]
                self._workbench = Workbench(schema, self.knowledge)
            yield self._workbench

    def typings(self, entities: Iterable[str]) -> dict[str, Typing]:
        with self.workbench() as workbench:
            return workbench.typings(entities)

    def reach(self, entities: Iterable[str]) -> dict[str, dict[str, float]]:
        with self.workbench() as workbench:
            return workbench.reach(list(entities))

    def publish(self, entities: set[str], change: Change) -> Change:
        """Extend `change` with the facts and conclusions that the graph lacks for these entities."""
        stored = self._store.select(query("knowledge/with-reach.rq", entity=iris(entities)))
        new = sorted(entities.difference(row[0] for row in stored))
        if not new:
            return change
        with self.workbench() as workbench:
            for entity, degrees in workbench.reach(new).items():
                change.add(GRAPH.inferred, _reach_triples(entity, degrees))
            mentioned = {*new, *workbench.related(new)}
            mentioned -= self._store.described(GRAPH.facts, iris(mentioned))
            for entity, typing in workbench.typings(mentioned).items():
                change.add(GRAPH.facts, workbench.facts[entity]).add(
                    GRAPH.inferred, _typing_triples(entity, typing)
                )
        return change


def _reach_triples(entity: str, degrees: dict[str, float]) -> list[Triple]:
    """One node for each degree, which lists its concepts: a third of the triples of a node for each concept."""
    concepts = defaultdict(list)
    for concept, degree in degrees.items():
        concepts[degree].append((LTV.concept, iri(concept)))
    triples = []
    for degree, statements in concepts.items():
        node = iri(f"urn:linkedtv:reach:{digest(entity, str(degree))}")
        triples += [
            triple(iri(entity), LTV.reach, node),
            *describe(node, (LTV.degree, number(degree)), *statements),
        ]
    return triples


def _typing_triples(entity: str, typing: Typing) -> list[Triple]:
    return describe(
        iri(entity),
        *((LTV.specificType, iri(name)) for name in typing.specific_types),
        *((LTV.inClass, iri(name)) for name in typing.classes),
        (LTV.sensitive, boolean(True) if typing.sensitive else None),
    )
