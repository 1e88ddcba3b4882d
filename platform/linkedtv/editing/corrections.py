"""Editors' corrections of an entity's types and topics, and the entities that they make themselves."""

import re
import secrets
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from linkedtv.editing.operations import Entity, expect
from linkedtv.editing.teaching import Teaching
from linkedtv.engine import Engine
from linkedtv.errors import InputError
from linkedtv.graph.nodes import Node, nodes_of
from linkedtv.graph.queries import query
from linkedtv.graph.terms import describe, iri, iris, text
from linkedtv.graph.vocabulary import DBO, GRAPH, LTV, RDFS
from linkedtv.knowledge.concepts import Suggestion
from linkedtv.records import Record

Classes = Annotated[list[Entity], Field(max_length=50)]


class Correction(Record):
    """It holds wherever the entity is used."""

    types: Classes = Field([], description="DBpedia classes, in place of those of the knowledge base")
    topics: Classes = Field([], description="Ontology classes that the entity belongs to as well")
    unrelated: Classes = Field([], description="Ontology classes that it does not lead to")


def corrections_of(engine: Engine, entities: Iterable[str]) -> dict[str, Correction]:
    entities = list(entities)
    nodes = nodes_of(engine.store.select(query("content/curated.rq", entity=iris(entities))))
    return {
        entity: Correction.model_construct(
            types=sorted(node.all(LTV.correctedType)),
            topics=sorted(node.all(LTV.mapsTo)),
            unrelated=sorted(node.all(LTV.unrelatedTo)),
        )
        for entity in entities
        for node in [nodes.get(entity) or Node()]
    }


def correct(engine: Engine, entity: str, wanted: Correction, was: Correction | None) -> Correction:
    """Make the changes from `was` to `wanted`, keep other editors', and derive again what depends on them."""
    with engine.library.editing:
        if engine.store.described(GRAPH.ontology, [iri(entity)]):
            raise InputError(f"entity: {entity} is a class; change it in the ontology instead")
        stored = corrections_of(engine, [entity])[entity]
        merged = _merged(stored, was or stored, _checked(engine, wanted))
        if merged.topics and not merged.types:
            # A mapping of the entity itself would otherwise set its types aside.
            merged.types = engine.inference.typings([entity])[entity].specific_types
        _store(engine, entity, engine.feature(Teaching).local_names().get(entity, []), merged)
        return merged


def add_local_entity(engine: Engine, label: str, kind: str) -> str:
    """Returns its IRI. The same name and type give the same entity."""
    with engine.library.editing:
        correction, teaching = _checked(engine, Correction(types=[kind])), engine.feature(Teaching)
        namesakes = [entity for entity, names in teaching.local_names().items() if label in names]
        for entity, known in corrections_of(engine, namesakes).items():
            if known.types == correction.types:
                return entity
        entity = f"{engine.names.base}entity/{secrets.token_hex(10)}"
        _store(engine, entity, [label], correction)
        teaching.learn_name(entity, label)
        return entity


def suggest_entities(engine: Engine, prefix: str, lang: str, limit: int) -> list[Suggestion]:
    """Local entities first, then what everyone is offered."""
    start, names = " " + prefix.strip().casefold(), engine.feature(Teaching).local_names()
    local = [entity for entity, known in names.items() if start in " " + " ".join(known).casefold()]
    local = sorted(local, key=lambda entity: len(names[entity][0]))[: (limit + 1) // 2]
    types = engine.concepts.type_labels(local, lang) if local else {}
    found = [Suggestion(entity, names[entity][0], "entity", types[entity]) for entity in local]
    link = re.match(r"(?:en|de)\.(?:m\.)?wikipedia\.org/|(?:de\.)?dbpedia\.org/", prefix)
    return (found + engine.concepts.suggest(f"https://{prefix}" if link else prefix, lang, limit))[:limit]


def type_label(kind: str) -> str:
    """`dbo:SoccerPlayer` reads "Soccer player"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.split(r"[/#]", kind)[-1]).capitalize()


def suggest_types(engine: Engine, prefix: str, limit: int) -> list[Suggestion]:
    start = " " + prefix.strip().casefold()
    matches = [kind for kind in _types(engine) if start in " " + type_label(kind).casefold()]
    matches.sort(key=lambda kind: (len(kind), kind))
    return [Suggestion(kind, type_label(kind), "class") for kind in matches[:limit]]


def _types(engine: Engine) -> set[str]:
    with engine.inference.workbench() as workbench:
        return workbench.dbpedia_classes()


def _checked(engine: Engine, correction: Correction) -> Correction:
    types = {re.sub("^dbo:", DBO.address, kind) for kind in correction.types}
    if unknown := types - _types(engine):
        raise InputError(f"types: {min(unknown)} is no DBpedia class that is known here; try dbo:Person")
    topics, unrelated = (
        {engine.concepts.resolve(name) for name in names}
        for names in (correction.topics, correction.unrelated)
    )
    if unknown := (topics | unrelated) - engine.concepts.classes().keys():
        raise InputError(f"topics: {min(unknown)} is no class of the ontology; choose a topic")
    if both := topics & unrelated:
        raise InputError(f"{min(both)} is in both topics and unrelated; choose one")
    return Correction(types=sorted(types), topics=sorted(topics), unrelated=sorted(unrelated))


def _merged(stored: Correction, was: Correction, wanted: Correction) -> Correction:
    def merged(name: str) -> set[str]:
        now, old, new = (set(getattr(version, name)) for version in (stored, was, wanted))
        return now - (old - new) | (new - old)

    types = stored.types
    if wanted.types != sorted(was.types):
        expect("types", sorted(was.types), stored.types, wanted.types)
        types = wanted.types
    topics = merged("topics") - set(wanted.unrelated).difference(was.unrelated)
    return Correction(types=types, topics=sorted(topics), unrelated=sorted(merged("unrelated") - topics))


def _store(engine: Engine, entity: str, labels: list[str], correction: Correction) -> None:
    curated = describe(
        iri(entity),
        *((RDFS.label, text(label)) for label in labels),
        *((LTV.correctedType, term) for term in iris(correction.types)),
        *((LTV.mapsTo, term) for term in iris(correction.topics)),
        *((LTV.unrelatedTo, term) for term in iris(correction.unrelated)),
    )
    with engine.inference.correcting(entity, curated) as (change, affected):
        parts = engine.store.select(query("content/annotated-parts.rq", entity=iris(affected)))
        engine.commit_content(change, [row[0] for row in parts])
