"""Locks that a thread may take again while it holds them, within one process or among several."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from threading import local

Lock = AbstractContextManager[object]


class OuterLock(local):
    """Enters a new `hold()` for the outermost block of each thread, and nothing for those within it."""

    def __init__(self, hold: Callable[[], Lock]) -> None:
        self._hold = hold
        self._depth = 0

    def __enter__(self) -> None:
        if not self._depth:
            self._held = self._hold()
            self._held.__enter__()
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if not self._depth:
            self._held.__exit__(None, None, None)


def prepared(lock: Lock, prepare: Callable[[], object]) -> Lock:
    """Whoever takes it runs `prepare` first, to take up what the last holder has left."""

    @contextmanager
    def hold() -> Iterator[None]:
        with lock:
            prepare()
            yield

    return OuterLock(hold)


@contextmanager
def all_of(locks: Iterable[Lock]) -> Iterator[None]:
    with ExitStack() as held:
        for lock in locks:
            held.enter_context(lock)
        yield
