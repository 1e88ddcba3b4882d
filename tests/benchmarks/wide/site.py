"""One simulated broadcaster on a real server, with a stopwatch on each of its interfaces."""

import json
import statistics
import subprocess
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode

from measuring import Connection, megabytes

from running import LINKEDTV, Server
from server_process import worker_of

TURNS = range(5)


@dataclass
class Timings:
    seconds: list[float] = field(default_factory=list)
    megabytes: int = 0

    @property
    def median(self):
        return statistics.median(self.seconds)

    def watch(self, process):
        # The kernel's own account of a child starts from the memory of its parent.
        with suppress(OSError, StopIteration):
            while process.returncode is None:
                time.sleep(0.03)
                self.megabytes = max(self.megabytes, megabytes(process.pid, "VmHWM"))


class Site:
    """A call that names a feature is timed under it. With None for a name, it only prepares another."""

    def __init__(self, scratch, scale, seed):
        self.scratch, self.folder = scratch, scratch / "data"
        self.scale, self.seed = scale, seed
        self.items, self.viewers = self.sized(500), self.sized(20)
        self.programme_seconds = self.sized(1080)
        self.timings = defaultdict(Timings)
        self.requests, self.commands = set(), set()
        self.routes = {}
        self.server = self._worker = None
        self._tokens = {}

    def sized(self, usual):
        return round(usual * self.scale)

    def start(self, feature=None):
        with self._timing(feature, "command"):
            self.server = Server(self.folder)
            self._worker = worker_of(self.server)
        self._send = Connection(self.server.url, self.server.token)
        self.commands.add("serve")

    def stop(self, feature=None):
        if server := self.server:
            self._send.close()
            self.server = self._worker = None
            with self._timing(feature, "command"):
                server.stop()

    def settle(self):
        """So that no feature pays for the work that the one before left behind."""
        self.api(None, "POST", "/profiles/settle")
        self.api(None, "POST", "/audience/settle")

    def file(self, name, content):
        """Text as it is, and records as JSON Lines."""
        path = self.scratch / name
        path.write_text(content if isinstance(content, str) else "\n".join(map(json.dumps, content)))
        return path

    def token_of(self, viewer):
        if viewer not in self._tokens:
            self._tokens[viewer] = self.api("Issue a viewer's token", "POST", f"/viewers/{viewer}/tokens")
        return self._tokens[viewer]["token"]

    def request(self, feature, interface, method, path, body=None, token=None, headers=None, **params):
        target = f"{path}?{urlencode(params, doseq=True)}" if params else path
        headers = (headers or {}) | ({"Authorization": f"Bearer {token}"} if token else {})
        body = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        with self._timing(feature, interface):
            answer = self._send(method, target, body, headers)
        if feature:
            self.requests.add((method, path))
        return answer

    def api(self, feature, method, path, body=None, **params):
        answer = self.request(feature, "API", method, f"/api/v1{path}", body, **params)
        return json.loads(answer) if answer.startswith(b"{") else answer

    def get(self, feature, path, **params):
        """The same request in each turn, so that the first one stands out from the rest."""
        return [self.api(feature, "GET", path, **params) for _ in TURNS][-1]

    def page(self, feature, path, viewer=None, **params):
        token = viewer and self.token_of(viewer)
        for _ in TURNS:
            self.request(feature, "page", "GET", path, token=token, headers={"Accept": "text/html"}, **params)

    def sparql(self, feature, text, kind="query"):
        headers = {"Content-Type": f"application/sparql-{kind}"}
        return self.request(feature, "SPARQL", "POST", "/sparql", text.encode(), headers=headers)

    def command(self, feature, name, *words, typed=""):
        """A client of the server while that runs. Its own memory counts too."""
        line = [LINKEDTV, "--data", self.folder, *name.split(), *map(str, words)]
        printed, told = self.scratch / "stdout", self.scratch / "stderr"
        with (
            self.file("stdin", typed).open() as stdin,
            printed.open("w") as stdout,
            told.open("w") as stderr,
            self._timing(feature, "command") as timings,
        ):
            process = subprocess.Popen(line, stdin=stdin, stdout=stdout, stderr=stderr)
            Thread(target=timings.watch, args=[process]).start()
            assert not process.wait(), f"{name}: {told.read_text()[-500:]} {printed.read_text()[-500:]}"
        self.commands.add(name)
        if self.server:
            # The server hangs up on a connection that has long been idle.
            self._send.close()
        return printed.read_text().strip()

    @contextmanager
    def _timing(self, feature, interface):
        timings = self.timings[feature, interface] if feature else Timings()
        if self._worker:
            # This sets the kernel's record of the peak back to the present.
            Path(f"/proc/{self._worker}/clear_refs").write_text("5")
        started = time.perf_counter()
        yield timings
        timings.seconds.append(time.perf_counter() - started)
        if self._worker:
            timings.megabytes = max(timings.megabytes, megabytes(self._worker, "VmHWM"))
