"""Start the engines of a cluster on loopback: Oxigraph or Virtuoso, PostgreSQL and NATS."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from signal import SIGINT
from typing import Any

from linkedtv.errors import UnavailableError

LOOPBACK = "127.0.0.1"
_START_SECONDS = 120
_STOP_SECONDS = 60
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
    with ExitStack() as held:
        return [
            held.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1] for _ in range(count)
        ]


def listens(port: int) -> bool:
    with suppress(OSError), socket.create_connection((LOOPBACK, port)):
        return True
    return False


class Program:
    """A process that works in a folder of its own, and writes its messages to `output.log` there."""

    def __init__(self, folder: Path, words: list[str], ready: Callable[[], bool], **options: Any) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder = folder
        self._words, self._ready, self._options = words, ready, options
        self.start()

    def start(self) -> None:
        with (self.folder / "output.log").open("ab") as log:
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

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not self._ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                log = self.folder / "output.log"
                ending = "\n".join(log.read_text(errors="replace").splitlines()[-5:])
                raise UnavailableError(
                    f"{Path(self._words[0]).name} did not start; {log} ends with:\n{ending}"
                )
            time.sleep(0.05)

    def close(self) -> None:
        self.process.send_signal(SIGINT)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_STOP_SECONDS)
        self.process.kill()
        self.process.wait()


def start_oxigraph(folder: Path) -> tuple[Program, dict[str, str]]:
    """Each `start_` function also returns the setting by which linkedtv reaches the program."""
    (port,) = free_ports(1)
    words = ["serve", "--location", "store", "--bind", f"{LOOPBACK}:{port}", "--union-default-graph"]
    program = Program(folder, [find_program("oxigraph"), *words], lambda: listens(port))
    return program, {"query": f"http://{LOOPBACK}:{port}/query", "update": f"http://{LOOPBACK}:{port}/update"}


def start_virtuoso(folder: Path) -> tuple[Program, dict[str, str]]:
    words = [find_program("virtuoso-t"), "+foreground", "+configfile", "virtuoso.ini"]
    port, sql_port = free_ports(2)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder / "virtuoso.ini").write_text(_VIRTUOSO_INI.format(host=LOOPBACK, port=port, sql_port=sql_port))
    program = Program(folder, words, lambda: listens(port) and listens(sql_port))
    server = f"http://{LOOPBACK}:{port}"
    return program, {"query": f"{server}/sparql", "update": f"{server}/sparql-auth", **_VIRTUOSO_LOGIN}


def start_postgres(folder: Path) -> tuple[Program, str]:
    import psycopg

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

    def answers() -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(url):
            return True
        return False

    words = [find_program("postgres"), "-D", "data", "-h", LOOPBACK, "-p", str(port), "-k", "", "-N", "300"]
    return Program(folder, words, answers, **owner), url


def start_nats(folder: Path, count: int) -> tuple[list[Program], list[str]]:
    program = find_program("nats-server")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    password, ports = _kept_secret(folder / "password"), free_ports(2 * count)
    login = f'authorization {{ user: linkedtv, password: "{password}" }}'
    routes = ", ".join(f'"nats://linkedtv:{password}@{LOOPBACK}:{port}"' for port in ports[count:])

    def start(number: int, port: int, route_port: int) -> Program:
        lines = [f"server_name: n{number}", f"listen: {LOOPBACK}:{port}", "jetstream { store_dir: . }", login]
        if count > 1:
            lines.append(
                f"cluster {{ name: linkedtv, listen: {LOOPBACK}:{route_port}, routes: [{routes}], {login} }}"
            )
        (folder / f"{number}.conf").write_text("\n".join(lines))
        return Program(
            folder / str(number), [program, "--config", f"../{number}.conf"], lambda: listens(port)
        )

    nodes = [start(number, ports[number - 1], ports[count + number - 1]) for number in range(1, count + 1)]
    return nodes, [f"nats://linkedtv:{password}@{LOOPBACK}:{port}" for port in ports[:count]]


def _kept_secret(path: Path) -> str:
    if not path.exists():
        path.write_text(f"p{secrets.token_hex(16)}")
    return path.read_text()
