"""Pass a query on to the outside store that holds its graphs."""

import re

from pyoxigraph import QueryResultsFormat, RdfFormat, parse, parse_query_results, serialize

from linkedtv.cluster.sparql_server import SparqlServer
from linkedtv.cluster.store import OutsideStore, share_of
from linkedtv.endpoint.jobs import GRAPH_TYPES, Answer, Dataset, Limits, QueryJob
from linkedtv.endpoint.syntax import PREFIXES, dataset_clauses, tokens
from linkedtv.errors import ForbiddenError, InputError, NotFoundError
from linkedtv.graph.queries import Query

_CHOICE = re.compile(r"^\s*#\s*store:?\s*(\d{1,4})\s*$", re.IGNORECASE | re.MULTILINE)
_VIEWER = re.compile(r"<([^<>]*/viewer/[0-9a-f]+)[/>]")


def require_trust(job: QueryJob) -> None:
    """We can neither stop a query in an outside store nor confine it to some graphs. Our own files need neither."""
    if job.visible is not None and not isinstance(job.question.text, Query):
        raise ForbiddenError(
            "the graph is in an outside store, where only analysts and admins may send queries"
        )


def forward(store: OutsideStore, job: QueryJob, is_graph: bool, limits: Limits) -> Answer:
    """The query must have run on an empty store of ours, which refuses all that is not standard SPARQL."""
    question = job.question
    form: dict[str, str | tuple[str, ...]] = {"query": _with_prologue(question.text, question.base)}
    dataset = question.dataset if job.visible is None else Dataset(job.visible, job.visible)
    if dataset:
        form |= {"default-graph-uri": dataset.default, "named-graph-uri": dataset.named}
    elif not dataset_clauses(question.text, question.base):
        # Oxigraph's word for what Virtuoso does by itself.
        form["union-default-graph"] = ""
    wanted = RdfFormat.N_TRIPLES if is_graph else QueryResultsFormat.JSON
    body = _server(store, job).relay(form, wanted.media_type, limits.seconds, limits.result_bytes)
    if is_graph:
        media_type = question.graph_type or GRAPH_TYPES[0]
        syntax = RdfFormat.from_media_type(media_type)
        triples = dict.fromkeys(parse(body, RdfFormat.N_TRIPLES, lenient=True))
        answer = serialize(triples, format=syntax, prefixes=PREFIXES if syntax == RdfFormat.TURTLE else None)
    else:
        media_type = str(question.table_type)
        table = parse_query_results(body, QueryResultsFormat.JSON)
        answer = table.serialize(format=QueryResultsFormat.from_media_type(media_type))
    return Answer(media_type, answer or b"")


def _server(store: OutsideStore, job: QueryJob) -> SparqlServer:
    text, count = job.question.text, len(store.servers)
    if isinstance(text, Query):
        if not (viewer := _VIEWER.search(text)):
            return store.servers[0]
        if job.visible is not None and f"{viewer[1]}/stated" not in job.visible:
            raise NotFoundError("the graphs that you may see say nothing about this")
        return store.servers[share_of(viewer[1], count)]
    number = int(choice[1]) if (choice := _CHOICE.search(text)) else int(count == 1)
    if not 1 <= number <= count:
        raise InputError(
            f"a query covers the shared graphs and the viewers of one store, and there are {count}; "
            "choose it with a line such as `# store 1`"
        )
    return store.servers[number - 1]


def _with_prologue(text: str, base: str) -> str:
    """The base and the prefixes that our own endpoint declares by itself."""
    found = list(tokens(text))
    own = {found[place + 1].text for place, token in enumerate(found[:-1]) if token.text == "PREFIX"}
    lines = [
        f"PREFIX {prefix}: <{address}>" for prefix, address in PREFIXES.items() if f"{prefix}:" not in own
    ]
    if not any(token.text == "BASE" for token in found):
        lines.insert(0, f"BASE <{base}>")
    return " ".join([*lines, text])
