"""A/B tests: split the viewers between strategies."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import ConflictError, NotFoundError
from linkedtv.recommend.options import Strategy


@dataclass(frozen=True)
class Experiment:
    name: str
    arms: list[Strategy]
    """The first is the one that the others are compared with."""
    started: datetime
    stopped: datetime | None


class Experiments:
    """At most one runs at a time."""

    def __init__(self, engine: Engine) -> None:
        self._database = engine.database
        self._running = self._read_running()

    @property
    def running(self) -> Experiment | None:
        # Another process may have started or stopped one.
        return self._read_running() if self._database.shared else self._running

    def _read_running(self) -> Experiment | None:
        return next((experiment for experiment in self.all() if not experiment.stopped), None)

    def all(self) -> list[Experiment]:
        return [
            Experiment(
                name,
                arms.split(),
                datetime.fromtimestamp(started, UTC),
                datetime.fromtimestamp(stopped, UTC) if stopped else None,
            )
            for name, arms, started, stopped in self._database.rows(
                "SELECT name, arms, started, stopped FROM experiments ORDER BY started DESC"
            )
        ]

    def get(self, name: str) -> Experiment:
        for experiment in self.all():
            if experiment.name == name:
                return experiment
        raise NotFoundError(f"there is no experiment {name!r}")

    def start(self, name: str, arms: Sequence[Strategy]) -> Experiment:
        with self._database.transaction():
            if running := self.running:
                raise ConflictError(f"the experiment {running.name!r} is running; stop it first")
            if any(experiment.name == name for experiment in self.all()):
                raise ConflictError(f"an earlier experiment is called {name!r}; choose another name")
            self._database.rows(
                "INSERT INTO experiments VALUES (?, ?, ?, NULL)", name, " ".join(arms), time.time()
            )
            self._running = self.get(name)
            return self._running

    def stop(self, name: str) -> Experiment:
        with self._database.transaction():
            if not self.get(name).stopped:
                self._database.rows("UPDATE experiments SET stopped = ? WHERE name = ?", time.time(), name)
                self._running = None
            return self.get(name)

    def arm_of(self, viewer: Viewer, experiment: Experiment | None = None) -> Strategy | None:
        """In the running experiment, unless another is given. Each experiment splits the viewers anew."""
        if (experiment := experiment or self.running) is None:
            return None
        lot = int(self._database.keyed_hash("arm", experiment.name, viewer.key), 16)
        return experiment.arms[lot % len(experiment.arms)]
