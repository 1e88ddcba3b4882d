"""What the SPARQL endpoint, the graph store and the linked data pages share: CORS and negotiation."""

from functools import lru_cache

from flask import Blueprint, Response, request
from werkzeug.datastructures import MIMEAccept
from werkzeug.exceptions import NotAcceptable
from werkzeug.http import parse_accept_header

from linkedtv.endpoint.jobs import (
    GRAPH_TYPES,
    NO_DATASET,
    TABLE_TYPES,
    Answer,
    Dataset,
    GraphEdit,
    GraphJob,
    NotAcceptableError,
    Question,
    UpdateJob,
)
from linkedtv.endpoint.service import Endpoint
from linkedtv.endpoint.writing import write
from linkedtv.web import faults
from linkedtv.web.callers import ADMINS, current_caller, current_engine, require_role

_FORMAT_NAMES = {
    "json": "application/sparql-results+json, application/ld+json",
    "xml": "application/sparql-results+xml, application/rdf+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
    "jsonld": "application/ld+json",
}


def open_blueprint(name: str) -> Blueprint:
    """Any page may call these addresses with a token. Browsers never add cookies under the origin `*`."""
    blueprint = Blueprint(name, __name__)

    @blueprint.after_request
    def share(response: Response) -> Response:
        headers = response.headers
        headers["Access-Control-Allow-Origin"] = "*"
        if request.method == "OPTIONS":
            headers["Access-Control-Allow-Methods"] = headers.get("Allow", "GET")
            headers["Access-Control-Allow-Headers"] = "Accept, Authorization, Content-Type"
            headers["Access-Control-Max-Age"] = "86400"
        headers["Vary"] = "Accept, Authorization, Cookie"
        headers["Cache-Control"] = "no-store"
        headers["X-Content-Type-Options"] = "nosniff"
        return response

    blueprint.register_error_handler(
        NotAcceptableError, lambda error: faults.as_json(NotAcceptable(str(error)))
    )
    return blueprint


def preferred(offered: tuple[str, ...]) -> str | None:
    """By the Accept header, or by the parameter `format` for a link, which cannot set one."""
    # SPARQLWrapper sends the parameter whatever the form of its query, and a better header with it.
    named = None if "results" in request.args else _FORMAT_NAMES.get(request.args.get("format", ""))
    return _best(named or request.environ.get("HTTP_ACCEPT") or "*/*", offered)


@lru_cache(maxsize=64)
def _best(header: str, offered: tuple[str, ...]) -> str | None:
    """Matching takes longer than a small query. Parameters such as a charset play no part."""
    accepted = [(value.partition(";")[0], quality) for value, quality in parse_accept_header(header)]
    return MIMEAccept(accepted).best_match(offered)


def required_type(offered: tuple[str, ...]) -> str:
    if media_type := preferred(offered):
        return media_type
    raise NotAcceptableError.but(offered)


def ask(text: str, dataset: Dataset = NO_DATASET, graph_type: str | None = None) -> Answer:
    """Run a query as the caller, in the format that they prefer."""
    engine = current_engine()
    question = Question(
        text, engine.names.base, preferred(TABLE_TYPES), graph_type or preferred(GRAPH_TYPES), dataset
    )
    return engine.feature(Endpoint).ask(current_caller(), question)


def respond(answer: Answer) -> Response:
    return Response(answer.body, mimetype=answer.media_type)


def write_as_admin(job: UpdateJob | GraphJob) -> list[GraphEdit]:
    require_role(current_caller(), ADMINS)
    return write(current_engine(), job)
