"""The SPARQL 1.1 Graph Store Protocol at /graph-store, for admins."""

import secrets

from flask import Response, request
from werkzeug.exceptions import UnsupportedMediaType

from linkedtv.endpoint.jobs import GRAPH_TYPES, DumpJob, GraphJob, Payload
from linkedtv.endpoint.service import Endpoint
from linkedtv.errors import InputError
from linkedtv.web.callers import ADMINS, current_caller, current_engine, require_role
from linkedtv.web.protocol import open_blueprint, required_type, respond, write_as_admin
from linkedtv.web.routes import MEGABYTE

_MAX_BYTES = 16 * MEGABYTE
_METHODS = ["GET", "PUT", "POST", "DELETE"]

blueprint = open_blueprint("graph_store")


@blueprint.route("/graph-store", methods=_METHODS)
@blueprint.route("/graph-store/<path:name>", methods=_METHODS)
def graph_store(name: str | None = None) -> Response:
    """Read, replace, extend or delete the graph `?graph=IRI`, `?default`, or the one with this address."""
    require_role(current_caller(), ADMINS)
    engine, graph = current_engine(), _graph(name)
    if request.method in ("GET", "HEAD"):
        return respond(engine.feature(Endpoint).dump(DumpJob(graph, required_type(GRAPH_TYPES))))
    if request.method == "DELETE":
        write_as_admin(GraphJob(graph, engine.names.base, "drop"))
        return Response(status=204)
    job = GraphJob(graph, engine.names.base, "replace" if request.method == "PUT" else "add", _payloads())
    if any(not edit.existed for edit in write_as_admin(job)):
        return Response(status=201, headers={"Location": str(graph)})
    return Response(status=204)


def _graph(name: str | None) -> str | None:
    given = [
        *request.args.getlist("graph"),
        *[None] * ("default" in request.args),
        *[request.base_url] * bool(name),
    ]
    if not given and request.method == "POST":
        return f"{request.base_url}/{secrets.token_hex(8)}"
    if len(given) != 1:
        raise InputError("name one graph, with ?graph=IRI or ?default")
    return given[0]


def _payloads() -> tuple[Payload, ...]:
    request.max_content_length = _MAX_BYTES
    if request.mimetype == "multipart/form-data":
        if request.form:
            raise InputError("a part of the form has no file name; send each document as a file")
        payloads = [Payload(file.mimetype, file.read()) for _, file in request.files.items(multi=True)]
    else:
        payloads = [Payload(request.mimetype, request.get_data(cache=False))]
    if not payloads or any(payload.media_type not in GRAPH_TYPES for payload in payloads):
        raise UnsupportedMediaType(f"send the graph with the Content-Type {', '.join(GRAPH_TYPES)}")
    return tuple(payloads)
