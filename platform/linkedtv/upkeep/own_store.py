"""Upkeep works on the store's files, so it needs the store within this process."""

from linkedtv.accounts.sqlite import SqliteDatabase
from linkedtv.cluster.settings import ClusterSettings
from linkedtv.engine import Engine
from linkedtv.errors import ConflictError
from linkedtv.folder import DataFolder
from linkedtv.graph.embedded import EmbeddedStore
from linkedtv.graph.queries import query

_OUTSIDE = "the graph is in an outside store; use that store's own tools for this"


def require_own_store(folder: DataFolder) -> None:
    if ClusterSettings.load(folder).stores:
        raise ConflictError(_OUTSIDE)


def own_store(engine: Engine) -> EmbeddedStore:
    if not isinstance(engine.store, EmbeddedStore):
        raise ConflictError(_OUTSIDE)
    return engine.store


def own_database(engine: Engine) -> SqliteDatabase:
    """Only outside stores go with PostgreSQL."""
    own_store(engine)
    assert isinstance(engine.database, SqliteDatabase)
    return engine.database


def orphans(engine: Engine) -> list[str]:
    """The IRIs of viewers who have data in the store and no account."""
    prefix = engine.names.viewer("")
    graphs = (row[0] for row in engine.store.select(query("upkeep/graphs.rq")))
    viewers = {graph.rpartition("/")[0] for graph in graphs if graph.startswith(prefix)}
    return sorted(viewers - {viewer.iri for viewer in engine.viewers.all()})
