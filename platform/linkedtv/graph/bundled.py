"""Keep the ontology and mapping graphs in step with the Turtle files that ship with the package."""

from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from pyoxigraph import RdfFormat, parse, serialize

from linkedtv.graph.changes import read_mark, write_mark
from linkedtv.graph.names import digest
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import lines_of, text
from linkedtv.graph.vocabulary import GRAPH, LTV

_PACKAGES = {"ontology": "linkedtv.ontologies", "mappings": "linkedtv.mappings"}


def turtle_documents(folder: Traversable) -> Iterator[str]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir() and entry.name != "shapes":
            yield from turtle_documents(entry)
        elif entry.name.endswith(".ttl"):
            yield entry.read_text(encoding="utf-8")


def install_bundled(store: Store, copies: Path) -> str:
    """Apply only what differs from the release installed last, so that an admin's edits survive an upgrade.

    Returns the version of the bundled files.
    """
    documents = {name: "\n".join(turtle_documents(files(package))) for name, package in _PACKAGES.items()}
    version, installed = digest(*documents.values()), read_mark(store, LTV.bundledVersion)
    if version == installed:
        return version
    copies.mkdir(exist_ok=True)
    change = write_mark(Change(), LTV.bundledVersion, text(version))
    for name, turtle in documents.items():
        ntriples = serialize(parse(turtle, RdfFormat.TURTLE), format=RdfFormat.N_TRIPLES) or b""
        (copies / f"{name}-{version}.nt").write_bytes(ntriples)
        previous = copies / f"{name}-{installed}.nt"
        old, new = set(lines_of(previous.read_bytes() if previous.exists() else b"")), set(lines_of(ntriples))
        change.remove(GRAPH[name], old - new).add(GRAPH[name], new - old)
    store.apply(change, sync=True)
    for stale in copies.glob(f"*-{installed}.nt"):
        stale.unlink()
    return version
