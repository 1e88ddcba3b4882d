"""Serve the application with granian: one worker process, which owns the store, under a supervisor."""

import multiprocessing
import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Thread
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from wsgiref.types import WSGIApplication

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from linkedtv.errors import LinkedTVError, UnavailableError
from linkedtv.folder import DataFolder
from linkedtv.operation.signals import wake_for_signals

if TYPE_CHECKING:
    from linkedtv.engine import Engine

Prepare = Callable[["Engine", str], Callable[[], None]]
"""Runs in the worker before the first request, with the server's address. What it returns runs once that answers."""

_THREADS = 16


def free_address(host: str, port: int) -> tuple[str, int]:
    """granian would share a port that is taken, so try it first. Port 0 picks a free one."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        with socket.create_server(address, family=family) as probe:
            return probe.getsockname()[0], probe.getsockname()[1]
    except OSError as error:
        raise UnavailableError(
            f"cannot listen on {host} port {port}: {error.strerror}; try --port"
        ) from error


def serve(folder: DataFolder, host: str, port: int, prepare: Prepare, *, demo: bool = False) -> None:
    """Return after SIGINT or SIGTERM, once the requests under way are answered and all is stored."""
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
    server = Granian(
        "linkedtv",
        host,
        port,
        interface=Interfaces.WSGI,
        blocking_threads=_THREADS,
        log_level=LogLevels.error,
    )
    server.serve(target_loader=partial(_start_worker, folder, url, prepare, demo), wrap_loader=False)


def _start_worker(folder: DataFolder, url: str, prepare: Prepare, demo: bool) -> WSGIApplication:
    from linkedtv.web.service import Service

    Thread(target=_die_with_supervisor, daemon=True).start()
    wake_for_signals()
    service = Service(folder, url, demo)
    # Closing needs thread pools, which refuse work by the time that atexit runs. granian has no hook here.
    threading._register_atexit(service.close)  # type: ignore[attr-defined]
    try:
        service.start(
            lambda engine: Thread(
                target=_once_listening, args=[url, prepare(engine, url)], daemon=True
            ).start()
        )
    except LinkedTVError as error:
        sys.exit(f"Error: {error}")
    return service


def _once_listening(url: str, announce: Callable[[], None]) -> None:
    address = urlsplit(url)
    while True:
        with suppress(OSError), socket.create_connection((address.hostname, address.port)):
            return announce()
        time.sleep(0.05)


def _die_with_supervisor() -> None:
    """After `kill -9` of the supervisor, an orphan would keep the folder and the port."""
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        os._exit(1)
