"""Copies of the store at one moment, which workers read while the store itself is written."""

import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from linkedtv.errors import ConflictError
from linkedtv.graph.embedded import EmbeddedStore

if TYPE_CHECKING:
    from linkedtv.engine import Engine

_SWEEP_SECONDS = 1
_OUTDATED_SECONDS = 10
_PUBLIC_LAG_SECONDS = 1


@dataclass(eq=False)
class Checkpoint:
    path: Path
    write_count: int
    content_count: int
    made: float = field(default_factory=time.monotonic)
    readers: int = 0
    discarded: bool = False
    """Once set, nothing that was read from it may be used."""

    @property
    def age(self) -> float:
        return time.monotonic() - self.made


class Checkpoints:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._folder = engine.folder.cache / "checkpoints"
        self._lock = Lock()
        self._existing: set[Checkpoint] = set()
        self._shared: Checkpoint | None = None
        self.on_discard: Callable[[], None] = lambda: None
        self.discard()
        engine.background.every(_SWEEP_SECONDS, self.sweep)

    @contextmanager
    def reading(self, *, public: bool = False) -> Iterator[Checkpoint]:
        """A checkpoint with every write that was acknowledged before this call. Readers share it.

        Each new one flushes the store. So a reader of the public graphs alone gets one at once for a change
        of content or of the ontology, but only once a second for other writes, which are nearly all events.
        """
        writes, content = self._counts()
        with self._lock:
            shared = self._shared
            if shared is None or not (
                shared.write_count >= writes
                or (public and shared.content_count >= content and shared.age < _PUBLIC_LAG_SECONDS)
            ):
                shared = self._shared = self._make()
            shared.readers += 1
        with self._releasing(shared):
            yield shared

    @contextmanager
    def scratch(self) -> Iterator[Checkpoint]:
        """A checkpoint of one's own, which may be written."""
        with self._lock:
            checkpoint = self._make()
            checkpoint.readers += 1
        with self._releasing(checkpoint):
            yield checkpoint

    def sweep(self) -> None:
        """Remove those that nobody reads. An outdated one would keep deleted data on the disk."""
        with self._lock:
            shared = self._shared
            if shared and shared.age > _OUTDATED_SECONDS and shared.write_count < self._store.write_count:
                self._shared = None
            unused = {checkpoint for checkpoint in self._existing - {self._shared} if not checkpoint.readers}
            self._existing -= unused
        for checkpoint in unused:
            shutil.rmtree(checkpoint.path, ignore_errors=True)

    def discard(self) -> None:
        with self._lock:
            for checkpoint in self._existing:
                checkpoint.discarded = True
            self._existing, self._shared = set(), None
            self.on_discard()
            shutil.rmtree(self._folder, ignore_errors=True)

    close = discard

    @property
    def _store(self) -> EmbeddedStore:
        if not isinstance(store := self._engine.store, EmbeddedStore):
            raise ConflictError(
                "the graph is in an outside store, for which this endpoint offers only queries"
            )
        return store

    def _counts(self) -> tuple[int, int]:
        """Both only ever grow."""
        engine = self._engine
        content = engine.changes.last + engine.snapshots.current.index.change + engine.inference.generation
        return self._store.write_count, content

    def _make(self) -> Checkpoint:
        checkpoint = Checkpoint(self._folder / secrets.token_hex(8), *self._counts())
        self._folder.mkdir(parents=True, exist_ok=True)
        # Listed first, so that what a full disk leaves of it is swept.
        self._existing.add(checkpoint)
        self._store.checkpoint(checkpoint.path)
        return checkpoint

    @contextmanager
    def _releasing(self, checkpoint: Checkpoint) -> Iterator[None]:
        try:
            yield
        finally:
            with self._lock:
                checkpoint.readers -= 1


def discard_checkpoints(engine: Engine) -> None:
    """After this, no checkpoint with older data exists or is read. Queries under way start again."""
    engine.feature(Checkpoints).discard()
