"""A process that runs SPARQL from outside. It imports little, and may die at any moment without harm."""

import os
import resource
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from pyoxigraph import Store

from linkedtv.endpoint.answering import answer
from linkedtv.endpoint.jobs import Job, Limits, QueryJob
from linkedtv.errors import InputError, LinkedTVError, UnavailableError

_NICENESS = 15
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
        if not os.path.exists(self._path):
            self._store = None


def _run(reader: _Reader, path: str, job: Job, limits: Limits) -> object:
    try:
        if isinstance(job, QueryJob):
            return answer(reader.open(path), job, limits)
        from linkedtv.endpoint.trials import try_write

        return try_write(Store(path), job, limits)
    except LinkedTVError as error:
        return type(error)(str(error))
    except MemoryError:
        os.abort()
    except OSError as error:
        return UnavailableError(f"a file or an outside host could not be read ({error}); try again")
    except (RuntimeError, ValueError, SyntaxError) as error:
        return InputError(f"the SPARQL cannot be carried out: {str(error)[:500]}")


def main(connection: Connection, memory_bytes: int) -> None:
    # Ctrl-C reaches the whole group, and the server finishes its requests first.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Events and recommendations go first.
    os.nice(_NICENESS)
    # A core file would hold viewers' data.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The system's own limit is lower.
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    reader = _Reader()
    with suppress(EOFError, ConnectionError):
        while True:
            while not connection.poll(_IDLE_SECONDS):
                reader.release_if_removed()
            path, job, limits = connection.recv()
            # A query cannot be cancelled. The signal ends the process, even if the server is gone.
            signal.setitimer(signal.ITIMER_REAL, limits.seconds)
            outcome = _run(reader, path, job, limits)
            signal.setitimer(signal.ITIMER_REAL, 0)
            connection.send(outcome)


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])), int(sys.argv[2]))
