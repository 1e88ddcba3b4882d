"""The long jobs that run in this process, and how far each has come."""

import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass(eq=False)
class Job:
    title: str
    """Admins read it, so it names no viewer."""
    total: int | None = None
    done: int = 0
    started: float = field(default_factory=time.time)


_running: list[Job] = []


def running() -> list[Job]:
    """Oldest first."""
    return _running.copy()


@contextmanager
def job(title: str, total: int | None = None) -> Iterator[Job]:
    """Be listed until the block ends. Raise `done` where the work can be counted."""
    _running.append(current := Job(title, total))
    try:
        yield current
    finally:
        _running.remove(current)


def tracked[T](title: str, values: Iterable[T], total: int | None = None) -> Iterator[T]:
    """A job that counts the values as a loop gets through them."""
    with job(title, len(values) if isinstance(values, Sized) else total) as current:
        for value in values:
            yield value
            current.done += 1
