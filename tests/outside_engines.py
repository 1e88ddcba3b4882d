"""Real Oxigraph, Virtuoso, PostgreSQL and NATS servers on loopback, started once and emptied for each use."""

import secrets
import shutil
import tempfile
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path

import pytest

from linkedtv.cluster import programs
from linkedtv.cluster.loopback import settings_text
from linkedtv.cluster.settings import StoreAddress
from linkedtv.cluster.sparql_server import SparqlServer
from linkedtv.errors import UnavailableError
from linkedtv.folder import DataFolder

STARTERS = {"oxigraph": programs.start_oxigraph, "virtuoso": programs.start_virtuoso}
PROGRAMS = {"oxigraph": "oxigraph", "virtuoso": "virtuoso-t", "postgres": "initdb", "nats": "nats-server"}
LIBRARIES = {"postgres": "psycopg_pool", "nats": "nats"}


def require(*engines):
    for engine in engines:
        if engine in LIBRARIES:
            pytest.importorskip(LIBRARIES[engine], reason="needs the extra `cluster`")
        try:
            programs.find_program(PROGRAMS[engine])
        except UnavailableError as error:
            pytest.skip(str(error))


class Engines(ExitStack):
    def __init__(self):
        super().__init__()
        # Not pytest's folder, which PostgreSQL cannot reach when root starts it as another user.
        self.root = Path(tempfile.mkdtemp(prefix="linkedtv-engines-"))
        self.root.chmod(0o711)
        self.callback(shutil.rmtree, self.root)
        self.programs, self._stores = {}, {}

    def stores(self, *kinds):
        """The addresses of empty stores of these kinds."""
        require(*kinds)
        names = [f"{kind}-{kinds[:place].count(kind)}" for place, kind in enumerate(kinds)]
        for name, kind in zip(names, kinds, strict=True):
            if name in self._stores:
                _empty(self._stores[name])
            else:
                program, self._stores[name] = STARTERS[kind](self.root / name)
                self._run(program)
        return [self._stores[name] for name in names]

    def accounts_url(self):
        """Of a new database."""
        require("postgres")
        import psycopg

        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self._postgres, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self._postgres.rpartition('/')[0]}/{name}"

    @cached_property
    def nats_urls(self):
        require("nats")
        (node,), urls = programs.start_nats([self.root / "nats"])
        self._run(node)
        return urls

    @cached_property
    def _postgres(self):
        program, url = programs.start_postgres(self.root / "postgres")
        self._run(program)
        return url

    def _run(self, program):
        self.programs[program.folder.name] = program
        self.callback(program.close)
        program.wait_until_ready()


def folder_with(path, stores, **settings):
    folder = DataFolder(path)
    folder.create()
    folder.settings.write_text(settings_text(stores, **settings))
    return folder


def _empty(address):
    with closing(SparqlServer(StoreAddress(**address))) as server:
        for (graph,) in server.select("SELECT DISTINCT ?graph { GRAPH ?graph { ?s ?p ?o } }"):
            # Virtuoso has graphs of its own.
            if graph.startswith(("urn:linkedtv:", "urn:x:", "http://localhost:8000/")):
                server.update(f"DROP SILENT GRAPH <{graph}>")
