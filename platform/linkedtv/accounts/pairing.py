"""Pairs a tracker with a viewer by a short code that works once and not for long."""

import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime

from linkedtv.accounts.rates import RateLimit
from linkedtv.accounts.tokens import IssuedToken
from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import ForbiddenError

CODE_SECONDS = 600
CODE_LENGTH = 8
WRONG_CODES_A_MINUTE = 10
# No letter or digit that could be read from a television as another.
ALPHABET = "ACDEFHJKLMNPQRTUVWXY3479"


@dataclass(frozen=True)
class PairingCode:
    code: str
    expires: datetime


class Pairings:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._database = engine.database
        self._wrong_codes = RateLimit("wrong pairing codes", WRONG_CODES_A_MINUTE, 60)
        self.clock = time.time

    def offer(self, viewer: Viewer) -> PairingCode:
        """It cancels the viewer's code before it."""
        code = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
        expires = self.clock() + CODE_SECONDS
        with self._database.transaction():
            self._database.rows(
                "DELETE FROM pairing_codes WHERE viewer = ? OR expires <= ?", viewer.key, self.clock()
            )
            self._database.rows(
                "INSERT INTO pairing_codes SELECT key, ?, ? FROM viewers WHERE key = ?",
                *(self._hash(code), expires, viewer.key),
            )
        return PairingCode(f"{code[:4]}-{code[4:]}", datetime.fromtimestamp(expires, UTC))

    def redeem(self, typed: str, client: str) -> IssuedToken:
        engine = self._engine
        with self._database.transaction():
            self._wrong_codes.check(client)
            for (key,) in self._database.rows(
                "DELETE FROM pairing_codes WHERE hash = ? AND expires > ? RETURNING viewer",
                *(self._hash(typed), self.clock()),
            ):
                if viewer := engine.viewers.with_iri(engine.names.viewer(key)):
                    return engine.tokens.issue("tracker", viewer=viewer)
            self._wrong_codes.take(client)
        raise ForbiddenError("the code is wrong, used or expired; get a new one from the profile page")

    def unpair(self, viewer: Viewer) -> None:
        """Revoke every tracker of this viewer, and any code that is still open."""
        with self._database.transaction():
            self._database.rows("DELETE FROM pairing_codes WHERE viewer = ?", viewer.key)
            self._engine.tokens.revoke_where("viewer = ? AND role = 'tracker'", viewer.key)

    def _hash(self, code: str) -> str:
        return self._database.keyed_hash("pairing", "".join(filter(str.isalnum, code)).upper())
