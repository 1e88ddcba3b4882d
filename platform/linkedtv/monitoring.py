"""An engine's metrics: its gauges, who may read them, and a port for a process that has no web server."""

import mmap
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from wsgiref.simple_server import WSGIRequestHandler, make_server
from wsgiref.types import StartResponse, WSGIEnvironment

from prometheus_client.exposition import ThreadingWSGIServer, generate_latest
from pydantic import Field, SecretStr

from linkedtv.engine import Engine
from linkedtv.errors import UnauthorizedError, UnavailableError
from linkedtv.operation.metrics import REGISTRY, Gauge
from linkedtv.operation.progress import running
from linkedtv.settings import Section

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


class MetricsSettings(Section):
    metrics_token: SecretStr | None = Field(
        None,
        min_length=16,
        description="A secret of 16 characters or more that reads `/metrics` and nothing else",
    )


class Monitor:
    """Reach it through `engine.feature(Monitor)`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._token = MetricsSettings.load(engine.folder).metrics_token
        self._gauges: dict[str, Gauge] = {}
        self.gauge(
            "items", "Published items and chapters", lambda: len(engine.snapshots.current.index.row_of)
        )
        self.gauge("viewers", "Viewers", lambda: engine.database.rows("SELECT COUNT(*) FROM viewers")[0][0])
        self.gauge("profile_backlog", "Viewers whose profile waits to be stored", lambda: len(engine.backlog))
        self.gauge(
            "content_change",
            "The last change of content that the index reflects",
            lambda: engine.snapshots.current.index.change,
        )
        if engine.stream:
            self.gauge("stream_messages", "Messages that no worker has stored yet", engine.stream.waiting)
        if outside := engine.outside:
            self.gauge(
                "unfinished_stores", "Stores with a change under way", lambda: len(outside.unfinished())
            )
        self.gauge("jobs", "Long jobs under way", lambda: len(running()))
        self.gauge("sparql_workers", "SPARQL worker processes", lambda: len(_sparql_worker_sizes()))
        self.gauge("sparql_worker_bytes", "Their resident memory", lambda: sum(_sparql_worker_sizes()))

    def gauge(
        self,
        name: str,
        meaning: str,
        read: Callable[[], float | Mapping[str, float]],
        label: str | None = None,
    ) -> None:
        """Add `linkedtv_<name>`. With a `label`, `read` gives a number for each value of that label."""
        self._gauges[name] = Gauge(name, meaning, read, label)

    def scrape(self, authorization: str) -> bytes:
        """All metrics as text, if this header holds the metrics token or an admin's."""
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer" or not self._admits(token.strip()):
            raise UnauthorizedError(
                "send the setting `metrics_token`, or an admin's token, as 'Authorization: Bearer TOKEN'"
            )
        return b"".join(generate_latest(source) for source in (REGISTRY, *self._gauges.values()))

    def _admits(self, token: str) -> bool:
        if self._token and secrets.compare_digest(token.encode(), self._token.get_secret_value().encode()):
            return True
        with suppress(UnauthorizedError):
            return self._engine.tokens.caller(token).role == "admin"
        return False


def _sparql_worker_sizes() -> list[int]:
    sizes = []
    for listing in Path("/proc/self/task").glob("*/children"):
        # A thread or a worker may end at any moment.
        with suppress(OSError):
            for child in (Path("/proc", pid) for pid in listing.read_text().split()):
                if b"linkedtv.endpoint.worker" in (child / "cmdline").read_bytes():
                    sizes.append(int((child / "statm").read_text().split()[1]) * mmap.PAGESIZE)
    return sizes


class _Unlogged(WSGIRequestHandler):
    timeout = 10

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving_metrics(engine: Engine, host: str, port: int) -> Iterator[int]:
    """Answer as `/metrics` does until the block ends. Gives the port, as 0 picks a free one."""
    monitor = engine.feature(Monitor)

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            status, body = "200 OK", monitor.scrape(environ.get("HTTP_AUTHORIZATION", ""))
        except UnauthorizedError as error:
            status, body = "401 Unauthorized", str(error).encode()
        start_response(status, [("Content-Type", CONTENT_TYPE)])
        return [body]

    try:
        server = make_server(host, port, answer, ThreadingWSGIServer, _Unlogged)
    except OSError as error:
        raise UnavailableError(f"cannot serve metrics on {host} port {port}: {error.strerror}") from error
    with server:
        Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
