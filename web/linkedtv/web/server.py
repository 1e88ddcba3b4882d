"""Serve the application with granian, in this one process."""

import json
import socket
from collections.abc import Callable

from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server import MTServer

from linkedtv.engine import Engine
from linkedtv.errors import UnavailableError
from linkedtv.folder import write_privately
from linkedtv.web.app import create_app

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


def serve(
    engine: Engine, host: str, port: int, announce: Callable[[str], None], *, demo: bool = False
) -> None:
    """Return after SIGINT or SIGTERM, once the requests under way are answered."""
    app = create_app(engine, demo=demo)
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
    server = MTServer(
        "linkedtv",
        host,
        port,
        interface=Interfaces.WSGI,
        blocking_threads=_THREADS,
        log_level=LogLevels.error,
    )

    def publish_address() -> None:
        write_privately(
            engine.folder.server_file, json.dumps({"url": url, "token": engine.tokens.local}).encode()
        )
        announce(url)

    server.on_startup(publish_address)
    try:
        server.serve(target_loader=lambda: app, wrap_loader=False)
    finally:
        engine.folder.server_file.unlink(missing_ok=True)
