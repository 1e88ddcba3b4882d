"""What all pages share: the session, the language, the navigation, the headers and the error page."""

from typing import Any, cast

from flask import Blueprint, Flask, Response, make_response, render_template, request
from flask.blueprints import BlueprintSetupState
from werkzeug.exceptions import HTTPException

from linkedtv.accounts.tokens import ANONYMOUS, Role
from linkedtv.errors import LinkedTVError, UnauthorizedError
from linkedtv.web import faults, wording
from linkedtv.web.browser_session import install_sessions, is_page_request
from linkedtv.web.callers import current_caller
from linkedtv.web.wording import gettext

blueprint = Blueprint("frame", __name__)

# A programme's media and pictures lie wherever the broadcaster keeps them; nothing else comes from outside.
_POLICY = (
    "default-src 'self'; media-src 'self' https: http:; img-src 'self' data: https:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def navigation(role: Role) -> list[tuple[str, str]]:
    """The path and label of each page that a role is offered. The first is its home."""
    search = ("/search", gettext("Search"))
    editing = [
        ("/editor", gettext("Programmes")),
        ("/editor/upload", gettext("Upload")),
        ("/editor/images", gettext("Images")),
    ]
    analysing = [("/console", gettext("SPARQL")), ("/ontology", gettext("Ontology"))]
    dashboard = ("/dashboard", gettext("Audience"))
    viewing = [
        ("/for-you", gettext("For you")),
        ("/profile", gettext("My profile")),
        ("/together", gettext("Together")),
        search,
        ("/my-data", gettext("My data")),
    ]
    return {
        "viewer": viewing,
        "editor": [*editing, dashboard, analysing[1], search],
        "analyst": [*analysing, dashboard, search],
        "admin": [("/admin", gettext("Admin")), *editing, dashboard, *analysing, search],
    }.get(role, [search, *analysing])


@blueprint.record_once
def _set_up(state: BlueprintSetupState) -> None:
    app = cast(Flask, state.app)
    install_sessions(app)
    templates: Any = app.jinja_env
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.add_extension("jinja2.ext.i18n")
    templates.install_gettext_callables(gettext, wording.ngettext, newstyle=True)
    templates.policies["ext.i18n.trimmed"] = True
    for word in (wording.day, wording.day_and_time, wording.decimal, wording.signed, wording.clock):
        app.add_template_filter(word)
    app.add_template_filter(wording.duration)
    app.register_error_handler(LinkedTVError, _show_fault)
    app.register_error_handler(HTTPException, _show_fault)


@blueprint.app_context_processor
def _frame_values() -> dict[str, Any]:
    try:
        caller = current_caller()
    except UnauthorizedError:
        caller = ANONYMOUS
    entries = navigation(caller.role)
    here = max((path for path, _ in entries if request.path.startswith(path)), key=len, default=None)
    # In a Jinja macro, `caller` means something else.
    return {
        "user": caller,
        "lang": wording.language(),
        "languages": wording.LANGUAGES,
        "navigation": entries,
        "here": here,
    }


@blueprint.after_app_request
def _protect(response: Response) -> Response:
    if response.content_type != "application/json":
        response.headers["X-Content-Type-Options"] = "nosniff"
        if response.mimetype == "text/html":
            response.headers.setdefault("Content-Security-Policy", _POLICY)
            response.headers.update({"Referrer-Policy": "same-origin", "Cache-Control": "no-store"})
    return response


def _show_fault(error: Exception) -> Response:
    if not is_page_request() or "text/html" not in request.headers.get("Accept", ""):
        return faults.as_json(error)
    fault, status = faults.fault_of(error)
    return make_response(render_template("fault.html", fault=fault, status=status), status)
