"""Answer one query, within a worker, over the graphs that the caller may see."""

from io import BytesIO
from typing import Any

from pyoxigraph import DefaultGraph, NamedNode, QueryResultsFormat, QueryTriples, RdfFormat, Store, serialize

from linkedtv.endpoint.jobs import (
    GRAPH_TYPES,
    TABLE_TYPES,
    Answer,
    Dataset,
    DumpJob,
    Limits,
    NotAcceptableError,
    QueryJob,
)
from linkedtv.endpoint.outside_calls import refuse_outside_calls
from linkedtv.endpoint.syntax import PREFIXES, dataset_clauses, syntax_error
from linkedtv.errors import InputError, NotFoundError, TooLargeError

# What rdflib calls the default graph.
_NO_GRAPH = {"urn:x-rdflib:default"}


class _CappedBuffer(BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: Any, /) -> int:
        if self.tell() + len(data) > self._limit:
            raise TooLargeError(
                f"the result is larger than {self._limit:,} bytes; page through it with LIMIT and OFFSET, "
                "or raise the setting `sparql_result_mb`"
            )
        return super().write(data)


def answer(store: Store, job: QueryJob, limits: Limits) -> Answer:
    """The whole result is made before any is sent, so that a cut-off one cannot pass for complete."""
    question = job.question
    text, base = question.text, question.base
    refuse_outside_calls(
        text, limits.hosts, lambda trial: Store().query(trial, base_iri=base, prefixes=PREFIXES)
    )
    given = Dataset(tuple(set(question.dataset.default) - _NO_GRAPH), question.dataset.named)
    graphs = _graph_arguments(given or dataset_clauses(text, base), job.visible)
    try:
        result = store.query(text, base_iri=base, prefixes=PREFIXES, **graphs)
    except SyntaxError as error:
        raise syntax_error(text, error) from error
    media_type = question.graph_type if isinstance(result, QueryTriples) else question.table_type
    if media_type is None:
        raise NotAcceptableError.but(GRAPH_TYPES if isinstance(result, QueryTriples) else TABLE_TYPES)
    buffer = _CappedBuffer(limits.result_bytes)
    if isinstance(result, QueryTriples):
        syntax = RdfFormat.from_media_type(media_type)
        serialize(result, buffer, syntax, prefixes=PREFIXES if syntax == RdfFormat.TURTLE else None)
    else:
        result.serialize(buffer, QueryResultsFormat.from_media_type(media_type))
    return Answer(media_type, buffer.getvalue())


def dump(store: Store, job: DumpJob, limits: Limits) -> Answer:
    graph = graph_node(job.graph)
    require_graph(store, graph)
    buffer = _CappedBuffer(limits.result_bytes)
    store.dump(buffer, RdfFormat.from_media_type(job.media_type), from_graph=graph)
    return Answer(job.media_type, buffer.getvalue())


def graph_node(graph: str | None) -> NamedNode | DefaultGraph:
    try:
        return DefaultGraph() if graph is None else NamedNode(graph)
    except ValueError as error:
        raise InputError(
            f"the graph {str(graph)[:200]!r} is not named by an absolute IRI ({error})"
        ) from error


def require_graph(store: Store, graph: NamedNode | DefaultGraph) -> None:
    if not store.contains_named_graph(graph):
        raise NotFoundError(f"there is no graph {graph}")


def _graph_arguments(asked: Dataset, visible: tuple[str, ...] | None) -> dict[str, Any]:
    """Either list alone would leak through the other, and together they override FROM."""
    if not asked:
        if visible is None:
            # A list of all graphs would cost a look-up in each, for every pattern.
            return {"use_default_graph_as_union": True}
        asked = Dataset(visible, visible)
    return {"default_graph": _nodes(asked.default, visible), "named_graphs": _nodes(asked.named, visible)}


def _nodes(graphs: tuple[str, ...], visible: tuple[str, ...] | None) -> list[NamedNode | DefaultGraph]:
    """A graph that the caller may not see is like one that does not exist."""
    nodes = {graph: graph_node(graph) for graph in graphs}
    return [node for graph, node in nodes.items() if visible is None or graph in visible]
