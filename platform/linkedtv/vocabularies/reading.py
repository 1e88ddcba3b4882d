"""Read other ontologies, in OWL, SKOS or KRSS, into the shape of our own."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote, unquote

from pyoxigraph import Literal, NamedNode, Quad, Triple

from linkedtv.content.readers.source import MEGABYTE, Source
from linkedtv.errors import InputError, TooLargeError
from linkedtv.graph.vocabulary import PREFIXES
from linkedtv.knowledge.iris import FOREIGN, entity_id, iri_of, title_of
from linkedtv.knowledge.statements import RDFS, SKOS
from linkedtv.lifr.krss import MAX_NESTING, Form, Term, read_krss
from linkedtv.lifr.profile import iri_spelled
from linkedtv.vocabularies.syntax import RETIRED, parse_rdf

MAX_BYTES = 32 * MEGABYTE
MAX_DESCRIPTION_PARTS = 1000

RDF, LUMO = PREFIXES["rdf"], PREFIXES["lumo"]
OWL = "http://www.w3.org/2002/07/owl#"
SUBCLASS = RDFS + "subClassOf"
MAPS_TO = PREFIXES["ltv"] + "mapsTo"

_CLASS_TYPES = {NamedNode(OWL + "Class"), NamedNode(RDFS + "Class"), NamedNode(SKOS + "Concept")}
_FLAGS = (PREFIXES["ltv"] + "abstract", PREFIXES["ltv"] + "sensitive")
_MATCHES = (SKOS + "exactMatch", SKOS + "closeMatch", OWL + "sameAs")
_FILLERS = (OWL + "allValuesFrom", OWL + "someValuesFrom", OWL + "hasValue")
_TOPIC_LINKS = {"hastopic": LUMO + "hasTopic", "hassubtopic": LUMO + "hasSubTopic"}
_MAPPED = re.compile(r"https?://([\w-]+\.)*(dbpedia|wikidata|wikipedia)\.org/", re.I).match
_KRSS = re.compile(r"\s*[(;]")


def read_vocabulary(name: str, data: bytes) -> list[Triple]:
    """Classes, labels, superclasses, topics and mappings, sorted and without blank nodes.

    The content decides the syntax. Bare names in KRSS are taken as LUMO's, and SKOS concepts as topics.
    """
    source = Source(name, data)
    source.limit_size(MAX_BYTES)
    vocabulary = _Vocabulary()
    if _KRSS.match(source.text):
        _add_krss(vocabulary, read_krss(source.text, name), name)
    else:
        _RdfReader(vocabulary, parse_rdf(name, source.text), name).read()
    if not vocabulary.labels:
        raise InputError(
            f"{name}: defines no concepts; it needs OWL classes, SKOS concepts or KRSS implications"
        )
    return sorted(vocabulary.triples(), key=str)


class _Vocabulary:
    """Concepts and their links. What DBpedia or Wikidata names is mapped to concepts, and never is one."""

    def __init__(self) -> None:
        self.labels: dict[str, list[Literal]] = {}
        self.retired: set[str] = set()
        self.topics: set[str] = set()
        self.flags: set[tuple[str, str]] = set()
        self._links: set[tuple[str, str, str]] = set()

    def declare(self, iri: str) -> bool:
        if is_concept := not _MAPPED(iri) and not iri.startswith((OWL, RDF, RDFS, SKOS)):
            self.labels.setdefault(iri, [])
        return is_concept

    def link(self, subject: str, predicate: str, target: str) -> None:
        from_concept, to_concept = self.declare(subject), self.declare(target)
        if from_concept and to_concept and subject != target:
            self._links.add((subject, predicate, target))
        elif to_concept and predicate == SUBCLASS and _MAPPED(subject):
            self._links.add((iri_of(entity_id(subject)), MAPS_TO, target))

    def triples(self) -> Iterator[Triple]:
        for concept, labels in self.labels.items():
            yield Triple(NamedNode(concept), NamedNode(RDF + "type"), NamedNode(OWL + "Class"))
            for label in _one_per_language(labels) or [_label_from_name(concept)]:
                yield Triple(NamedNode(concept), NamedNode(RDFS + "label"), label)
        for concept, flag in self.flags:
            yield Triple(NamedNode(concept), NamedNode(flag), Literal(True))
        for top in self.topics - {subject for subject, predicate, _ in self._links if predicate == SUBCLASS}:
            yield Triple(NamedNode(top), NamedNode(SUBCLASS), NamedNode(LUMO + "Topics"))
        for subject, predicate, target in self._links:
            if predicate != MAPS_TO or target not in self.retired:
                yield Triple(NamedNode(subject), NamedNode(predicate), NamedNode(target))


def _one_per_language(labels: list[Literal]) -> list[Literal]:
    """The first label of each language, with regions such as en-GB folded into it."""
    texts: dict[str, str] = {}
    for label in labels:
        if text := " ".join(label.value.split()):
            texts.setdefault((label.language or "en").partition("-")[0], text)
    return [Literal(text, language=language) for language, text in texts.items()]


def _label_from_name(concept: str) -> Literal:
    words = title_of(FOREIGN + concept)
    return Literal(words if " " in words else re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", words), language="en")


def _topic_link(role: str) -> str | None:
    return _TOPIC_LINKS.get(re.split(r"[/#:]", role)[-1].lower())


def _add_krss(vocabulary: _Vocabulary, statements: list[Form], name: str) -> None:
    for statement in statements:
        if statement.operator not in ("IMPLIES", "EQUIVALENT"):
            continue
        left, right = statement.arguments
        try:
            _add_implication(vocabulary, left, right, _krss_iri)
            if statement.operator == "EQUIVALENT":
                _add_implication(vocabulary, right, left, _krss_iri)
        except InputError as error:
            raise type(error)(f"{name}, line {statement.line}: {error}") from error


def _add_implication(vocabulary: _Vocabulary, left: Term, right: Term, iri: Callable[[str], str]) -> None:
    subjects = list(map(iri, _alternatives(left)))
    links = [(predicate, iri(target)) for predicate, target in _links_of(right, SUBCLASS)]
    if len(subjects) * len(links) > MAX_DESCRIPTION_PARTS:
        raise TooLargeError(f"one statement makes more than {MAX_DESCRIPTION_PARTS} links; split it")
    for subject in subjects:
        vocabulary.declare(subject)
        for predicate, target in links:
            vocabulary.link(subject, predicate, target)


def _krss_iri(name: str) -> str:
    if name in ("TOP", "BOTTOM"):
        return OWL + "Thing"
    return iri_spelled(name) or LUMO + quote(unquote(name), safe="&'(),+!")


def _alternatives(concept: Term) -> Iterator[str]:
    if isinstance(concept, str):
        yield concept
    elif concept.operator == "OR":
        for operand in concept.arguments:
            yield from _alternatives(operand)


def _links_of(concept: Term, predicate: str) -> Iterator[tuple[str, str]]:
    """Each of several alternative topics is a topic, but none of several alternative superclasses is sure."""
    if isinstance(concept, str):
        yield predicate, concept
    elif concept.operator == "AND" or (concept.operator == "OR" and predicate != SUBCLASS):
        for operand in concept.arguments:
            yield from _links_of(operand, predicate)
    elif concept.operator in ("ALL", "SOME") and predicate == SUBCLASS:
        role, filler = concept.arguments
        if link := _topic_link(str(role)):
            yield from _links_of(filler, link)


class _RdfReader:
    """Turns OWL's class descriptions into the terms of KRSS, so that one flattening serves both."""

    def __init__(self, vocabulary: _Vocabulary, quads: Iterable[Quad], name: str) -> None:
        self._vocabulary = vocabulary
        self._name = name
        self._parts_left = 0
        self._values: dict[str, dict[object, list[object]]] = defaultdict(dict)
        for quad in quads:
            self._values[quad.predicate.value].setdefault(quad.subject, []).append(quad.object)

    def read(self) -> None:
        for subject, kind in self._pairs(RDF + "type"):
            if kind in _CLASS_TYPES and isinstance(subject, NamedNode):
                self._vocabulary.declare(subject.value)
        for narrower, broader in self._implications():
            self._parts_left = MAX_DESCRIPTION_PARTS
            try:
                _add_implication(self._vocabulary, self._term(narrower), self._term(broader), str)
            except InputError as error:
                raise type(error)(f"{self._name}: at {narrower}: {error}") from error
        self._read_annotations()
        self._read_flags()

    def _pairs(self, *predicates: str) -> Iterator[tuple[object, object]]:
        for predicate in predicates:
            for subject, values in self._values.get(predicate, {}).items():
                yield from ((subject, value) for value in values)

    def _first(self, subject: object, *predicates: str) -> object:
        return next((value for each in predicates for value in self._values[each].get(subject, ())), None)

    def _implications(self) -> Iterator[tuple[object, object]]:
        yield from self._pairs(SUBCLASS, MAPS_TO, SKOS + "broader", OWL + "equivalentClass")
        yield from ((right, left) for left, right in self._pairs(SKOS + "narrower", OWL + "equivalentClass"))
        for pair in self._pairs(*_MATCHES):
            for outside, concept in (pair, pair[::-1]):
                if isinstance(outside, NamedNode) and _MAPPED(outside.value) and self._is_concept(concept):
                    yield outside, concept

    def _is_concept(self, node: object) -> bool:
        return isinstance(node, NamedNode) and node.value in self._vocabulary.labels

    def _term(self, node: object, depth: int = 0) -> Term:
        self._spend(depth)
        if isinstance(node, NamedNode):
            return node.value
        for operator, predicate in (("AND", OWL + "intersectionOf"), ("OR", OWL + "unionOf")):
            if members := self._first(node, predicate):
                return Form(operator, tuple(self._term(member, depth + 1) for member in self._list(members)))
        role, filler = self._first(node, OWL + "onProperty"), self._first(node, *_FILLERS)
        if isinstance(role, NamedNode) and filler:
            return Form("ALL", (role.value, self._term(filler, depth + 1)))
        return OWL + "Thing"

    def _list(self, cell: object) -> Iterator[object]:
        while member := self._first(cell, RDF + "first"):
            yield member
            cell = self._first(cell, RDF + "rest")

    def _spend(self, depth: int) -> None:
        self._parts_left -= 1
        if self._parts_left < 0 or depth > MAX_NESTING:
            raise TooLargeError(
                f"a class description has a cycle, over {MAX_DESCRIPTION_PARTS} parts "
                f"or over {MAX_NESTING} levels; simplify it"
            )

    def _read_annotations(self) -> None:
        vocabulary = self._vocabulary
        for predicate in list(self._values):
            if link := _topic_link(predicate):
                for subject, topic in self._pairs(predicate):
                    if (
                        isinstance(subject, NamedNode)
                        and isinstance(topic, NamedNode)
                        and self._is_concept(subject)
                    ):
                        vocabulary.link(subject.value, link, topic.value)
        for subject, label in self._pairs(SKOS + "prefLabel", RDFS + "label"):
            if isinstance(subject, NamedNode) and isinstance(label, Literal) and self._is_concept(subject):
                vocabulary.labels[subject.value].append(label)

    def _read_flags(self) -> None:
        vocabulary = self._vocabulary
        vocabulary.retired.update(self._flagged(OWL + "deprecated", RETIRED))
        vocabulary.flags.update((concept, flag) for flag in _FLAGS for concept in self._flagged(flag))
        typed = [
            subject for subject, kind in self._pairs(RDF + "type") if kind == NamedNode(SKOS + "Concept")
        ]
        linked = [node for pair in self._pairs(SKOS + "broader", SKOS + "narrower") for node in pair]
        vocabulary.topics.update(self._concepts_among([*typed, *linked]))

    def _flagged(self, *predicates: str) -> list[str]:
        return self._concepts_among(
            subject
            for subject, flag in self._pairs(*predicates)
            if isinstance(flag, Literal) and flag.value not in ("false", "0")
        )

    def _concepts_among(self, nodes: Iterable[object]) -> list[str]:
        return [node.value for node in nodes if isinstance(node, NamedNode) and self._is_concept(node)]
