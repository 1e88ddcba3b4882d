"""Everything that is held about a viewer, for them to take away."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pyoxigraph import RdfFormat, parse, serialize

from linkedtv.accounts.tables import rows_of
from linkedtv.accounts.viewers import Consent, Viewer
from linkedtv.engine import Engine
from linkedtv.graph.nodes import nodes_of
from linkedtv.graph.queries import query
from linkedtv.graph.store import as_trig
from linkedtv.graph.terms import Term, Triple, describe, integer, iri, number, text
from linkedtv.graph.vocabulary import LTV, PREFIXES, Namespace
from linkedtv.profiles.report import ProfileReport, report
from linkedtv.rights.history import PastEvent, history

_ACCOUNT = Namespace("https://w3id.org/linkedtv/account#")


@dataclass(frozen=True)
class Export:
    viewer: str
    iri: str
    consent: Consent
    events: list[PastEvent]
    profile: ProfileReport
    graphs: dict[str, dict[str, dict[str, list[str]]]]
    """The stated, interests and profile graphs: the values of each property of each subject."""
    account: dict[str, list[dict[str, Any]]]
    """The viewer's rows of each table in the accounts database."""


def as_record(engine: Engine, viewer: Viewer) -> Export:
    _store_profile(engine, viewer)
    graphs = {}
    for name in ("stated", "interests", "profile"):
        rows = engine.store.select(query("accounts/whole-graph.rq", graph=getattr(viewer.graphs, name)))
        graphs[name] = {subject: dict(node.properties) for subject, node in nodes_of(rows).items()}
    return Export(
        viewer.id,
        viewer.iri,
        viewer.consent,
        history(engine, viewer).events,
        report(viewer, engine.profiles.get(viewer), engine.concepts),
        graphs,
        rows_of(engine.database, viewer),
    )


def as_rdf(engine: Engine, viewer: Viewer) -> bytes:
    """TriG: the viewer's four graphs, and a fifth with their rows of the accounts database."""
    _store_profile(engine, viewer)
    graphs = {graph: engine.store.triples(graph) for graph in viewer.graphs.all}
    graphs[iri(f"{viewer.iri}/account")] = list(_account_triples(engine, viewer))
    prefixes = PREFIXES | {"account": _ACCOUNT.address}
    return serialize(parse(as_trig(graphs), RdfFormat.TRIG), format=RdfFormat.TRIG, prefixes=prefixes) or b""


def _store_profile(engine: Engine, viewer: Viewer) -> None:
    engine.profiles.get(viewer)
    engine.profiles.settle_one(viewer.iri)


def _account_triples(engine: Engine, viewer: Viewer) -> Iterator[Triple]:
    for table, rows in rows_of(engine.database, viewer).items():
        for place, row in enumerate(rows, 1):
            yield from describe(
                iri(f"{viewer.iri}/account/{table}/{place}"),
                (LTV.viewer, iri(viewer.iri)),
                (_ACCOUNT.table, text(table)),
                *((_ACCOUNT[column], _literal(cell)) for column, cell in row.items() if cell is not None),
            )


def _literal(cell: str | float) -> Term:
    if isinstance(cell, str):
        return text(cell)
    return integer(cell) if isinstance(cell, int) else number(cell)
