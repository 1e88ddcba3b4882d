"""Start the engines of a cluster on loopback: Oxigraph or Virtuoso, PostgreSQL and NATS."""

import json
import os
import random
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from signal import SIGINT
from typing import Any

from linkedtv.errors import UnavailableError

LOOPBACK = "127.0.0.1"
_START_SECONDS = 120
_STOP_SECONDS = 60
_candidate_ports = cycle(random.sample(range(10_000, 32_000), 1000))
_MENDS = {
    "oxigraph": "pip install oxigraph",
    "virtuoso-t": "install virtuoso-opensource 7.2.16 from conda-forge, and add its bin folder to PATH",
    "nats-server": "apt install nats-server",
    "initdb": "apt install postgresql",
    "postgres": "apt install postgresql",
}
_VIRTUOSO_LOGIN = {"user": "dba", "password": "dba", "auth": "digest"}
_VIRTUOSO_INI = """\
[Database]
DatabaseFile = virtuoso.db
TransactionFile = virtuoso.trx
ErrorLogFile = virtuoso.log
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = {host}:{sql_port}
DisableUnixSocket = 1
CaseMode = 2
NumberOfBuffers = 60000
MaxDirtyBuffers = 40000
MaxMemPoolSize = 2000000000
ThreadsPerQuery = 1
SchedulerInterval = 0
[HTTPServer]
ServerPort = {host}:{port}
MaxClientConnections = 40
MaxKeepAlives = 200
KeepAliveTimeout = 60
HTTPThreadSize = 4000000
Charset = UTF-8
[SPARQL]
MaxQueryExecutionTime = 0
"""


def find_program(name: str) -> str:
    """Debian keeps some of them off a user's PATH."""
    folders = [Path(sys.executable).parent, "/usr/sbin", *Path("/usr/lib/postgresql").glob("*/bin")]
    if found := shutil.which(name, path=os.pathsep.join(map(str, [os.environ.get("PATH", ""), *folders]))):
        return found
    raise UnavailableError(f"{name} is not installed; {_MENDS[name]}")


def free_ports(count: int) -> list[int]:
    """From below those that the system hands out, so that no connection takes one before its program starts."""
    ports: list[int] = []
    while len(ports) < count:
        port = next(_candidate_ports)
        with suppress(OSError), socket.create_server((LOOPBACK, port)):
            ports.append(port)
    return ports


class Program:
    """A process that works in a folder of its own. It is ready once its messages hold the words `ready`."""

    def __init__(self, folder: Path, words: list[str], ready: str, **options: Any) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder, self.log = folder, folder / "output.log"
        self._words, self._ready, self._options = words, ready, options
        self.start()

    def start(self) -> None:
        with self.log.open("wb") as log:
            # In a session of its own, so that Ctrl+C reaches only the launcher, which stops all in order.
            self.process = subprocess.Popen(
                self._words,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self._options,
            )
        (self.folder / "pid").write_text(f"{self.process.pid}\n")

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self._ready not in self.log.read_text(errors="replace"):
            if self.process.poll() is not None or time.monotonic() > deadline:
                ending = "\n".join(self.log.read_text(errors="replace").splitlines()[-5:])
                raise UnavailableError(f"{self.folder.name} did not start; {self.log} ends with:\n{ending}")
            time.sleep(0.05)

    def close(self) -> None:
        self.process.send_signal(SIGINT)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_STOP_SECONDS)
        self.process.kill()
        self.process.wait()
        (self.folder / "pid").unlink(missing_ok=True)


def start_oxigraph(folder: Path) -> tuple[Program, dict[str, str]]:
    """Each `start_` function also returns the setting by which linkedtv reaches the program."""
    (port,) = free_ports(1)
    words = ["serve", "--location", "store", "--bind", f"{LOOPBACK}:{port}"]
    program = Program(folder, [find_program("oxigraph"), *words], "Listening for requests")
    return program, {"query": f"http://{LOOPBACK}:{port}/query", "update": f"http://{LOOPBACK}:{port}/update"}


def start_virtuoso(folder: Path) -> tuple[Program, dict[str, str]]:
    words = [find_program("virtuoso-t"), "+foreground", "+configfile", "virtuoso.ini"]
    port, sql_port = free_ports(2)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder / "virtuoso.ini").write_text(_VIRTUOSO_INI.format(host=LOOPBACK, port=port, sql_port=sql_port))
    program = Program(folder, words, "Server online at")
    server = f"http://{LOOPBACK}:{port}"
    return program, {"query": f"{server}/sparql", "update": f"{server}/sparql-auth", **_VIRTUOSO_LOGIN}


def start_postgres(folder: Path) -> tuple[Program, str]:
    # PostgreSQL refuses to run as root.
    owner: dict[str, Any] = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    password = _kept_secret(folder / "password")
    if owner:
        for path in (folder, folder / "password"):
            shutil.chown(path, "nobody")
    if not (folder / "data" / "PG_VERSION").exists():
        words = [find_program("initdb"), "--username=linkedtv", "--pwfile=password", "--auth=scram-sha-256"]
        words += ["--encoding=UTF8", "--no-locale", "--no-sync", "data"]
        made = subprocess.run(words, cwd=folder, capture_output=True, text=True, **owner)
        if made.returncode:
            mend = "; as root, choose a folder that the user nobody can reach" if owner else ""
            raise UnavailableError(f"initdb failed in {folder}: {made.stderr.strip()}{mend}")
    (port,) = free_ports(1)
    url = f"postgresql://linkedtv:{password}@{LOOPBACK}:{port}/postgres"
    words = [find_program("postgres"), "-D", "data", "-h", LOOPBACK, "-p", str(port), "-k", "", "-N", "300"]
    return Program(folder, words, "ready to accept connections", **owner), url


def start_nats(folders: list[Path]) -> tuple[list[Program], list[str]]:
    """One node in each folder."""
    words, count = [find_program("nats-server"), "--config", "nats.conf"], len(folders)
    for folder in folders:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    password, ports = _kept_secret(folders[0] / "password"), free_ports(2 * count)
    login = f'authorization {{ user: linkedtv, password: "{password}" }}'
    urls = [f"nats://linkedtv:{password}@{LOOPBACK}:{port}" for port in ports]
    routes = json.dumps(urls[count:])
    for folder, port, route_port in zip(folders, ports, ports[count:], strict=False):
        lines = [
            f"server_name: {folder.name}",
            f"listen: {LOOPBACK}:{port}",
            'jetstream { store_dir: "." }',
            login,
        ]
        if count > 1:
            lines.append(
                f"cluster {{ name: linkedtv, listen: {LOOPBACK}:{route_port}, routes: {routes}, {login} }}"
            )
        (folder / "nats.conf").write_text("\n".join(lines))
    return [Program(folder, words, "Server is ready") for folder in folders], urls[:count]


def _kept_secret(path: Path) -> str:
    if not path.exists():
        path.write_text(f"p{secrets.token_hex(16)}")
    return path.read_text()
