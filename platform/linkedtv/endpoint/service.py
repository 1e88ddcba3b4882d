"""Hand each caller's SPARQL to a worker, with a checkpoint and the limits of their role."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

from pydantic import Field

from linkedtv.accounts.tokens import Caller
from linkedtv.endpoint.access import visible_graphs
from linkedtv.endpoint.checkpoints import Checkpoint, Checkpoints
from linkedtv.endpoint.jobs import (
    TABLE_TYPES,
    Answer,
    DumpJob,
    GraphEdit,
    GraphJob,
    Job,
    Limits,
    QueryJob,
    Question,
    UpdateJob,
)
from linkedtv.endpoint.pool import Pool
from linkedtv.engine import Engine
from linkedtv.errors import LinkedTVError, UnavailableError
from linkedtv.graph.embedded import EmbeddedStore
from linkedtv.settings import Section

if TYPE_CHECKING:
    from linkedtv.cluster.store import OutsideStore

# With two pools, SPARQL holds at most 12 of the server's 16 request threads.
_PLACES = 6
_ATTEMPTS = 3


class SparqlSettings(Section):
    sparql_seconds: float = Field(10, gt=0, description="The time limit of a query, for all but staff")
    sparql_staff_seconds: float = Field(
        30, gt=0, description="The time limit of a query or update of an editor, analyst or admin"
    )
    sparql_memory_mb: int = Field(1024, ge=256, description="The memory limit of each SPARQL worker")
    sparql_result_mb: float = Field(64, gt=0, description="The size limit of a query's result")
    sparql_workers: int = Field(
        2, ge=1, le=_PLACES, description="Queries that run at once for staff, and as many for all others"
    )
    sparql_hosts: list[str] = Field(
        [], description="The hosts that SERVICE and LOAD may call, each with its port if the address has one"
    )

    def limits(self, seconds: float) -> Limits:
        hosts = tuple(host.lower() for host in self.sparql_hosts)
        return Limits(seconds, self.sparql_memory_mb << 20, int(self.sparql_result_mb * 2**20), hosts)


class Endpoint:
    """Staff have workers of their own, so that the public cannot starve them."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.settings = settings = SparqlSettings.load(engine.folder)
        self._public, self._staff = (
            Pool(settings.limits(seconds), settings.sparql_workers, _PLACES - settings.sparql_workers)
            for seconds in (settings.sparql_seconds, settings.sparql_staff_seconds)
        )
        self._checkpoints = engine.feature(Checkpoints)
        self._checkpoints.on_discard = self.close
        self._empty_store = engine.folder.cache / "empty-store"
        if engine.outside:
            EmbeddedStore(self._empty_store).close()

    def ask(self, caller: Caller, question: Question) -> Answer:
        pool = self._staff if caller.role in ("editor", "analyst", "admin") else self._public
        with pool.turn():
            job = QueryJob(question, visible_graphs(self._engine, caller))
            if self._engine.outside:
                return self._forward(self._engine.outside, pool, job)
            reading = partial(
                self._checkpoints.reading, public=caller.role in ("anonymous", "player", "tracker")
            )
            return cast(Answer, _run(pool, reading, job))

    def dump(self, job: DumpJob) -> Answer:
        with self._staff.turn():
            return cast(Answer, _run(self._staff, self._checkpoints.reading, job))

    def try_write(self, job: UpdateJob | GraphJob) -> list[GraphEdit]:
        """What the write would change. The store stays as it is."""
        with self._staff.turn():
            return cast(list[GraphEdit], _run(self._staff, self._checkpoints.scratch, job))

    def _forward(self, store: OutsideStore, pool: Pool, job: QueryJob) -> Answer:
        from linkedtv.endpoint.forwarding import forward, require_trust

        require_trust(job)
        probe = replace(job.question, table_type=job.question.table_type and TABLE_TYPES[0])
        trial = cast(Answer, pool.run(self._empty_store, QueryJob(probe, job.visible)))
        return forward(store, job, trial.media_type != TABLE_TYPES[0], pool.limits)

    def close(self) -> None:
        self._public.kill_all()
        self._staff.kill_all()


def _run(pool: Pool, checkpoint_for: Callable[[], AbstractContextManager[Checkpoint]], job: Job) -> object:
    for _ in range(_ATTEMPTS):
        with checkpoint_for() as checkpoint:
            try:
                outcome = pool.run(checkpoint.path, job)
            except LinkedTVError:
                if not checkpoint.discarded:
                    raise
            if not checkpoint.discarded:
                return outcome
    raise UnavailableError("viewers were being erased while the SPARQL ran; send it again")
