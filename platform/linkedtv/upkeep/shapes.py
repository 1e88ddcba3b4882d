"""Validate the store against ontologies/shapes/, a few nodes at a time.

That bounds the memory, and means that a shape may look only at its node's own statements in one graph.
What spans nodes is a query in sparql/checks/.
"""

from collections.abc import Hashable, Iterator
from importlib.resources import files
from itertools import groupby

import pyoxigraph
from pyshacl import validate
from rdflib import RDF, SH, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from linkedtv.batches import batches
from linkedtv.graph.bundled import turtle_documents
from linkedtv.graph.embedded import EmbeddedStore

_NODES_AT_A_TIME = 300
_LIKENESSES_REMEMBERED = 20_000

Description = list[pyoxigraph.Quad]
"""The statements about one node in one graph."""


def load_shapes() -> Graph:
    shapes = Graph()
    for turtle in turtle_documents(files("linkedtv.ontologies").joinpath("shapes")):
        shapes.parse(data=turtle, format="turtle")
    return shapes


def shape_violations(store: EmbeddedStore) -> Iterator[tuple[str, str, str]]:
    """The shape, the node and the cause of each. A node whose likeness has passed already is skipped."""
    shapes = load_shapes()
    valued = _valued_predicates(shapes)
    sound: set[Hashable] = set()
    unlike = (quads for quads in _targets(store, shapes) if _likeness(quads, valued) not in sound)
    for descriptions in batches(unlike, _NODES_AT_A_TIME):
        report, failed = _validated(descriptions, shapes), set()
        for result in report.subjects(RDF.type, SH.ValidationResult):
            failed.add(place := int(str(report.value(result, SH.focusNode)).rpartition(":")[2]))
            yield _worded(result, report, shapes, descriptions[place][0])
        if len(sound) > _LIKENESSES_REMEMBERED:
            sound.clear()
        sound.update(
            _likeness(quads, valued) for place, quads in enumerate(descriptions) if place not in failed
        )


def _validated(descriptions: list[Description], shapes: Graph) -> Graph:
    data = Graph()
    for place, quads in enumerate(descriptions):
        # Numbered, since one IRI may be described in several graphs.
        node = URIRef(f"urn:node:{place}")
        data.addN((node, URIRef(quad.predicate.value), _term(quad), data) for quad in quads)
    report: Graph = validate(data, shacl_graph=shapes, inplace=True)[1]
    return report


def _valued_predicates(shapes: Graph) -> set[str]:
    """Those of which a shape asks more than the number and the kind of their values."""
    valued = {RDF.type, *shapes.objects(None, SH.lessThanOrEquals)}
    for shape, path in shapes.subject_objects(SH.path):
        if set(shapes.predicates(shape)) - {SH.path, SH.minCount, SH.maxCount, SH.nodeKind, SH.datatype}:
            valued.add(path)
    return set(map(str, valued))


def _likeness(quads: Description, valued: set[str]) -> Hashable:
    """All that the shapes can tell about a node."""
    return tuple(
        (quad.predicate, quad.object if quad.predicate.value in valued else _kind(quad)) for quad in quads
    )


def _kind(quad: pyoxigraph.Quad) -> Hashable:
    if isinstance(quad.object, pyoxigraph.Literal) and isinstance(literal := _term(quad), Literal):
        return literal.datatype, literal.ill_typed
    return type(quad.object).__name__


def _targets(store: EmbeddedStore, shapes: Graph) -> Iterator[Description]:
    classes, predicates, paths = (
        set(map(str, shapes.objects(None, link))) for link in (SH.targetClass, SH.targetSubjectsOf, SH.path)
    )
    wanted = {str(RDF.type), *predicates, *paths, *map(str, shapes.objects(None, SH.lessThanOrEquals))}
    for graph in store.oxigraph.named_graphs():
        # Within a graph, the store gives statements by subject.
        quads = store.oxigraph.quads_for_pattern(None, None, None, graph)
        for _, group in groupby(quads, key=lambda quad: quad.subject):
            kept = [quad for quad in group if quad.predicate.value in wanted]
            if any(quad.predicate.value in predicates or str(quad.object)[1:-1] in classes for quad in kept):
                yield kept


def _term(quad: pyoxigraph.Quad) -> Node:
    value = quad.object
    if isinstance(value, pyoxigraph.NamedNode):
        return URIRef(value.value)
    if isinstance(value, pyoxigraph.Literal) and not value.language:
        return Literal(value.value, datatype=URIRef(value.datatype.value))
    return Literal(str(value), lang="und") if isinstance(value, pyoxigraph.Literal) else BNode()


def _worded(result: Node, report: Graph, shapes: Graph, quad: pyoxigraph.Quad) -> tuple[str, str, str]:
    source = report.value(result, SH.sourceShape)
    shape = shapes.value(None, SH.property, source) or source
    path, message = report.value(result, SH.resultPath), report.value(result, SH.resultMessage)
    cause = f"{path.n3(shapes.namespace_manager)}: {message}" if path else str(message)
    return str(shape).rpartition("#")[2], str(quad.subject).strip("<>"), f"{cause} (in {quad.graph_name})"
