"""A viewer's searches, and their media preferences."""

from dataclasses import dataclass

from pydantic import Field

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError
from linkedtv.profiles.searches import read_searches
from linkedtv.profiles.stated import Search
from linkedtv.records import Record
from linkedtv.search.history import forget_searches, remember_search
from linkedtv.search.media import MediaPreferences, read_media, write_media
from linkedtv.search.options import Words
from linkedtv.web.callers import FOR_VIEWER
from linkedtv.web.routes import route


class NewSearch(Record):
    q: Words = Field(min_length=1)


@dataclass(frozen=True)
class Searches:
    searches: list[Search]


@route("POST", "/viewers/<viewer_id>/searches", FOR_VIEWER)
def add_search(engine: Engine, viewer: Viewer, body: NewSearch) -> Search:
    """Record a search as evidence for the concepts that it names. It needs consent to tracking."""
    from linkedtv.search.reading import read_query

    reading = read_query(engine, engine.snapshots.current.index, body.q)
    return remember_search(engine, viewer, body.q, reading.concepts)


@route("GET", "/viewers/<viewer_id>/searches", FOR_VIEWER)
def list_searches(engine: Engine, viewer: Viewer) -> Searches:
    """The recorded searches, newest first."""
    return Searches(list(read_searches(engine.database, viewer)))


@route("DELETE", "/viewers/<viewer_id>/searches", FOR_VIEWER)
def delete_searches(engine: Engine, viewer: Viewer) -> None:
    """Delete all searches, and what was learned from them."""
    forget_searches(engine, viewer)


@route("DELETE", "/viewers/<viewer_id>/searches/<search_id>", FOR_VIEWER)
def delete_search(engine: Engine, viewer: Viewer, search_id: str) -> None:
    """Delete one search, and what was learned from it."""
    if not forget_searches(engine, viewer, [search_id]):
        raise NotFoundError(f"there is no search {search_id!r}")


@route("GET", "/viewers/<viewer_id>/media-preferences", FOR_VIEWER)
def get_media_preferences(engine: Engine, viewer: Viewer) -> MediaPreferences:
    """The languages, kinds and length that the viewer prefers in search and browsing."""
    return read_media(engine.database, viewer)


@route("PUT", "/viewers/<viewer_id>/media-preferences", FOR_VIEWER)
def put_media_preferences(engine: Engine, viewer: Viewer, body: MediaPreferences) -> MediaPreferences:
    """Replace the media preferences. Results that go against them move down, and none is hidden."""
    write_media(engine.database, viewer, body)
    return body
