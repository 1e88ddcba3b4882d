"""Links that sign one viewer in, once and not for long. Only a keyed hash of each secret is kept."""

import secrets
import time
from datetime import UTC, datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.settings import Section


class LinkSettings(Section):
    public_url: Annotated[str, StringConstraints(pattern=r"^https?://[^\s#?]+$")] | None = Field(
        None,
        description="Where viewers reach this server, for links; otherwise the address that the player called",
    )
    link_seconds: int = Field(300, gt=0, le=86_400, description="How long a viewer's sign-in link works")


class Links:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._database = engine.database
        self.settings = LinkSettings.load(engine.folder)
        self.clock = time.time

    def offer(self, viewer: Viewer) -> tuple[str, datetime]:
        """The secret, and when it expires."""
        secret, expires = secrets.token_urlsafe(32), self.clock() + self.settings.link_seconds
        with self._database.transaction():
            self._database.rows("DELETE FROM links WHERE expires <= ?", self.clock())
            self._database.rows(
                "INSERT INTO links SELECT ?, key, ? FROM viewers WHERE key = ?",
                self._hash(secret),
                expires,
                viewer.key,
            )
        return secret, datetime.fromtimestamp(expires, UTC)

    def is_open(self, secret: str) -> bool:
        sql = "SELECT 1 FROM links WHERE hash = ? AND expires > ?"
        return bool(self._database.rows(sql, self._hash(secret), self.clock()))

    def redeem(self, secret: str) -> Viewer | None:
        sql = "DELETE FROM links WHERE hash = ? AND expires > ? RETURNING viewer"
        used = self._database.rows(sql, self._hash(secret), self.clock())
        return self._engine.viewers.with_iri(self._engine.names.viewer(used[0][0])) if used else None

    def _hash(self, secret: str) -> str:
        return self._database.keyed_hash("link", secret)
