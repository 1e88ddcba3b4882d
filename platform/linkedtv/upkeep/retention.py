"""Let observations expire, counted from their receipt."""

from datetime import UTC, datetime, timedelta

from pydantic import Field

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.graph.changes import read_mark, write_mark
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change
from linkedtv.graph.terms import moment
from linkedtv.graph.vocabulary import LTV
from linkedtv.rights.audience_share import AudienceShare
from linkedtv.rights.privacy import drop_observations
from linkedtv.search.history import expire_searches
from linkedtv.settings import Section


class RetentionSettings(Section):
    retention_days: float = Field(
        730, gt=0, le=36_500, description="Observations and searches are deleted after so many days"
    )


class Retention:
    """A mark holds a time before which nothing was received, so finding that nothing is due reads no data."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._share = engine.feature(AudienceShare)
        self._kept = timedelta(days=RetentionSettings.load(engine.folder).retention_days)
        # A sweep reads every viewer's data, so it also takes what would be due soon.
        self._early = min(timedelta(days=1), self._kept / 100)
        self._lock = engine.database.lock("retention")
        self.expire()
        engine.background.every(5, self.expire)

    def expire(self, now: datetime | None = None) -> None:
        now = now or datetime.now(UTC)
        with self._lock:
            expire_searches(self._engine, now - self._kept)
            oldest = read_mark(self._engine.store, LTV.oldestReceipt)
            if not oldest or datetime.fromisoformat(oldest) < now - self._kept:
                self._sweep(now - self._kept + self._early)

    def _sweep(self, cutoff: datetime) -> None:
        engine = self._engine
        with engine.store.writing:
            oldest = datetime.now(UTC)
        for graph, first in engine.store.select_each(query("upkeep/first-receipts.rq")):
            received = datetime.fromisoformat(first)
            oldest = min(oldest, max(received, cutoff))
            if received < cutoff and (viewer := engine.viewers.with_iri(graph.removesuffix("/observations"))):
                while self._expire_some(viewer, cutoff):
                    if engine.background.stopping.is_set():
                        return
        engine.store.apply(write_mark(Change(), LTV.oldestReceipt, moment(oldest)))

    def _expire_some(self, viewer: Viewer, cutoff: datetime) -> bool:
        engine = self._engine
        question = query("upkeep/expired.rq", observations=viewer.graphs.observations, cutoff=moment(cutoff))
        with engine.profiles.lock_of(viewer.iri):
            if expired := [row[0] for row in engine.store.select(question)]:
                with engine.store.writing:
                    self._share.owe()
                    drop_observations(engine, viewer, expired)
        return bool(expired)
