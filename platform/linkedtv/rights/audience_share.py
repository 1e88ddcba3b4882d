"""Refit the audience model when data that it was fitted on has gone."""

import secrets
import time

from pydantic import Field

from linkedtv.engine import Engine
from linkedtv.graph.changes import read_mark, write_mark
from linkedtv.graph.store import Change
from linkedtv.graph.terms import text
from linkedtv.graph.vocabulary import LTV
from linkedtv.settings import Section

_REST_PER_SECOND_OF_WORK = 10


class RefitSettings(Section):
    refit_seconds: float = Field(
        30, ge=0, description="The least time between two refits of the audience model after deletions"
    )


class AudienceShare:
    """A mark in the graph says that a refit is owed, so a restart does not lose it."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._rest = RefitSettings.load(engine.folder).refit_seconds
        self._not_before = 0.0
        engine.background.every(1, self._settle_when_rested)

    def owe(self) -> None:
        """Hold the store's `writing` from here until the data has gone, so that no refit comes between."""
        self._note(secrets.token_hex(6))

    def settle(self) -> None:
        """Return once the model holds nothing of what was deleted or withdrawn so far."""
        engine = self._engine
        with engine.training:
            with engine.store.writing:
                if not (owed := self._owed):
                    return
            engine.follow_audience()
            if engine.snapshots.current.training:
                self._refit()
            with engine.store.writing:
                if self._owed == owed:
                    self._note("")

    def close(self) -> None:
        # With a stream, other processes go on and see to it.
        if self._owed and not self._engine.stream:
            self.settle()

    @property
    def _owed(self) -> str:
        return read_mark(self._engine.store, LTV.refitOwed) or ""

    def _settle_when_rested(self) -> None:
        if self._owed and time.monotonic() >= self._not_before:
            self.settle()

    def _refit(self) -> None:
        from linkedtv.recommend.training import train

        started = time.monotonic()
        try:
            train(self._engine)
        finally:
            now = time.monotonic()
            self._not_before = now + max(self._rest, _REST_PER_SECOND_OF_WORK * (now - started))

    def _note(self, owed: str) -> None:
        self._engine.store.apply(write_mark(Change(), LTV.refitOwed, text(owed)))
