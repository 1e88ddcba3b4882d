"""My data, and the link by which a viewer comes from the broadcaster's site."""

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from linkedtv.accounts.links import Links
from linkedtv.accounts.tables import rows_of
from linkedtv.web.api.viewers import HistoryPage, get_consent, get_history
from linkedtv.web.browser_session import SESSION_SECONDS, begin_session, page_for, signed_in_viewer
from linkedtv.web.callers import current_engine
from linkedtv.web.pages.entrance import onward
from linkedtv.web.pages.viewing import from_address

blueprint = Blueprint("my_data", __name__)


@blueprint.get("/my-data")
@page_for("viewer")
def show() -> str:
    engine, viewer = current_engine(), signed_in_viewer()
    page = from_address(HistoryPage, "offset", limit=15)
    return render_template(
        "viewer/my_data.html",
        viewer=viewer,
        consent=get_consent(engine, viewer),
        page=page,
        history=get_history(engine, viewer, page),
        trackers=sum(token["role"] == "tracker" for token in rows_of(engine.database, viewer)["tokens"]),
    )


@blueprint.get("/erased")
def erased() -> str:
    return render_template("viewer/erased.html")


@blueprint.route("/enter/<secret>", methods=["GET", "POST"])
def enter(secret: str) -> ResponseReturnValue:
    """Only the button's POST uses the link up, because mail and chat programs fetch links for a preview."""
    engine = current_engine()
    links = engine.feature(Links)
    if request.method == "POST" and (viewer := links.redeem(secret)):
        begin_session(engine.tokens.issue("viewer", viewer=viewer, seconds=SESSION_SECONDS).token)
        return redirect(onward())
    is_open = links.is_open(secret)
    return render_template("viewer/enter.html", is_open=is_open), 200 if is_open else 410
