"""The way in and out: the first page, signing in, and the choice of language."""

import re
from typing import get_args

from flask import Blueprint, abort, current_app, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from linkedtv.accounts.people import People
from linkedtv.accounts.tokens import Role
from linkedtv.errors import TooFastError, UnauthorizedError
from linkedtv.web.browser_session import SESSION_SECONDS, begin_session
from linkedtv.web.callers import current_caller, current_engine
from linkedtv.web.pages.frame import navigation
from linkedtv.web.wording import LANGUAGES, gettext

blueprint = Blueprint("entrance", __name__)

_YEAR = 365 * 24 * 3600


def onward() -> str:
    """Where the request asks to go next, if that is on this site."""
    target = request.values.get("next", "")
    return request.script_root + (target if re.fullmatch(r"/(?![/\\])[!-~]*", target) else "/")


@blueprint.get("/")
def home() -> ResponseReturnValue:
    role = current_caller().role
    if role != "anonymous":
        return redirect(request.script_root + navigation(role)[0][0])
    return sign_in()


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("sign_in.html")
    people = current_engine().feature(People)
    try:
        issued = people.sign_in(request.form["name"], request.form["password"], request.remote_addr or "")
    except UnauthorizedError:
        return render_template("sign_in.html", refusal=gettext("That name and password do not match.")), 401
    except TooFastError:
        return render_template(
            "sign_in.html", refusal=gettext("Too many attempts. Try again in a few minutes.")
        ), 429
    begin_session(issued.token)
    return redirect(onward())


@blueprint.post("/demo/<role>")
def enter_demo(role: Role) -> ResponseReturnValue:
    if not current_app.config["DEMO"] or role not in get_args(Role):
        abort(404)
    engine, viewer = current_engine(), None
    if role == "viewer":
        viewer_id = request.form.get("viewer") or f"sample-newcomer-{len(engine.viewers.all())}"
        engine.viewers.set_consent([viewer_id], {}, "demo")
        viewer = engine.viewers.get(viewer_id)
    begin_session(
        engine.tokens.issue(
            role, viewer=viewer, name=None if viewer else f"sample-{role}", seconds=SESSION_SECONDS
        ).token
    )
    return redirect(onward())


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if token_id := current_caller().token_id:
        current_engine().tokens.revoke(token_id)
    session.clear()
    return redirect(url_for("entrance.home"))


@blueprint.get("/language/<lang>")
def choose_language(lang: str) -> ResponseReturnValue:
    if lang not in LANGUAGES:
        abort(404)
    response = redirect(onward())
    response.set_cookie("lang", lang, max_age=_YEAR, samesite="Lax", httponly=True, secure=request.is_secure)
    return response
