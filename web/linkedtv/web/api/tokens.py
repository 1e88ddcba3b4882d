"""Issue and revoke tokens."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from linkedtv.accounts.tokens import IssuedToken, TokenRecord
from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.records import Id, Record
from linkedtv.web.callers import ADMINS
from linkedtv.web.routes import route

_DAY = 24 * 3600


class StaffTokenRequest(Record):
    role: Literal["admin", "editor", "analyst", "player"]
    name: Id | None = None
    days: float | None = Field(None, gt=0, le=36_500, description="Without it, the token lasts until revoked")


class ViewerTokenRequest(Record):
    days: float = Field(30, gt=0, le=366)


@dataclass(frozen=True)
class StaffTokens:
    tokens: list[TokenRecord]


@route("POST", "/tokens", ADMINS, status=201)
def create_token(engine: Engine, body: StaffTokenRequest) -> IssuedToken:
    """Issue a token for a role. It is shown only this once."""
    return engine.tokens.issue(body.role, name=body.name, seconds=body.days and body.days * _DAY)


@route("GET", "/tokens", ADMINS)
def list_tokens(engine: Engine) -> StaffTokens:
    """The tokens that belong to no viewer."""
    return StaffTokens(engine.tokens.of_staff())


@route("DELETE", "/tokens/<token_id>", ADMINS)
def revoke_token(engine: Engine, token_id: str) -> None:
    """Revoke a token at once."""
    engine.tokens.revoke(token_id)


@route("POST", "/viewers/<viewer_id>/tokens", ("player",), status=201)
def create_viewer_token(engine: Engine, viewer: Viewer, body: ViewerTokenRequest) -> IssuedToken:
    """Issue a token that is good for this viewer alone, and so is fit for a browser."""
    return engine.tokens.issue("viewer", viewer=viewer, seconds=body.days * _DAY)
