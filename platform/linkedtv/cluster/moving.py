"""Copy a data folder's own graph and accounts to the outside engines that its settings name."""

from contextlib import ExitStack, closing
from pathlib import Path

from pyoxigraph import RdfFormat, serialize

from linkedtv.accounts.database import Database
from linkedtv.accounts.sqlite import SqliteDatabase
from linkedtv.batches import batches
from linkedtv.cluster.backlog import SharedBacklog
from linkedtv.cluster.opening import open_database, open_stores
from linkedtv.cluster.settings import ClusterSettings
from linkedtv.cluster.store import OutsideStore
from linkedtv.errors import ConflictError, InputError
from linkedtv.events.backlog import EVERYTHING
from linkedtv.folder import DataFolder
from linkedtv.graph.embedded import EmbeddedStore
from linkedtv.graph.names import Names
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change
from linkedtv.graph.terms import iri, iris, lines_of
from linkedtv.graph.vocabulary import GRAPH

_UNDER_WAY = "move under way"


def move(folder: DataFolder) -> list[Path]:
    """The caller holds the folder's lock. One that is cut short can be run again. Returns the old copies."""
    settings = ClusterSettings.load(folder)
    parts = [
        part
        for part, elsewhere in ((folder.store, settings.stores), (folder.accounts, settings.accounts_url))
        if elsewhere and part.exists()
    ]
    if not parts:
        raise InputError(f"there is nothing to move; set `stores` in {folder.settings} of a folder with data")
    with ExitStack() as opened:
        source = opened.enter_context(closing(EmbeddedStore(folder.store))) if folder.store in parts else None
        if source and (rows := source.select(query("upkeep/unmovable.rq"))):
            raise ConflictError(
                f"{rows[0][0] or 'the unnamed graph'} cannot be copied to another store; "
                "give each graph and each node an IRI, or drop it"
            )
        if folder.accounts in parts:
            with (
                closing(SqliteDatabase(folder.accounts)) as own,
                closing(open_database(folder, settings)) as other,
            ):
                _copy_accounts(own, other)
        # Opened only now, as it reads its keys at the start.
        database = opened.enter_context(closing(open_database(folder, settings)))
        store = open_stores(database, settings, Names(folder.check_format(None)))
        if store and source:
            _copy_graphs(source, opened.enter_context(closing(store)), database)
        database.rows("DELETE FROM secrets WHERE name = ?", _UNDER_WAY)
    return [part.rename(part.with_name(f"{part.name}.moved")) for part in parts]


def _begin(database: Database) -> bool:
    """Returns whether an earlier move was cut short."""
    if database.rows("SELECT 1 FROM secrets WHERE name = ?", _UNDER_WAY):
        return True
    if database.rows("SELECT 1 FROM graph_writes LIMIT 1"):
        raise ConflictError("the outside stores and accounts are in use already; move only into empty ones")
    database.secret(_UNDER_WAY)
    return False


def _copy_accounts(source: SqliteDatabase, target: Database) -> None:
    with target.transaction():
        if _begin(target):
            return
        target.rows("DELETE FROM secrets WHERE name <> ?", _UNDER_WAY)
        for table in source.tables():
            places = ", ".join("?" * len(source.columns(table)))
            last = 0
            while rows := source.rows(
                f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 10000", last
            ):
                target.run_many(f"INSERT INTO {table} VALUES ({places})", [row[1:] for row in rows])
                last = rows[-1][0]


def _copy_graphs(source: EmbeddedStore, target: OutsideStore, database: Database) -> None:
    with database.lock("editing"):
        _begin(database)
        for graph in list(source.oxigraph.named_graphs()):
            for quads in batches(source.oxigraph.quads_for_pattern(None, None, None, graph), 10_000):
                triples = serialize((quad.triple for quad in quads), format=RdfFormat.N_TRIPLES)
                target.apply(Change().add(iri(graph.value), lines_of(triples or b"")))
        stale = [row[0] for row in source.select(query("profiles/stale-viewers.rq"))]
        SharedBacklog(target, database, 0, lambda: None).note({viewer: {EVERYTHING} for viewer in stale})
        target.apply(Change().forget(GRAPH.system, iris(stale)))
