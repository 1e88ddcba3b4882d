"""Bearer tokens, and the caller that each stands for."""

import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from typing import Literal

from linkedtv.accounts.database import Database
from linkedtv.accounts.viewers import Viewer
from linkedtv.errors import NotFoundError, UnauthorizedError

Role = Literal["anonymous", "viewer", "player", "tracker", "editor", "analyst", "admin"]

_CACHED_TOKENS = 100_000


@dataclass(frozen=True)
class Caller:
    role: Role
    viewer_id: str | None = None
    """The one viewer that a viewer's or tracker's token is good for."""
    name: str | None = None
    token_id: str | None = None
    expires: float | None = None


ANONYMOUS = Caller("anonymous")
LOCAL = Caller("admin", name="command line")


@dataclass(frozen=True)
class TokenRecord:
    id: str
    role: Role
    name: str | None
    created: datetime
    expires: datetime | None


@dataclass(frozen=True)
class IssuedToken:
    token: str
    id: str
    expires: datetime | None


def _hash(token: str) -> str:
    # Tokens are 256 random bits, so a fast hash is enough.
    return sha256(token.encode(errors="replace")).hexdigest()


def _time(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._callers: dict[str, Caller] = {}
        self.local = secrets.token_urlsafe(32)
        """An admin token for commands on this machine. It lasts as long as this process."""
        self._local_hash = _hash(self.local)

    def issue(
        self,
        role: Role,
        *,
        viewer: Viewer | None = None,
        name: str | None = None,
        seconds: float | None = None,
    ) -> IssuedToken:
        token, token_id, now = f"ltv_{secrets.token_urlsafe(32)}", secrets.token_hex(6), time.time()
        expires = None if seconds is None else now + seconds
        with self._database.transaction():
            if viewer:
                self._database.rows("DELETE FROM tokens WHERE viewer = ? AND expires < ?", viewer.key, now)
            self._database.rows(
                "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?)",
                *(token_id, _hash(token), role, viewer and viewer.key, name, now, expires),
            )
        return IssuedToken(token, token_id, _time(expires))

    def caller(self, token: str) -> Caller:
        hashed = _hash(token)
        caller = self._callers.get(hashed) or self._look_up(hashed)
        if caller.expires is not None and caller.expires <= time.time():
            raise UnauthorizedError("the token has expired; get a new one")
        return caller

    def of_staff(self) -> list[TokenRecord]:
        sql = "SELECT id, role, name, created, expires FROM tokens WHERE viewer IS NULL ORDER BY created"
        return [
            TokenRecord(token_id, role, name, datetime.fromtimestamp(created, UTC), _time(expires))
            for token_id, role, name, created, expires in self._database.rows(sql)
        ]

    def revoke(self, token_id: str) -> None:
        if not self.revoke_where("id = ?", token_id):
            raise NotFoundError(f"there is no token {token_id!r}; `linkedtv token list` shows the ids")

    def revoke_where(self, condition: str, *values: str) -> int:
        with self._database.transaction():
            revoked = self._database.rows(f"DELETE FROM tokens WHERE {condition} RETURNING hash", *values)
            for (hashed,) in revoked:
                self._callers.pop(hashed, None)
            self.retire(row[0] for row in revoked)
        return len(revoked)

    def retire(self, hashes: Iterable[str]) -> None:
        """Note the hashes of tokens or passwords that a restore must not make valid again."""
        self._database.run_many(
            "INSERT INTO retired_secrets VALUES (?) ON CONFLICT DO NOTHING", [(_hash(old),) for old in hashes]
        )

    def is_retired(self, hashed: str) -> bool:
        return bool(self._database.rows("SELECT 1 FROM retired_secrets WHERE hash = ?", _hash(hashed)))

    def _look_up(self, hashed: str) -> Caller:
        if hashed == self._local_hash:
            return LOCAL
        if self._database.shared:
            return self._read(hashed)
        # Within the transaction, no revocation can come between the read and the cache.
        with self._database.transaction():
            if len(self._callers) >= _CACHED_TOKENS:
                self._callers = {}
            caller = self._callers[hashed] = self._read(hashed)
        return caller

    def _read(self, hashed: str) -> Caller:
        for row in self._database.rows(
            "SELECT role, viewers.id, name, tokens.id, expires FROM tokens"
            " LEFT JOIN viewers ON viewers.key = tokens.viewer WHERE hash = ?",
            hashed,
        ):
            return Caller(*row)
        raise UnauthorizedError("the token is unknown or was revoked; `linkedtv token create` makes one")
