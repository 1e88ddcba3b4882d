"""Carry out a write on a scratch copy, within a worker, and report what it changed.

So the owning process never parses or evaluates a text from outside. It gets plain triples.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from xml.parsers import expat

from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Quad, RdfFormat, Store, Triple, parse

from linkedtv.endpoint import update_syntax
from linkedtv.endpoint.answering import graph_node, require_graph
from linkedtv.endpoint.jobs import GraphEdit, GraphJob, Limits, Payload, UpdateJob, is_ours
from linkedtv.endpoint.outside_calls import refuse_outside_calls
from linkedtv.endpoint.syntax import PREFIXES, syntax_error
from linkedtv.errors import InputError, TooLargeError

Suspects = dict[str | None, list[Quad] | None]
"""The graphs that may have changed, each with the only quads that may have, where those are known."""


def try_write(scratch: Path, job: UpdateJob | GraphJob, limits: Limits) -> list[GraphEdit]:
    after = Store(scratch)
    after.backup(scratch / "before")
    before = Store.read_only(str(scratch / "before"))
    suspects = _update(after, job, limits) if isinstance(job, UpdateJob) else _write_graph(after, job)
    edits = [_edit(before, after, graph, quads, job.base) for graph, quads in suspects.items()]
    if sum(len(line) for edit in edits for line in (*edit.added, *edit.removed)) > limits.result_bytes:
        raise TooLargeError(
            f"the write changes more than {limits.result_bytes:,} bytes of triples; send it in parts"
        )
    return [
        edit for edit in edits if edit.added or edit.removed or edit.cleared or edit.existed != edit.exists
    ]


def _update(store: Store, job: UpdateJob, limits: Limits) -> Suspects:
    suspects: Suspects = {}
    for section in update_syntax.sections(job.text):
        for graph, quads in _run_section(store, replace(job, text=section), limits).items():
            suspects[graph] = None if graph in suspects else quads
    return suspects


def _run_section(store: Store, job: UpdateJob, limits: Limits) -> Suspects:
    def run(target: Store, update: str) -> Store:
        target.update(update, base_iri=job.base, prefixes=PREFIXES)
        return target

    text = update_syntax.with_dataset(job.text, job.dataset)
    refuse_outside_calls(text, limits.hosts, lambda trial: run(Store(), trial))
    named, open_ended = set[str](), False
    with suppress(SyntaxError):  # The update itself is about to fail, with the right place.
        named, open_ended = update_syntax.targets(text, job.base)
    foreign = [graph for graph in named | _graphs(store) if not is_ours(graph, job.base)]
    text, short = update_syntax.with_all_meaning(text, foreign), text
    try:
        run(store, text)
    except SyntaxError as error:
        raise syntax_error(text, error) from error
    if insertion := update_syntax.as_insertion(text):
        return _by_graph(run(Store(), insertion))
    return dict.fromkeys(
        [None, *named, *(_graphs(store) if open_ended else ()), *(foreign if text != short else ())]
    )


def _write_graph(store: Store, job: GraphJob) -> Suspects:
    graph = graph_node(job.graph)
    quads = [
        Quad(triple.subject, triple.predicate, triple.object, graph)
        for payload in job.payloads
        for triple in _triples(payload, job)
    ]
    if job.action == "drop":
        require_graph(store, graph)
    if job.action != "add":
        store.remove_graph(graph)
    if job.action != "drop":
        store.add_graph(graph)
        store.extend(quads)
    return {job.graph: quads if job.action == "add" else None}


def _triples(payload: Payload, job: GraphJob) -> list[Triple]:
    syntax = RdfFormat.from_media_type(payload.media_type)
    body = payload.body.removeprefix(b"\xef\xbb\xbf")
    try:
        if syntax == RdfFormat.RDF_XML:
            # The RDF parser takes a cut-off document for a whole one.
            expat.ParserCreate().Parse(body, True)
        base = job.graph or job.base
        quads = parse(body, syntax, base_iri=base, without_named_graphs=True, rename_blank_nodes=True)
        return [quad.triple for quad in quads]
    except (SyntaxError, expat.ExpatError) as error:
        raise InputError(f"the body is not valid {payload.media_type}: {str(error)[:300]}") from error


def _graphs(store: Store) -> set[str]:
    return {graph.value for graph in store.named_graphs()}


def _by_graph(quads: Iterable[Quad]) -> Suspects:
    """Blank nodes get new names in each store, so a graph that has them is compared as a whole."""
    listed = defaultdict(list)
    for quad in quads:
        listed[None if isinstance(quad.graph_name, DefaultGraph) else quad.graph_name.value].append(quad)
    return {graph: None if any(map(_has_blank, found)) else found for graph, found in listed.items()}


def _edit(
    before: Store, after: Store, graph: str | None, suspects: list[Quad] | None, base: str
) -> GraphEdit:
    node = graph_node(graph)
    edit = GraphEdit(graph, before.contains_named_graph(node), after.contains_named_graph(node))
    if not edit.exists and not is_ours(graph, base):
        return edit
    if suspects is None:
        changed = list(_differences(before, after, node))
    else:
        changed = [quad for quad in dict.fromkeys(suspects) if (quad in before) != (quad in after)]
    if any(isinstance(quad.object, Triple) for quad in changed):
        raise InputError(
            "triple terms and reified triples, << >>, are not supported; name the statement by an IRI"
        )
    if any(map(_has_blank, changed)):
        edit.cleared, changed = True, list(after.quads_for_pattern(None, None, None, node))
    for quad in changed:
        (edit.added if quad in after else edit.removed).append(f"{quad.triple} .")
    return edit


def _differences(before: Store, after: Store, graph: NamedNode | DefaultGraph) -> Iterator[Quad]:
    """Both stores list a graph in the same order, so one pass needs neither memory nor many look-ups."""
    new_quads = after.quads_for_pattern(None, None, None, graph)
    new = next(new_quads, None)
    for old in before.quads_for_pattern(None, None, None, graph):
        if old != new and old not in after:
            yield old
            continue
        while new is not None and new != old:
            yield new
            new = next(new_quads, None)
        new = next(new_quads, None)
    if new is not None:
        yield new
        yield from new_quads


def _has_blank(quad: Quad) -> bool:
    return isinstance(quad.subject, BlankNode) or isinstance(quad.object, BlankNode)
