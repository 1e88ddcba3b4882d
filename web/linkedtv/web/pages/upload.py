"""Upload a content file: first a preview of what was read, then the import."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from flask import Blueprint, flash, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from linkedtv.content.document import Document
from linkedtv.content.library import with_proposed_chapters
from linkedtv.content.model import Item
from linkedtv.content.revisions import first_stranger
from linkedtv.engine import Engine
from linkedtv.errors import ConflictError, InputError, TooLargeError
from linkedtv.graph.terms import iris
from linkedtv.graph.vocabulary import GRAPH
from linkedtv.web.browser_session import page_for
from linkedtv.web.callers import current_engine
from linkedtv.web.routes import MEGABYTE
from linkedtv.web.wording import gettext

if TYPE_CHECKING:
    from linkedtv.content.readers import Reading, Source

blueprint = Blueprint("upload", __name__)

MAX_MEGABYTES = 32
MOST_ITEMS = 2000
MOST_FETCHES = 20
_PREVIEWED = 10


@dataclass(frozen=True)
class Preview:
    item: Item
    texts: dict[str, str]
    proposed: bool
    replaces: bool


@blueprint.url_value_preprocessor
def _allow_large_files(_endpoint: str | None, _values: dict[str, Any] | None) -> None:
    # This early, because the check against CSRF reads the form.
    if "token" in session:
        request.max_content_length = MAX_MEGABYTES * MEGABYTE


@blueprint.get("/editor/upload")
@page_for("editor")
def form() -> str:
    return render_template("editor/upload.html", megabytes=MAX_MEGABYTES)


@blueprint.post("/editor/upload")
@page_for("editor")
def receive() -> ResponseReturnValue:
    """The page sends the same form twice, so nothing is kept between the preview and the import."""
    engine, storing = current_engine(), "store" in request.form
    reading = _read(engine)
    items = reading.items
    with engine.library.editing:
        if reading.named_by_file and first_stranger(engine.library, items) is not None:
            advice = gettext(
                "“%(id)s” is already stored, with mostly other text. Under “More options”, "
                "give this file an id of its own, or enter “%(id)s” to replace the stored item."
            )
            raise ConflictError(advice % {"id": items[0].id})
        existing = _keep_states(engine, items)
        try:
            counts = engine.library.add(items, dry_run=not storing)
        except InputError as error:
            raise InputError(f"{reading.places[error.index or 0]}: {error}") from error
    if not storing:
        previews = [_preview(item, item.id in existing) for item in items[:_PREVIEWED]]
        values = {
            "previews": previews,
            "notes": reading.notes,
            "total": len(items),
            "existing": len(existing),
        }
        return render_template("editor/preview.html", **values)
    if len(items) == 1:
        return {"next": url_for("editor.item", item_id=items[0].id)}
    flash(gettext("Items added: %(added)s. Changed: %(changed)s. Unchanged: %(unchanged)s.") % vars(counts))
    return {"next": url_for("editor.work_list")}


def _source(field: str) -> Source | None:
    from linkedtv.content.readers import Source

    file = request.files.get(field)
    return Source(file.filename, file.read()) if file and file.filename else None


def _read(engine: Engine) -> Reading:
    from linkedtv.content.fetching import FetchSettings, limited_fetch
    from linkedtv.content.readers import ReadOptions, read_items

    if (source := _source("file")) is None:
        raise InputError(gettext("Choose a file."))
    given: dict[str, Any] = {
        name: request.form.get(name, "").strip() or None
        for name in ("id", "title", "media", "lang", "timezone")
    }
    if "fetch" in request.form:
        given["fetch"] = limited_fetch(FetchSettings.load(engine.folder), MOST_FETCHES)
    dayfirst = {"day": True, "month": False}.get(request.form.get("first", ""))
    reading = read_items(source, ReadOptions(chapters=_source("chapters"), dayfirst=dayfirst, **given))
    if len(reading.items) > MOST_ITEMS:
        raise TooLargeError(f"{source.name}: holds more than {MOST_ITEMS:,} items; use `linkedtv import`")
    return reading


def _keep_states(engine: Engine, items: list[Item]) -> set[str]:
    """Better subtitles neither withdraw a programme nor publish a draft. Returns the ids that exist."""
    addresses = iris(engine.names.item(item.id) for item in items)
    published, drafts = (engine.store.described(graph, addresses) for graph in (GRAPH.content, GRAPH.drafts))
    for item in items:
        address = engine.names.item(item.id)
        item.draft = address not in published and (item.draft or address in drafts or "draft" in request.form)
    stored = published | drafts
    return {item.id for item in items if engine.names.item(item.id) in stored}


def _preview(item: Item, replaces: bool) -> Preview:
    chaptered = with_proposed_chapters(item)
    return Preview(chaptered, Document(chaptered).texts(), chaptered is not item, replaces)
