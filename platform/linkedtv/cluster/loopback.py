"""A whole cluster on one machine, to try it out: every process has a folder of its own under one root."""

import json
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from linkedtv.cluster import programs
from linkedtv.cluster.programs import Program
from linkedtv.errors import ConflictError
from linkedtv.folder import DataFolder, write_privately

_NATS_NODES = 3


def settings_text(stores: list[dict[str, str]], **plain: object) -> str:
    """As TOML, whose strings and lists are spelt as in JSON."""
    tables = ", ".join(f"{{ {', '.join(_assignments(store))} }}" for store in stores)
    return "\n".join([f"stores = [{tables}]", *_assignments(plain), ""])


def _assignments(values: dict[str, str] | dict[str, object]) -> list[str]:
    return [f"{name} = {json.dumps(value)}" for name, value in values.items()]


class LoopbackCluster(ExitStack):
    """Closing it stops the processes, the last first. Their data stays for the next start."""

    def __init__(self, root: Path) -> None:
        super().__init__()
        self.root = root
        self.programs: dict[str, Program] = {}
        self.urls: list[str] = []

    def start_engines(self, stores: int, *, virtuoso: bool = False) -> None:
        self._claim_root()
        start_store = programs.start_virtuoso if virtuoso else programs.start_oxigraph
        addresses = []
        for number in range(1, stores + 1):
            store, address = start_store(self.root / f"store-{number}")
            self._adopt(store)
            addresses.append(address)
        postgres, accounts_url = programs.start_postgres(self.root / "postgres")
        self._adopt(postgres)
        nodes, nats_urls = programs.start_nats([self.root / f"nats-{n}" for n in range(1, _NATS_NODES + 1)])
        for node in nodes:
            self._adopt(node)
        _wait_for(self.programs.values())
        self._settings = settings_text(addresses, accounts_url=accounts_url, nats_urls=nats_urls)

    def start_processes(self, webs: int, workers: int, first_port: int) -> None:
        """With port 0, each web process gets a free one."""
        ports = list(range(first_port, first_port + webs)) if first_port else programs.free_ports(webs)
        self.urls = [f"http://{programs.LOOPBACK}:{port}" for port in ports]
        started = [self._start(f"web-{n}", "serve", "--port", str(port)) for n, port in enumerate(ports, 1)]
        started += [self._start(f"worker-{n}", "worker") for n in range(1, workers + 1)]
        _wait_for(started)

    def folder(self, name: str) -> DataFolder:
        """A data folder that belongs to this cluster."""
        folder = DataFolder(self.root / name)
        folder.create()
        write_privately(folder.settings, self._settings.encode())
        if not folder.knowledge.is_symlink():
            folder.knowledge.symlink_to("../knowledge")
        return folder

    def _claim_root(self) -> None:
        from filelock import FileLock, Timeout

        (self.root / "knowledge").mkdir(parents=True, exist_ok=True)
        try:
            self.enter_context(FileLock(self.root / "lock").acquire(timeout=0))
        except Timeout as error:
            raise ConflictError(f"another linkedtv process uses {self.root}; stop it first") from error

    def _start(self, name: str, *words: str) -> Program:
        folder = self.folder(name)
        command = [str(Path(sys.executable).with_name("linkedtv")), "--data", str(folder.path), *words]
        return self._adopt(Program(folder.path, command, "Serving " if words[0] == "serve" else "Storing "))

    def _adopt(self, program: Program) -> Program:
        self.programs[program.folder.name] = program
        self.callback(program.close)
        return program


def _wait_for(started: Iterable[Program]) -> None:
    for program in started:
        program.wait_until_ready()
