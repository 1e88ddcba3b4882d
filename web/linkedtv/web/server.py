"""Serve the application with granian: one worker process, which owns the store, under a supervisor."""

import json
import multiprocessing
import multiprocessing.util
import os
import socket
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from threading import Thread, Timer
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from linkedtv.errors import LinkedTVError, UnavailableError
from linkedtv.folder import DataFolder, write_privately

if TYPE_CHECKING:
    from flask import Flask

    from linkedtv.engine import Engine

Prepare = Callable[["Engine", str], Callable[[], None]]
"""Runs in the worker before the first request, with the server's address. What it returns runs once that answers."""

_THREADS = 16
_WARM_AFTER_SECONDS = 2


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


def _start_worker(folder: DataFolder, url: str, prepare: Prepare, demo: bool) -> "Flask":
    from linkedtv.engine import Engine
    from linkedtv.web.app import create_app

    Thread(target=_die_with_supervisor, daemon=True).start()
    opened = ExitStack()
    # atexit does not run in a forked process.
    multiprocessing.util.Finalize(None, opened.close, exitpriority=100)
    try:
        opened.enter_context(folder.lock())
        engine = Engine(folder)
        opened.callback(engine.close)
        app = create_app(engine, demo=demo)
        write_privately(folder.server_file, json.dumps({"url": url, "token": engine.tokens.local}).encode())
        opened.callback(folder.server_file.unlink, missing_ok=True)
        Thread(target=_once_listening, args=[url, prepare(engine, url)], daemon=True).start()
        warming = Timer(_WARM_AFTER_SECONDS, _warm_up, [engine])
        warming.start()
        opened.callback(warming.join)
        opened.callback(warming.cancel)
    except LinkedTVError as error:
        sys.exit(f"Error: {error}")
    return app


def _once_listening(url: str, announce: Callable[[], None]) -> None:
    address = urlsplit(url)
    while True:
        with suppress(OSError), socket.create_connection((address.hostname, address.port)):
            return announce()
        time.sleep(0.05)


def _warm_up(engine: "Engine") -> None:
    """Load the tokenizer and the ontology before an editor waits for them."""
    from linkedtv.linking.linker import Linker

    engine.concepts.classes()
    for lang in ("en", "de"):
        Linker(engine.knowledge).link("Berlin", lang)


def _die_with_supervisor() -> None:
    """After `kill -9` of the supervisor, an orphan would keep the folder and the port."""
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        os._exit(1)
