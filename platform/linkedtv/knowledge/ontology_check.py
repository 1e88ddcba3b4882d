"""Find the faults in an ontology and its mappings that would make profiles wrong."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from pyoxigraph import RdfFormat, Triple, parse, serialize

from linkedtv.graph.terms import address_of
from linkedtv.graph.vocabulary import DBO, LTV, LUMO, LUMOX, RDF, RDFS

if TYPE_CHECKING:
    from owlready2 import World

_OWL = "http://www.w3.org/2002/07/owl#"
_CONCEPT_NAMESPACES = (LUMO.address, LUMOX.address)
_LANGUAGES = {"en": "English", "de": "German"}

_Links = dict[str, set[str]]


class _Ontology(NamedTuple):
    classes: set[str]
    label_languages: _Links
    parents: _Links
    topics: _Links
    subtopics: _Links
    disjoint: _Links
    outranks: _Links
    mappings: _Links


def check_ontology(turtle_documents: Iterable[str]) -> list[str]:
    """Return the faults of these documents, read as one ontology. No fault gives an empty list."""
    triples: list[Triple] = []
    faults = []
    for number, document in enumerate(turtle_documents, start=1):
        try:
            quads = parse(document.removeprefix("\ufeff"), RdfFormat.TURTLE, rename_blank_nodes=True)
            triples.extend(quad.triple for quad in quads)
        except SyntaxError as error:
            faults.append(f"Document {number} is not valid Turtle: {error.msg}")
    if faults:
        return faults
    ontology = _load(triples)
    checks = (_missing_labels, _undefined_classes, _misplaced_topics, _cycles, _contradictions)
    return [fault for check in checks for fault in sorted(check(ontology))]


def _load(triples: list[Triple]) -> _Ontology:
    from owlready2 import World

    # owlready2 reads no Turtle, and would download whatever owl:imports names.
    local = (triple for triple in triples if triple.predicate.value != _OWL + "imports")
    ntriples = serialize(local, format=RdfFormat.N_TRIPLES) or b""
    world = World()
    try:
        world.get_ontology(LUMO.address).load(fileobj=BytesIO(ntriples), format="ntriples")
        types = _links(world, address_of(RDF.type))
        return _Ontology(
            classes={subject for subject in types if _OWL + "Class" in types[subject]},
            label_languages=_label_languages(world),
            parents=_links(world, address_of(RDFS.subClassOf)),
            topics=_links(world, address_of(LUMO.hasTopic)),
            subtopics=_links(world, address_of(LUMO.hasSubTopic)),
            disjoint=_links(world, _OWL + "disjointWith"),
            outranks=_links(world, address_of(LTV.outranks)),
            mappings=_links(world, address_of(LTV.mapsTo)),
        )
    finally:
        world.close()


def _links(world: World, predicate: str) -> _Links:
    """Read triples rather than owlready2's Python classes, which cannot represent a cycle."""
    from rdflib import URIRef

    links: _Links = {}
    for subject, target in world.as_rdflib_graph().subject_objects(URIRef(predicate)):
        links.setdefault(str(subject), set()).add(str(target))
    return links


def _label_languages(world: World) -> _Links:
    from rdflib import RDFS, Literal

    languages: _Links = {}
    for subject, label in world.as_rdflib_graph().subject_objects(RDFS.label):
        if isinstance(label, Literal) and label.language and label.strip():
            languages.setdefault(str(subject), set()).add(label.language)
    return languages


def _missing_labels(ontology: _Ontology) -> Iterator[str]:
    for concept in ontology.classes:
        if concept.startswith(_CONCEPT_NAMESPACES):
            for code in _LANGUAGES.keys() - ontology.label_languages.get(concept, set()):
                yield f"<{concept}> has no {_LANGUAGES[code]} label. Add an rdfs:label in @{code}."


def _undefined_classes(ontology: _Ontology) -> Iterator[str]:
    defined = ontology.classes | {_OWL + "Thing"}
    roles = {
        "has the parent": ontology.parents,
        "has the topic": ontology.topics,
        "has the subtopic": ontology.subtopics,
        "is disjoint with": ontology.disjoint,
        "outranks": ontology.outranks,
        "maps to": ontology.mappings,
    }
    mend = "is not defined. Declare it as an owl:Class or correct its name."
    for role, links in roles.items():
        for subject, targets in links.items():
            for target in targets - defined:
                yield f"<{subject}> {role} <{target}>, which {mend}"
            is_mapped_entity = links is ontology.mappings and not subject.startswith(DBO.address)
            if subject not in defined and not is_mapped_entity:
                yield f"<{subject}> {role} <{min(targets)}>, but itself {mend}"


def _misplaced_topics(ontology: _Ontology) -> Iterator[str]:
    topics = _descendants(address_of(LUMO.Topics), _inverse(ontology.parents))
    used = set(ontology.subtopics).union(*ontology.topics.values(), *ontology.subtopics.values())
    for concept in (used & ontology.classes) - topics:
        yield f"<{concept}> is used as a topic but is not under lumo:Topics. Give it such a parent."


def _cycles(ontology: _Ontology) -> Iterator[str]:
    """Name one cycle among the links that carry a degree upwards, and one in the ranking."""
    broader: _Links = {}
    for links in (ontology.parents, ontology.topics, _inverse(ontology.subtopics)):
        for concept, targets in links.items():
            broader.setdefault(concept, set()).update(targets)
    for name, links in {"Parents and topics": broader, "Outranks links": ontology.outranks}.items():
        try:
            TopologicalSorter({key: sorted(links[key]) for key in sorted(links)}).prepare()
        except CycleError as error:
            path = " to ".join(f"<{concept}>" for concept in reversed(error.args[1]))
            yield f"{name} form a cycle: {path}. Remove one link."


def _contradictions(ontology: _Ontology) -> Iterator[str]:
    children = _inverse(ontology.parents)
    pairs = {
        (min(one, other), max(one, other)) for one, others in ontology.disjoint.items() for other in others
    }
    for one, other in pairs:
        for concept in _descendants(one, children) & _descendants(other, children):
            yield (f"<{concept}> is under both <{one}> and <{other}>, which are disjoint. Remove one parent.")


def _inverse(links: _Links) -> _Links:
    inverse: _Links = {}
    for subject, targets in links.items():
        for target in targets:
            inverse.setdefault(target, set()).add(subject)
    return inverse


def _descendants(root: str, children: _Links) -> set[str]:
    found, newest = {root}, {root}
    while newest:
        newest = {child for parent in newest for child in children.get(parent, ())} - found
        found |= newest
    return found
