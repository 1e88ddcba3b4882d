"""The editors' work list, and the chapter editor."""

from flask import Blueprint, render_template, request
from flask.blueprints import BlueprintSetupState

from linkedtv.editing.desk import Desk
from linkedtv.editing.revising import surviving_id
from linkedtv.editing.state import state_of
from linkedtv.editing.transcript import duration_of, transcript
from linkedtv.editing.work_list import Status, WorkList
from linkedtv.errors import ConflictError
from linkedtv.web.browser_session import page_for
from linkedtv.web.callers import current_engine
from linkedtv.web.wording import language

blueprint = Blueprint("editor", __name__)

_ROWS = 20
_STATUSES: dict[str, Status] = {"draft": "draft", "published": "published"}


@blueprint.record_once
def _open_desk(state: BlueprintSetupState) -> None:
    """From the start, so that it sees the programmes that are imported before an editor comes."""
    state.app.extensions["linkedtv"].feature(Desk)


@blueprint.get("/editor")
@page_for("editor")
def work_list() -> str:
    words, status = request.args.get("q", "")[:200], _STATUSES.get(request.args.get("status", ""))
    skip = max(request.args.get("skip", 0, type=int), 0)
    found = current_engine().feature(WorkList).find(words, status, skip, _ROWS)
    return render_template(
        "editor/work_list.html", found=found, words=words, status=status, skip=skip, rows=_ROWS
    )


@blueprint.get("/editor/item/<path:item_id>")
@page_for("editor")
def item(item_id: str) -> str:
    engine = current_engine()
    document = engine.feature(Desk).document(item_id)
    first = next((str(chapter.id) for chapter in document.item.chapters), item_id)
    try:
        part_id = surviving_id(document, request.args.get("chapter", first))
    except ConflictError:
        part_id = first
    state = state_of(engine, document, part_id, language())
    return render_template(
        "editor/item.html",
        state=state,
        chapter=state.chapter,
        item=document.item,
        duration=duration_of(document),
        lines=transcript(document, document.parts[part_id], state.chapter.annotations),
    )
