"""Add vocabularies to the ontology and the mappings, and take them out again without a trace.

The system graph keeps each vocabulary's statements as text, and those that were added for all of them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.resources import files

from pyoxigraph import RdfFormat, parse, serialize

from linkedtv.batches import batches
from linkedtv.content.readers.source import Source
from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError
from linkedtv.graph.bundled import turtle_documents
from linkedtv.graph.changes import write_mark
from linkedtv.graph.names import digest
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import Term, Triple, describe, iri, lines_of, moment, text, triple
from linkedtv.graph.vocabulary import GRAPH, LTV, PROV, RDF, RDFS
from linkedtv.vocabularies.mappings import (
    added_mappings,
    given_mappings,
    label_matches,
    sensitive_classes,
)
from linkedtv.vocabularies.merge import Merge, Statement, classes_in, flagged
from linkedtv.vocabularies.reading import read_vocabulary

_LINES_PER_TEXT = 200
_ADDED = {name: iri(f"urn:linkedtv:added:{name}") for name in ("ontology", "mappings")}


@dataclass(frozen=True)
class ImportedVocabulary:
    name: str
    imported: datetime
    classes: int
    new_classes: int
    """Those that the bundled ontology lacks."""
    sensitive_classes: int
    """New ones that are marked as sensitive, which their subclasses inherit."""
    mapped_classes: int
    """New ones that an entity, a DBpedia class or a class of ours leads to directly."""
    links_left_out: int
    """Links that would have changed how our own classes relate."""


def list_vocabularies(engine: Engine) -> list[ImportedVocabulary]:
    with engine.library.editing:
        store = engine.store
        added = _kept(store, _ADDED["ontology"]) | _kept(store, _ADDED["mappings"])
        present = _statements(store.triples(GRAPH.ontology))
        rows = sorted(store.select(query("knowledge/imported-vocabularies.rq")), key=lambda row: str(row[1]))
        return [_summary(name, time, _kept(store, iri(node)), added, present) for node, name, time in rows]


def import_vocabulary(engine: Engine, name: str, source: Source, match_labels: bool) -> ImportedVocabulary:
    """One of the same name is replaced."""
    source.refuse_binary()
    statements = _statements(_lines(read_vocabulary(source.name, source.data)))
    with engine.library.editing:
        _replace(engine, name, statements, match_labels)
        return next(each for each in list_vocabularies(engine) if each.name == name)


def remove_vocabulary(engine: Engine, name: str) -> None:
    with engine.library.editing:
        if not engine.store.described(GRAPH.system, [_node(name)]):
            raise NotFoundError(f"no vocabulary is called {name!r}; `linkedtv vocabulary list` shows them")
        _replace(engine, name, set(), match_labels=False)


def _replace(engine: Engine, name: str, statements: set[Statement], match_labels: bool) -> None:
    store, node = engine.store, _node(name)
    present = {graph: _statements(store.triples(GRAPH[graph])) for graph in _ADDED}
    # A later release may have come to bundle a statement that an import once added.
    own = {graph: present[graph] - (_kept(store, kept) - _bundled(graph)) for graph, kept in _ADDED.items()}
    ours = own["ontology"] | own["mappings"]
    if match_labels:
        statements |= label_matches(ours, statements)
    others = sorted(iri(row[0]) for row in store.select(query("knowledge/imported-vocabularies.rq")))
    added = _merged(engine, ours, [*(_kept(store, other) for other in others if other != node), statements])

    # Should the process die before it has rederived, the emptied mark makes the next start do so.
    change = write_mark(Change(), LTV.derivedFrom, text("")).forget(GRAPH.system, [node, *_ADDED.values()])
    if statements:
        about = (
            (RDF.type, LTV.Vocabulary),
            (RDFS.label, text(name)),
            (PROV.generatedAtTime, moment(datetime.now(UTC))),
        )
        change.add(GRAPH.system, describe(node, *about) + _keeping(node, statements))
    for graph, kept in _ADDED.items():
        wanted = own[graph] | added[graph]
        change.remove(GRAPH[graph], (each.line for each in present[graph] - wanted))
        change.add(GRAPH[graph], (each.line for each in wanted - present[graph]))
        change.add(GRAPH.system, _keeping(kept, added[graph]))
    store.apply(change, sync=True)
    engine.rederive()


def _merged(
    engine: Engine, ours: set[Statement], vocabularies: list[set[Statement]]
) -> dict[str, set[Statement]]:
    offered = set().union(*vocabularies)
    given = given_mappings(offered, engine.knowledge)
    merge = Merge(ours, vocabularies, sensitive_classes(ours, offered, given, engine.knowledge))
    return {"ontology": merge.added - ours, "mappings": added_mappings(ours, given, merge.new)}


def _summary(
    name: str, time: str, statements: set[Statement], added: set[Statement], present: set[Statement]
) -> ImportedVocabulary:
    classes, all_new = classes_in(statements), classes_in(added)
    new = classes & all_new
    mapped = {each.value for each in added if each.subject not in all_new}
    return ImportedVocabulary(
        name,
        datetime.fromisoformat(time),
        len(classes),
        len(new),
        len(new & flagged(added, LTV.sensitive)),
        len(new & mapped),
        sum(each.step is not None for each in statements - present),
    )


def _node(name: str) -> Term:
    return iri(f"urn:linkedtv:vocabulary:{digest(name)}")


def _statements(lines: Iterable[Triple]) -> set[Statement]:
    return set(map(Statement.of, lines))


def _lines(triples: Iterable[object]) -> list[Triple]:
    return [Triple(f"{each} .") for each in triples]


def _bundled(graph: str) -> set[Statement]:
    turtle = "\n".join(
        turtle_documents(files("linkedtv.ontologies" if graph == "ontology" else "linkedtv.mappings"))
    )
    return _statements(
        lines_of(serialize(parse(turtle, RdfFormat.TURTLE), format=RdfFormat.N_TRIPLES) or b"")
    )


def _kept(store: Store, node: Term) -> set[Statement]:
    rows = store.select(query("knowledge/kept-statements.rq", node=node))
    return _statements(line for row in rows for line in row[0].split("\n"))


def _keeping(node: Term, statements: set[Statement]) -> list[Triple]:
    lines = sorted(each.line for each in statements)
    return [triple(node, LTV.statements, text("\n".join(batch))) for batch in batches(lines, _LINES_PER_TEXT)]
