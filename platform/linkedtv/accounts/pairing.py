"""Pairs a tracker with a viewer by a short code that works once and not for long."""

import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from threading import Lock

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
    """Codes are kept in memory. A viewer has one at most, so asking again cancels the one before."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._lock = Lock()
        self._open: dict[str, tuple[Viewer, float]] = {}
        self._code_of: dict[str, str] = {}
        self._wrong_codes = RateLimit("wrong pairing codes", WRONG_CODES_A_MINUTE, 60)
        self.clock = time.time
        engine.background.every(60, self._sweep)

    def offer(self, viewer: Viewer) -> PairingCode:
        code = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
        expires = self.clock() + CODE_SECONDS
        with self._lock:
            self._cancel(viewer)
            self._open[code], self._code_of[viewer.key] = (viewer, expires), code
        return PairingCode(f"{code[:4]}-{code[4:]}", datetime.fromtimestamp(expires, UTC))

    def redeem(self, typed: str, client: str) -> IssuedToken:
        with self._lock, self._engine.database.transaction():
            self._wrong_codes.check(client)
            viewer, expires = self._open.get("".join(filter(str.isalnum, typed)).upper(), (None, 0.0))
            # The viewer may have been erased since, and their id given out again.
            if not viewer or expires <= self.clock() or not self._engine.viewers.with_iri(viewer.iri):
                self._wrong_codes.take(client)
                raise ForbiddenError(
                    "the code is wrong, used or expired; get a new one from the profile page"
                )
            self._cancel(viewer)
            return self._engine.tokens.issue("tracker", viewer=viewer)

    def unpair(self, viewer: Viewer) -> None:
        """Revoke every tracker of this viewer, and any code that is still open."""
        with self._lock:
            self._cancel(viewer)
            self._engine.tokens.revoke_where("viewer = ? AND role = 'tracker'", viewer.key)

    def _cancel(self, viewer: Viewer) -> None:
        self._open.pop(self._code_of.pop(viewer.key, ""), None)

    def _sweep(self) -> None:
        with self._lock:
            for viewer, expires in list(self._open.values()):
                if expires <= self.clock():
                    self._cancel(viewer)
