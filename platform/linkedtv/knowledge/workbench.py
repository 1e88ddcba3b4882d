"""Run the typing, mapping and subsumption queries on a scratch copy of just the facts that they need.

Nothing here touches the store, so drafts, dry runs and a viewer's own concepts leave no trace.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from pyoxigraph import RdfFormat

from linkedtv.graph.embedded import EmbeddedStore
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Row
from linkedtv.graph.terms import Triple, address_of, describe, iri, iris, text, triple
from linkedtv.graph.vocabulary import LTV, RDF, RDFS
from linkedtv.knowledge.base import Entity, KnowledgeBase

_TYPING_STEPS = ("2-typing.ru", "3-specific-types.ru", "4-lumo-mapping.ru")


@dataclass
class Typing:
    """What follows from an entity's types and mappings."""

    specific_types: list[str] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    sensitive: bool = False


class Workbench:
    """Not for two threads at once."""

    def __init__(self, schema: Iterable[Triple], knowledge: KnowledgeBase) -> None:
        self._scratch = EmbeddedStore()
        self._knowledge = knowledge
        self.facts: dict[str, list[Triple]] = {}
        self._load(schema)
        self._scratch.apply(Change().run(query("knowledge/1-subsumption.ru")))
        self._classes = {row[0] for row in self.ask("classes.rq")}

    def ask(self, name: str, entities: Iterable[str] = ()) -> list[Row]:
        return self._scratch.select(query(f"knowledge/{name}", entity=iris(entities)))

    def typings(self, entities: Iterable[str]) -> dict[str, Typing]:
        typings = {entity: Typing() for entity in entities}
        self._take_in(typings)
        for entity, conclusion, value in sorted(self.ask("conclusions.rq", typings)):
            if conclusion == address_of(LTV.specificType):
                typings[entity].specific_types.append(value)
            elif conclusion == address_of(LTV.inClass):
                typings[entity].classes.append(value)
            else:
                typings[entity].sensitive = True
        return typings

    def related(self, entities: list[str]) -> list[str]:
        self._take_in(entities)
        return [row[0] for row in self.ask("related-entities.rq", entities)]

    def reach(self, entities: list[str]) -> dict[str, dict[str, float]]:
        """The degree to which each entity leads to each concept."""
        self._take_in(self.related(entities))
        reach: dict[str, dict[str, float]] = defaultdict(dict)
        for entity, concept, degree in self.ask("5-reach.rq", entities):
            reach[entity][concept] = round(float(degree), 6)
        return reach

    def _take_in(self, entities: Iterable[str]) -> None:
        new = {entity: self._knowledge.describe(entity) for entity in entities if entity not in self.facts}
        if not new:
            return
        facts = {name: [] if name in self._classes else _facts(name, entity) for name, entity in new.items()}
        types = {name for entity in new.values() for name in entity.types}
        self._load([*self._hierarchy_above(types), *(fact for lines in facts.values() for fact in lines)])
        for step in _TYPING_STEPS:
            self._scratch.apply(Change().run(query(f"knowledge/{step}", entity=iris(new))))
        self.facts |= facts

    def _hierarchy_above(self, types: set[str]) -> list[Triple]:
        """Imported parents count only for classes that we do not place ourselves: DBpedia has Person under Animal."""
        triples = []
        while types := types - self._classes:
            self._classes |= types
            edges = [(name, parent) for name in types for parent in self._knowledge.superclasses(name)]
            triples += [triple(iri(name), RDFS.subClassOf, iri(parent)) for name, parent in edges]
            types = {parent for _, parent in edges}
        return triples

    def _load(self, triples: Iterable[Triple]) -> None:
        self._scratch.oxigraph.load("\n".join(triples), RdfFormat.N_TRIPLES)


def _facts(name: str, entity: Entity) -> list[Triple]:
    return describe(
        iri(name),
        *((RDFS.label, text(label, language)) for language, label in entity.labels.items()),
        (RDFS.comment, text(entity.description) if entity.description else None),
        *((RDF.type, iri(kind)) for kind in entity.types),
        *((iri(relation), iri(other)) for relation, other in entity.relations),
    )
