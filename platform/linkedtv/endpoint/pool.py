"""Warm worker processes, started on first use, behind a short queue."""

import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Lock, Semaphore

from linkedtv.endpoint.jobs import Job, Limits
from linkedtv.errors import LinkedTVError, TooFastError, TooLargeError, UnavailableError

_GRACE_SECONDS = 30


class Worker:
    """A fresh interpreter, since a fork of the threaded server would inherit its locks and its memory."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    "linkedtv.endpoint.worker",
                    str(theirs.fileno()),
                    str(limits.memory_bytes),
                ],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"MALLOC_ARENA_MAX": "2"},
            )
        self._connection = Connection(ours.detach())

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, checkpoint: Path, job: Job) -> object:
        try:
            self._connection.send((str(checkpoint), job, self._limits))
            if not self._connection.poll(self._limits.seconds + _GRACE_SECONDS):
                self.kill()
            outcome = self._connection.recv()
        except (EOFError, OSError) as error:
            raise self._cause_of_death() from error
        if isinstance(outcome, LinkedTVError):
            raise outcome
        return outcome

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def _cause_of_death(self) -> LinkedTVError:
        limits = self._limits
        match -self._process.wait():
            case signal.SIGALRM:
                return UnavailableError(
                    f"the SPARQL ran past the time limit of {limits.seconds:g} s and was stopped; make it "
                    "more selective, or raise the setting `sparql_seconds` or `sparql_staff_seconds`"
                )
            case signal.SIGABRT:
                return TooLargeError(
                    f"the SPARQL ran past the memory limit of {limits.memory_bytes >> 20} MB and was stopped; "
                    "sort or group less, or raise the setting `sparql_memory_mb`"
                )
            case signal.SIGSEGV | signal.SIGBUS:
                return TooLargeError("the request nests too deeply, or chains too many terms; flatten it")
        return UnavailableError("the worker that ran the SPARQL was stopped; send it again")


class Pool:
    def __init__(self, limits: Limits, size: int, queue: int) -> None:
        self.limits = limits
        self._admitted = Semaphore(size + queue)
        self._running = Semaphore(size)
        self._lock = Lock()
        self._all: set[Worker] = set()
        self._idle: list[Worker] = []

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait until a worker is free. A full queue refuses at once, since each wait holds a request thread."""
        if not self._admitted.acquire(blocking=False):
            raise TooFastError("SPARQL requests at once", 1)
        try:
            with self._running:
                yield
        finally:
            self._admitted.release()

    def run(self, checkpoint: Path, job: Job) -> object:
        """Call it within a turn."""
        worker = self._take()
        try:
            return worker.run(checkpoint, job)
        finally:
            with self._lock:
                self._idle.append(worker)

    def kill_all(self) -> None:
        with self._lock:
            for worker in self._all:
                worker.kill()

    def _take(self) -> Worker:
        """The one used last, whose caches are warmest."""
        with self._lock:
            while self._idle:
                if (worker := self._idle.pop()).alive:
                    return worker
                self._all.remove(worker)
            self._all.add(worker := Worker(self.limits))
            return worker
