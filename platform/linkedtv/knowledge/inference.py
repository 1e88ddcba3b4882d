"""Copy the facts about entities in use into the graph, with what follows from them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import RLock

from linkedtv.graph.names import digest
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import Term, Triple, boolean, describe, iri, iris, number, triple
from linkedtv.graph.vocabulary import DBO, GRAPH, LTV, RDFS
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.workbench import Typing, Workbench

_WORKBENCH_ENTITIES = 50_000


class _CorrectableWorkbench(Workbench):
    def restate(self, entity: str, statements: list[Triple]) -> None:
        """Forget an entity, and take these as all that the schema says about it."""
        self._scratch.apply(Change().run(query("content/forget-entity.ru", entity=iri(entity))))
        self.facts.pop(entity, None)
        self._load(statements)

    def dbpedia_classes(self) -> set[str]:
        return {name for name in self._classes if name.startswith(DBO.address)}


class Inference:
    def __init__(self, store: Store, knowledge: KnowledgeBase) -> None:
        self._store = store
        self.knowledge = knowledge
        self._workbench: _CorrectableWorkbench | None = None
        self._lock = RLock()
        self.generation = 0
        """Counts the resets and corrections, so that caches of labels and types know when to empty."""
        self.resets = 0
        """Content may have been rewritten whenever this has risen."""

    def reset(self, knowledge: KnowledgeBase | None = None) -> None:
        """Forget all conclusions: the knowledge, the ontology or a mapping has changed."""
        with self._lock:
            self.knowledge = knowledge or self.knowledge
            self._workbench = None
            self.generation += 1
            self.resets += 1

    @contextmanager
    def workbench(self) -> Iterator[_CorrectableWorkbench]:
        with self._lock:
            if self._workbench is None or len(self._workbench.facts) > _WORKBENCH_ENTITIES:
                schema = [*self._store.triples(GRAPH.ontology), *self._store.triples(GRAPH.mappings)]
                schema += self._store.construct(query("content/corrections.rq"))
                self._workbench = _CorrectableWorkbench(schema, self.knowledge)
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
            local = self._local_labels(mentioned)
            for entity, typing in workbench.typings(mentioned).items():
                change.add(GRAPH.facts, local.get(entity) or workbench.facts[entity])
                change.add(GRAPH.inferred, _typing_triples(entity, typing))
        return change

    @contextmanager
    def correcting(self, entity: str, curated: list[Triple]) -> Iterator[tuple[Change, list[str]]]:
        """Commit the change within the block. It makes `curated` all that editors say about the entity.

        It also derives again what is stored for the entities listed: this one, and those that take its topics.
        """
        subject = iri(entity)
        change = Change().remove(GRAPH.curation, self._statements(subject, GRAPH.curation))
        change.add(GRAPH.curation, curated)
        heirs = [row[0] for row in self._store.select(query("content/topic-heirs.rq", entity=subject))]
        stored = self._store.select(query("knowledge/with-reach.rq", entity=iris([entity, *heirs])))
        affected = [row[0] for row in stored]
        try:
            with self.workbench() as workbench:
                workbench.restate(entity, self._statements(subject, GRAPH.ontology, GRAPH.mappings) + curated)
                outdated = self._store.construct(query("content/stored-reach.rq", entity=iris(affected)))
                change.remove(GRAPH.inferred, outdated)
                for name, degrees in workbench.reach(affected).items():
                    change.add(GRAPH.inferred, _reach_triples(name, degrees))
                if self._store.described(GRAPH.facts, [subject]):
                    change.remove(GRAPH.inferred, self._statements(subject, GRAPH.inferred))
                    change.add(GRAPH.inferred, _typing_triples(entity, workbench.typings([entity])[entity]))
            yield change, affected
        finally:
            with self.workbench() as workbench:
                graphs = (GRAPH.ontology, GRAPH.mappings, GRAPH.curation)
                workbench.restate(entity, self._statements(subject, *graphs))
                self.generation += 1

    def _statements(self, subject: Term, *graphs: Term) -> list[Triple]:
        questions = (query("content/about.rq", graph=graph, subject=[subject]) for graph in graphs)
        return [line for question in questions for line in self._store.construct(question)]

    def _local_labels(self, entities: set[str]) -> dict[str, list[Triple]]:
        """The knowledge base knows nothing of the entities that editors made."""
        curated = self._store.described(GRAPH.curation, iris(entities))
        return {
            entity: [
                line for line in self._statements(iri(entity), GRAPH.curation) if f"> {RDFS.label} " in line
            ]
            for entity in curated
        }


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
