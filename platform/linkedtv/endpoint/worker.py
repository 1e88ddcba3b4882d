"""A process that runs SPARQL from outside. It imports little, and may die at any moment without harm."""

import os
import resource
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from pyoxigraph import Store

from linkedtv.endpoint.answering import answer, dump
from linkedtv.endpoint.jobs import DumpJob, Job, Limits, QueryJob
from linkedtv.errors import InputError, LinkedTVError, UnavailableError

_BRIEF_SECONDS = 0.1
_NICENESS = 10
_STACK_BYTES = 8 << 20
_IDLE_SECONDS = 5


class _Reader:
    """Keeps the latest checkpoint open, with its caches."""

    def __init__(self) -> None:
        self._path = ""
        self._store: Store | None = None

    def open(self, path: str) -> Store:
        if self._store is None or path != self._path:
            self._store = None
            self._path, self._store = path, Store.read_only(path)
        return self._store

    def release_if_removed(self) -> None:
        """Open files would keep their space, and what they hold, on the disk."""
        if not Path(self._path).exists():
            self._store = None


def _run(reader: _Reader, path: str, job: Job, limits: Limits) -> object:
    try:
        if isinstance(job, QueryJob):
            return answer(reader.open(path), job, limits)
        if isinstance(job, DumpJob):
            return dump(reader.open(path), job, limits)
        from linkedtv.endpoint.trials import try_write

        return try_write(Path(path), job, limits)
    except LinkedTVError as error:
        return type(error)(str(error))
    except MemoryError:
        os.abort()
    except OSError as error:
        return UnavailableError(f"a file or an outside host could not be read ({error}); try again")
    except (RuntimeError, ValueError, SyntaxError) as error:
        return InputError(f"the SPARQL cannot be carried out: {str(error)[:500]}")


def _giving_way(work: Callable[[], object]) -> object:
    """Work that takes long yields the processor to events and recommendations.

    A priority cannot be raised again, so each job gets a thread, which on Linux has a priority of its own.
    """
    outcomes: list[object] = []
    thread = threading.Thread(target=lambda: outcomes.append(work()))
    started = time.process_time()
    thread.start()
    while thread.is_alive() and time.process_time() - started < _BRIEF_SECONDS:
        thread.join(_BRIEF_SECONDS / 2)
    if thread.is_alive() and thread.native_id and sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, thread.native_id, max(_NICENESS, os.nice(0)))
    thread.join()
    return outcomes[0]


def main(connection: Connection, memory_bytes: int) -> None:
    # Ctrl-C reaches the whole group, and the server finishes its requests first.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A core file would hold viewers' data.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The store starts a thread for each core, and their stacks count although they are hardly used.
    allowed = memory_bytes + (os.cpu_count() or 1) * _STACK_BYTES
    with suppress(ValueError):  # The system's own limit is lower.
        resource.setrlimit(resource.RLIMIT_DATA, (allowed, allowed))
    threading.stack_size(_STACK_BYTES)
    reader = _Reader()
    with suppress(EOFError, ConnectionError):
        while True:
            while not connection.poll(_IDLE_SECONDS):
                reader.release_if_removed()
            path, job, limits = connection.recv()
            # A query cannot be cancelled. The signal ends the process, even if the server is gone.
            signal.setitimer(signal.ITIMER_REAL, limits.seconds)
            outcome = _giving_way(partial(_run, reader, path, job, limits))
            signal.setitimer(signal.ITIMER_REAL, 0)
            connection.send(outcome)


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])), int(sys.argv[2]))
