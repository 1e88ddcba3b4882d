"""The SPARQL 1.1 Protocol at /sparql."""

from flask import Response, jsonify, request, url_for
from werkzeug.exceptions import MethodNotAllowed, UnsupportedMediaType

from linkedtv.endpoint.checkpoints import Checkpoints
from linkedtv.endpoint.jobs import Dataset, UpdateJob
from linkedtv.errors import InputError
from linkedtv.graph.queries import query
from linkedtv.graph.terms import iri
from linkedtv.graph.terms import text as literal
from linkedtv.graph.vocabulary import PUBLIC_GRAPHS
from linkedtv.web.callers import current_engine
from linkedtv.web.protocol import ask, open_blueprint, respond, write_as_admin

_FORM = "application/x-www-form-urlencoded"
_DIRECT = {"application/sparql-query": "query", "application/sparql-update": "update"}

blueprint = open_blueprint("sparql")
# Clears away the checkpoints that a crash left behind.
blueprint.record_once(lambda state: state.app.extensions["linkedtv"].feature(Checkpoints))


@blueprint.route("/sparql", methods=["GET", "POST"])
def sparql() -> Response:
    """Query the graphs that the caller may see. An admin may also send an update."""
    operations = [(kind, text) for kind in ("query", "update") for text in request.values.getlist(kind)]
    if request.method == "POST":
        operations += _in_body()
    elif not operations:
        return _described("service.rq")
    if len(operations) != 1:
        raise InputError(f"send one `query` or one `update`, not {len(operations)}")
    kind, text = operations[0]
    if kind == "query":
        return respond(ask(text, _dataset("default-graph-uri", "named-graph-uri")))
    if request.method != "POST":
        raise MethodNotAllowed(["POST"], "send an update with POST")
    job = UpdateJob(text, current_engine().names.base, _dataset("using-graph-uri", "using-named-graph-uri"))
    edits = write_as_admin(job)
    return jsonify(changed_graphs=[edit.graph for edit in edits])


@blueprint.get("/.well-known/void")
def void() -> Response:
    """The public graphs and their sizes, in VoID."""
    return _described("void.rq")


def _described(name: str) -> Response:
    bindings = {
        "endpoint": iri(url_for(".sparql", _external=True)),
        "dataset": iri(url_for(".void", _anchor="dataset", _external=True)),
        "base": literal(current_engine().names.base),
    }
    return respond(ask(query(f"endpoint/{name}", graph=PUBLIC_GRAPHS, **bindings)))


def _in_body() -> list[tuple[str, str]]:
    if request.mimetype == _FORM:
        return []
    if request.mimetype not in _DIRECT or request.mimetype_params.get("charset", "utf-8").lower() != "utf-8":
        raise UnsupportedMediaType(f"send the request in UTF-8 as {', '.join(_DIRECT)} or {_FORM}")
    try:
        return [(_DIRECT[request.mimetype], request.get_data(cache=False).decode("utf-8-sig"))]
    except UnicodeDecodeError as error:
        raise InputError(f"the request is not UTF-8 at byte {error.start}; encode it so") from error


def _dataset(default: str, named: str) -> Dataset:
    """Forms send the fields that were left empty, too."""
    return Dataset(*(tuple(filter(None, request.values.getlist(name))) for name in (default, named)))
