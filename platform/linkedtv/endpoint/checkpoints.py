"""Copies of the store at one moment, which workers read while the store itself is written."""

import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from linkedtv.errors import UnavailableError
from linkedtv.graph.embedded import EmbeddedStore

if TYPE_CHECKING:
    from linkedtv.engine import Engine

_SWEEP_SECONDS = 30


@dataclass(eq=False)
class Checkpoint:
    path: Path
    write_count: int
    readers: int = 0
    discarded: bool = False
    """Once set, nothing that was read from it may be used."""


class Checkpoints:
    def __init__(self, engine: "Engine") -> None:
        self._store = engine.store
        self._folder = engine.folder.cache / "checkpoints"
        self._lock = Lock()
        self._existing: set[Checkpoint] = set()
        self._shared: Checkpoint | None = None
        self.on_discard: Callable[[], None] = lambda: None
        self.discard()
        engine.background.every(_SWEEP_SECONDS, self._sweep)

    @contextmanager
    def reading(self) -> Iterator[Checkpoint]:
        """A checkpoint with every write that was acknowledged before this call. Readers share it."""
        needed = self._store.write_count
        with self._lock:
            if self._shared is None or self._shared.write_count < needed:
                self._shared = self._make()
            checkpoint = self._shared
            checkpoint.readers += 1
        with self._releasing(checkpoint):
            yield checkpoint

    @contextmanager
    def scratch(self) -> Iterator[Checkpoint]:
        """A checkpoint of one's own, which may be written."""
        with self._lock:
            checkpoint = self._make()
            checkpoint.readers += 1
        with self._releasing(checkpoint):
            yield checkpoint

    def discard(self) -> None:
        with self._lock:
            for checkpoint in self._existing:
                checkpoint.discarded = True
            self._existing, self._shared = set(), None
            self.on_discard()
            shutil.rmtree(self._folder, ignore_errors=True)

    close = discard

    def _make(self) -> Checkpoint:
        if not isinstance(self._store, EmbeddedStore):
            raise UnavailableError("the graph is in an outside store; send SPARQL to that store's endpoint")
        checkpoint = Checkpoint(self._folder / secrets.token_hex(8), self._store.write_count)
        self._folder.mkdir(exist_ok=True)
        self._store.checkpoint(checkpoint.path)
        self._existing.add(checkpoint)
        return checkpoint

    @contextmanager
    def _releasing(self, checkpoint: Checkpoint) -> Iterator[None]:
        try:
            yield
        finally:
            with self._lock:
                checkpoint.readers -= 1
                self._remove_unused()

    def _sweep(self) -> None:
        """An outdated checkpoint would keep deleted data on the disk until the next query."""
        with self._lock:
            if self._shared and self._shared.write_count < self._store.write_count:
                self._shared = None
                self._remove_unused()

    def _remove_unused(self) -> None:
        for checkpoint in self._existing - {self._shared}:
            if not checkpoint.readers:
                self._existing.remove(checkpoint)
                shutil.rmtree(checkpoint.path, ignore_errors=True)


def discard_checkpoints(engine: "Engine") -> None:
    """After this, no checkpoint with older data exists or is read. Queries under way start again."""
    engine.feature(Checkpoints).discard()
