"""People who sign in with a name and a password."""

import secrets
import time
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from threading import Lock
from typing import Literal, get_args

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from pydantic import Field

from linkedtv.accounts.rates import RateLimit
from linkedtv.accounts.tokens import IssuedToken
from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import ConflictError, InputError, NotFoundError, UnauthorizedError
from linkedtv.settings import Section

PersonRole = Literal["admin", "editor", "analyst", "viewer"]

LONGEST_NAME = 200
SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 1000
_ATTEMPT_SECONDS = 15 * 60
_HASHER = PasswordHasher(time_cost=3, memory_cost=19 * 1024, parallelism=1)


class SignInSettings(Section):
    sign_in_hours: float = Field(12, gt=0, le=9000, description="How long a sign-in lasts")
    sign_in_failures_per_name: int = Field(10, gt=0, description="Wrong passwords for one name in 15 minutes")
    sign_in_failures_per_client: int = Field(
        50, gt=0, description="Wrong passwords from one address in 15 minutes"
    )


@dataclass(frozen=True)
class Person:
    name: str
    role: PersonRole
    viewer: str | None
    """The id of the viewer that a person with that role is."""
    created: datetime


def _folded(name: str) -> str:
    """Case, outer spaces and the spelling of accents make no difference to a name."""
    return unicodedata.normalize("NFKC", name[: 4 * LONGEST_NAME]).strip().lower()


def _typed(password: str) -> bytes:
    return unicodedata.normalize("NFKC", password[: LONGEST_PASSWORD + 1]).encode(errors="replace")


def _hashed(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise InputError(f"a password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters")
    return _HASHER.hash(_typed(password))


class People:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._database = engine.database
        self._settings = settings = SignInSettings.load(engine.folder)
        self._by_name = RateLimit("wrong passwords", settings.sign_in_failures_per_name, _ATTEMPT_SECONDS)
        self._by_client = RateLimit("wrong passwords", settings.sign_in_failures_per_client, _ATTEMPT_SECONDS)
        self._verifying = Lock()

    def create(
        self, name: str, password: str, role: PersonRole, viewer: Viewer | str | None = None
    ) -> Person:
        """A viewer's id that is new becomes a viewer who has not yet agreed to anything."""
        name = _folded(name)
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable() or "/" in name or not name.strip("."):
            raise InputError(
                f"a name has 1 to {LONGEST_NAME} printable characters, no '/', and not only dots"
            )
        if role not in get_args(PersonRole):
            raise InputError(f"a person's role is one of {', '.join(get_args(PersonRole))}")
        if (role == "viewer") != (viewer is not None):
            raise InputError("the role viewer, and no other, needs the id of a viewer")
        hashed, viewer_id = _hashed(password), viewer.id if isinstance(viewer, Viewer) else viewer
        with self._database.transaction():
            if self._stored_hash(name):
                raise ConflictError(f"the name {name!r} is taken; choose another")
            if viewer_id:
                self._engine.viewers.set_consent([viewer_id], {}, "operator")
            key = viewer_id and self._engine.viewers.get(viewer_id).key
            self._database.rows(
                "INSERT INTO people VALUES (?, ?, ?, ?, ?)", name, hashed, role, key, time.time()
            )
            return self._select("WHERE name = ?", name)[0]

    def all(self) -> list[Person]:
        return self._select("ORDER BY name")

    def sign_in(self, name: str, password: str, client: str) -> IssuedToken:
        """`client` is the caller's address. The answer does not tell whether the name exists."""
        name = _folded(name)
        verified = self._verify(name, password, f"from {client}")
        with self._database.transaction():
            if not verified or self._stored_hash(name) != verified:
                raise UnauthorizedError("the name or the password is wrong")
            person = self._select("WHERE name = ?", name)[0]
            issued = self._engine.tokens.issue(
                person.role,
                viewer=self._engine.viewers.get(person.viewer) if person.viewer else None,
                name=name,
                seconds=self._settings.sign_in_hours * 3600,
            )
            self._database.rows(
                "DELETE FROM tokens WHERE expires < ? AND id IN (SELECT token FROM sign_ins WHERE person = ?)",
                *(time.time(), name),
            )
            self._database.rows("INSERT INTO sign_ins VALUES (?, ?)", issued.id, name)
        return issued

    def set_password(self, name: str, password: str) -> None:
        """Signs the person out everywhere."""
        hashed = _hashed(password)
        with self._database.transaction():
            self._database.rows(
                "UPDATE people SET password_hash = ? WHERE name = ?", hashed, self._retire(name)
            )

    def remove(self, name: str) -> None:
        """A viewer's history stays; erasing the viewer removes both."""
        with self._database.transaction():
            self._database.rows("DELETE FROM people WHERE name = ?", self._retire(name))

    def _retire(self, name: str) -> str:
        """End the present password and the sign-ins made with it. Returns the name as it is stored."""
        name = _folded(name)
        if not (hashed := self._stored_hash(name)):
            raise NotFoundError(f"nobody has the name {name!r}; `linkedtv account list` shows the names")
        self._engine.tokens.revoke_where("id IN (SELECT token FROM sign_ins WHERE person = ?)", name)
        self._engine.tokens.retire([hashed])
        return name

    def _verify(self, name: str, password: str, client: str) -> str | None:
        """The stored hash, if the password fits it. One at a time, so no guess slips past the limits."""
        name_key = self._database.keyed_hash("person", name.encode(errors="replace").decode())
        self._by_client.check(client)
        with self._verifying:
            self._by_client.check(client)
            self._by_name.check(name_key)
            hashed = self._stored_hash(name)
            try:
                _HASHER.verify(hashed or self._decoy, _typed(password))
            except VerifyMismatchError:
                self._by_client.take(client)
                self._by_name.take(name_key)
                return None
            return hashed

    @cached_property
    def _decoy(self) -> str:
        """Makes an unknown name take as long as a known one."""
        return _hashed(secrets.token_hex())

    def _stored_hash(self, name: str) -> str | None:
        if not name.isprintable():
            return None
        rows = self._database.rows("SELECT password_hash FROM people WHERE name = ?", name)
        return rows[0][0] if rows else None

    def _select(self, clause: str, *values: str) -> list[Person]:
        sql = "SELECT name, role, viewers.id, created FROM people LEFT JOIN viewers ON viewers.key = people.viewer"
        return [
            Person(name, role, viewer_id, datetime.fromtimestamp(created, UTC))
            for name, role, viewer_id, created in self._database.rows(f"{sql} {clause}", *values)
        ]
