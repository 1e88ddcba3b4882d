"""A browser's session: a signed cookie that holds an ordinary, expiring token."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Flask, Request, g, redirect, request, session, url_for
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFProtect

from linkedtv.accounts.tokens import Role
from linkedtv.accounts.viewers import Viewer
from linkedtv.errors import ForbiddenError, UnauthorizedError
from linkedtv.web.callers import current_caller, current_engine, require_role

SESSION_SECONDS = 12 * 3600

View = Callable[..., ResponseReturnValue]

_csrf = CSRFProtect()


def is_page_request() -> bool:
    return not request.path.startswith(("/api/", "/sparql", "/gain/", "/graph-store", "/metrics"))


class _Sessions(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        # Calls with a token are the hot path, and need no cookie.
        return (
            self.session_class()
            if "HTTP_AUTHORIZATION" in request.environ
            else super().open_session(app, request)
        )

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def install_sessions(app: Flask) -> None:
    app.secret_key = app.extensions["linkedtv"].database.secret("sessions")
    app.session_interface = _Sessions()
    app.config.update(
        SESSION_COOKIE_NAME="linkedtv",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_SSL_STRICT=False,
    )
    app.config["WTF_CSRF_CHECK_DEFAULT"] = False
    _csrf.init_app(app)
    app.before_request(_recognise_browser)


def _recognise_browser() -> None:
    if "HTTP_AUTHORIZATION" in request.environ:
        return
    for_page = is_page_request()
    if not for_page and request.headers.get("Sec-Fetch-Site", "same-origin") not in ("same-origin", "none"):
        return
    token = session.get("token")
    if request.url_rule and (for_page or token):
        _csrf.protect()
    if token:
        try:
            g.signed_in = current_engine().tokens.caller(token)
        except UnauthorizedError:
            session.pop("token")


def begin_session(token: str) -> None:
    session.clear()
    session["token"] = token


def page_for(*roles: Role) -> Callable[[View], View]:
    """Let these roles and admins in, and send strangers to the sign-in page."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(**variables: Any) -> ResponseReturnValue:
            caller = current_caller()
            if caller.role == "anonymous" and caller.role not in roles:
                return redirect(url_for("entrance.sign_in", next=request.full_path.rstrip("?")))
            require_role(caller, roles)
            return view(**variables)

        return guarded

    return guard


def signed_in_viewer() -> Viewer:
    caller = current_caller()
    if caller.role != "viewer" or caller.viewer_id is None:
        raise ForbiddenError("this page shows a viewer's own data; sign in as a viewer")
    return current_engine().viewers.get(caller.viewer_id)
