"""Who is calling, and for which viewer they may act."""

from collections.abc import Collection
from typing import cast

from flask import current_app, g, request

from linkedtv.accounts.tokens import ANONYMOUS, Caller, Role
from linkedtv.engine import Engine
from linkedtv.errors import ForbiddenError, UnauthorizedError

ANYONE: tuple[Role, ...] = ("anonymous", "viewer", "player", "tracker", "editor", "analyst")
FOR_VIEWER: tuple[Role, ...] = ("viewer", "player")
PLAYERS: tuple[Role, ...] = ("player",)
EDITORS: tuple[Role, ...] = ("editor",)
STAFF: tuple[Role, ...] = ("editor", "analyst")
ADMINS: tuple[Role, ...] = ()


def current_engine() -> Engine:
    return cast(Engine, current_app.extensions["linkedtv"])


def current_caller() -> Caller:
    """By the bearer token; without one, by the browser's session, if any."""
    if header := request.environ.get("HTTP_AUTHORIZATION"):
        scheme, _, token = header.partition(" ")
        if scheme.lower() != "bearer":
            raise UnauthorizedError("send the token as 'Authorization: Bearer TOKEN'")
        return current_engine().tokens.caller(token.strip())
    return cast(Caller, g.get("signed_in", ANONYMOUS))


def require_role(caller: Caller, roles: Collection[Role]) -> None:
    """An admin may do everything."""
    if caller.role in roles or caller.role == "admin":
        return
    if caller.role == "anonymous":
        raise UnauthorizedError("this needs a token; send it as 'Authorization: Bearer TOKEN'")
    raise ForbiddenError(f"the role {caller.role} may not do this; it takes {' or '.join((*roles, 'admin'))}")


def require_viewer(caller: Caller, viewer_id: str, index: int | None = None) -> None:
    """Refuse before any look-up, so that the answer does not tell whether the other viewer exists."""
    if caller.role in ("viewer", "tracker") and caller.viewer_id != viewer_id:
        raise ForbiddenError("this token is good for one viewer only", index=index)
