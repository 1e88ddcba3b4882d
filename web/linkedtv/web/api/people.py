"""Accounts with a name and a password."""

from dataclasses import dataclass

from flask import request
from pydantic import SecretStr

from linkedtv.accounts.people import People, Person, PersonRole
from linkedtv.accounts.tokens import IssuedToken
from linkedtv.engine import Engine
from linkedtv.records import Record, ViewerId
from linkedtv.web.callers import ADMINS, ANYONE
from linkedtv.web.routes import route

_SMALL = 16 << 10


class NewPassword(Record):
    password: SecretStr


class Credentials(NewPassword):
    name: str


class NewPerson(Credentials):
    role: PersonRole
    viewer: ViewerId | None = None


@dataclass(frozen=True)
class Accounts:
    accounts: list[Person]


@route("POST", "/sign-in", ANYONE, status=201, max_bytes=_SMALL)
def sign_in_by_password(engine: Engine, body: Credentials) -> IssuedToken:
    """Exchange a name and a password for a token that lasts some hours."""
    return engine.feature(People).sign_in(
        body.name, body.password.get_secret_value(), request.remote_addr or ""
    )


@route("POST", "/accounts", ADMINS, status=201, max_bytes=_SMALL)
def create_account(engine: Engine, body: NewPerson) -> Person:
    """Let a person sign in. The role `viewer` needs a viewer's id."""
    return engine.feature(People).create(body.name, body.password.get_secret_value(), body.role, body.viewer)


@route("GET", "/accounts", ADMINS)
def list_accounts(engine: Engine) -> Accounts:
    """The people who can sign in."""
    return Accounts(engine.feature(People).all())


@route("PUT", "/accounts/<name>/password", ADMINS, max_bytes=_SMALL)
def set_account_password(engine: Engine, name: str, body: NewPassword) -> None:
    """Set a person's password, and sign them out everywhere."""
    engine.feature(People).set_password(name, body.password.get_secret_value())


@route("DELETE", "/accounts/<name>", ADMINS)
def remove_account(engine: Engine, name: str) -> None:
    """Remove a person's account, and sign them out everywhere."""
    engine.feature(People).remove(name)
