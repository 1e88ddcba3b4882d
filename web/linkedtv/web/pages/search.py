"""Search and browsing, for everyone. A signed-in viewer's results are personalized."""

from collections.abc import Iterator
from typing import Any

from babel import Locale
from flask import Blueprint, render_template, request, url_for

from linkedtv.profiles.searches import searches_by_concept
from linkedtv.profiles.stated import Search
from linkedtv.recommend.facets import rows_by_facet
from linkedtv.search.media import read_media
from linkedtv.search.options import SearchOptions
from linkedtv.search.results import Snippet
from linkedtv.web.browser_session import signed_in_viewer
from linkedtv.web.callers import current_caller, current_engine
from linkedtv.web.pages.viewing import from_address
from linkedtv.web.wording import language

blueprint = Blueprint("search", __name__)

_IN_ADDRESS = ("q", "kind", "language", "topic", "new", "personalization", "offset")


@blueprint.get("/search")
def show() -> str:
    from linkedtv.search.finding import search

    engine, options = current_engine(), from_address(SearchOptions, *_IN_ADDRESS)
    viewer = signed_in_viewer() if current_caller().role == "viewer" else None
    results = search(engine, options, viewer)
    return render_template(
        "search/search.html",
        viewer=viewer,
        options=options,
        results=results,
        media=viewer and read_media(engine.database, viewer),
        searches=viewer and engine.profiles.sources(viewer).stated.searches,
        offered=sorted(facet for facet in rows_by_facet(engine.snapshots.current.index) if facet[1]),
        changed=_changed_address,
        pieces=_pieces,
        language_name=lambda code: Locale(language()).languages.get(code, code),
    )


@blueprint.app_template_global()
def searches_for(concept: str) -> list[Search]:
    """The signed-in viewer's searches that count for a concept."""
    return searches_by_concept(current_engine().profiles.sources(signed_in_viewer()).stated).get(concept, [])


def _changed_address(**changes: Any) -> str:
    """This search with some options changed, from its first page."""
    kept: dict[str, Any] = {name: request.args.getlist(name) for name in _IN_ADDRESS if name != "offset"}
    return url_for("search.show", **kept | changes)


def _pieces(snippet: Snippet) -> Iterator[tuple[str, str]]:
    """Each plain stretch, with the marked one after it."""
    done = 0
    for start, end in snippet.marks:
        yield snippet.text[done:start], snippet.text[start:end]
        done = end
    yield snippet.text[done:], ""
