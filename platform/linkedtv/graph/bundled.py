"""Keep the ontology and mapping graphs in step with the Turtle files that ship with the package."""

from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from pyoxigraph import RdfFormat, parse, serialize

from linkedtv.folder import write_privately
from linkedtv.graph.changes import read_mark, write_mark
from linkedtv.graph.names import digest
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import Triple, lines_of, text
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
    copies.mkdir(exist_ok=True)
    for name, turtle in documents.items():
        # Each folder of a cluster keeps a copy, since any of them may be the first to be upgraded.
        if not (copy := copies / f"{name}-{version}.nt").exists():
            write_privately(
                copy, serialize(parse(turtle, RdfFormat.TURTLE), format=RdfFormat.N_TRIPLES) or b""
            )
    if version != installed:
        change = write_mark(Change(), LTV.bundledVersion, text(version))
        for name in documents:
            old, new = (_lines(copies / f"{name}-{release}.nt") for release in (installed, version))
            change.remove(GRAPH[name], old - new).add(GRAPH[name], new - old)
        store.apply(change, sync=True)
        for stale in copies.glob(f"*-{installed}.nt"):
            stale.unlink()
    return version


def _lines(path: Path) -> set[Triple]:
    return set(lines_of(path.read_bytes() if path.exists() else b""))
