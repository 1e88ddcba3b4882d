"""Our IRIs resolve to Turtle, JSON-LD or HTML, with what the caller's graphs say about them."""

from collections import defaultdict
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from flask import Response, current_app, make_response, render_template, request
from flask.blueprints import BlueprintSetupState
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse, serialize

from linkedtv.endpoint.jobs import GRAPH_TYPES
from linkedtv.endpoint.syntax import PREFIXES, shortened
from linkedtv.errors import NotFoundError
from linkedtv.graph.queries import query
from linkedtv.graph.terms import address_of, iri
from linkedtv.graph.vocabulary import MA
from linkedtv.web.callers import current_engine
from linkedtv.web.protocol import ask, open_blueprint, required_type

_HTML = "text/html"
_NODES_ON_A_PAGE = 200

blueprint = open_blueprint("linked_data")


class Shown(NamedTuple):
    text: str
    link: str | None = None
    lang: str | None = None


@blueprint.record_once
def _serve_under_base(state: BlueprintSetupState) -> None:
    path = urlsplit(state.app.extensions["linkedtv"].names.base).path
    state.add_url_rule(f"{path}<path:name>", view_func=resource)


def resource(name: str) -> Response:
    """One that is hidden from the caller is answered like one that does not exist."""
    names = current_engine().names
    # The server has undone the percent-encoding of an item's id.
    address = names.item(name.removeprefix("item/")) if name.startswith("item/") else names.base + quote(name)
    media_type = required_type((*GRAPH_TYPES, _HTML) if "frame" in current_app.blueprints else GRAPH_TYPES)
    answer = ask(query("endpoint/resource.rq", resource=iri(address)), graph_type="application/n-triples")
    quads = sorted(
        parse(answer.body, RdfFormat.N_TRIPLES),
        key=lambda quad: (str(quad.subject) != iri(address), str(quad)),
    )
    if not quads:
        raise NotFoundError(f"the graphs that you may see say nothing about {address}")
    if media_type == _HTML:
        return make_response(_page(address, quads))
    prefixes = PREFIXES if media_type == "text/turtle" else None
    return Response(
        serialize(quads, format=RdfFormat.from_media_type(media_type), prefixes=prefixes), mimetype=media_type
    )


def _page(address: str, quads: list[Quad]) -> str:
    nodes: defaultdict[Shown, defaultdict[Shown, list[Shown]]] = defaultdict(lambda: defaultdict(list))
    for quad in quads:
        nodes[_shown(quad.subject)][_shown(quad.predicate)].append(_shown(quad.object))
    own = _shown(NamedNode(address))
    titles = (own in nodes and nodes[own].get(_shown(NamedNode(address_of(MA.title))))) or [own]
    return render_template(
        "linked_data/resource.html",
        address=address,
        title=titles[0].text,
        nodes=list(nodes.items())[:_NODES_ON_A_PAGE],
        left_out=max(0, len(nodes) - _NODES_ON_A_PAGE),
    )


def _shown(term: object) -> Shown:
    if isinstance(term, Literal):
        return Shown(term.value, lang=term.language)
    if not isinstance(term, NamedNode):
        return Shown(str(term))
    address, base = term.value, current_engine().names.base
    if address.startswith(base):
        name = address.removeprefix(base)
        return Shown(name, request.script_root + urlsplit(base).path + name)
    return Shown(shortened(address), address if address.startswith(("http://", "https://")) else None)
