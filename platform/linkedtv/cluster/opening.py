"""Open the accounts, the graph and the stream where the settings place them. Their libraries load only then."""

from typing import TYPE_CHECKING

from linkedtv.accounts.database import Database
from linkedtv.accounts.sqlite import SqliteDatabase
from linkedtv.cluster.settings import ClusterSettings
from linkedtv.errors import ConflictError, UnavailableError
from linkedtv.folder import DataFolder
from linkedtv.graph.names import Names

if TYPE_CHECKING:
    from linkedtv.cluster.store import OutsideStore
    from linkedtv.cluster.stream import Stream

INSTALL = "install the extra: pip install '.[cluster]'"


def open_database(folder: DataFolder, settings: ClusterSettings) -> Database:
    if not settings.accounts_url:
        return SqliteDatabase(folder.accounts)
    try:
        from linkedtv.cluster.postgres import PostgresDatabase
    except ImportError as error:
        raise UnavailableError(f"`accounts_url` needs psycopg; {INSTALL}") from error
    return PostgresDatabase(settings.accounts_url.get_secret_value())


def open_stream(database: Database, settings: ClusterSettings) -> Stream | None:
    if not settings.nats_urls:
        return None
    try:
        from linkedtv.cluster.stream import Stream
    except ImportError as error:
        raise UnavailableError(f"`nats_urls` needs nats-py; {INSTALL}") from error
    urls = [url.get_secret_value() for url in settings.nats_urls]
    return Stream(urls, database.keyed_hash("installation")[:12], len(settings.stores))


def open_stores(database: Database, settings: ClusterSettings, names: Names) -> OutsideStore | None:
    if not settings.stores:
        return None
    from linkedtv.cluster.membership import claim_stores
    from linkedtv.cluster.store import OutsideStore

    store = OutsideStore(settings.stores, database)
    claim_stores(store, database, names)
    return store


def refuse_stranded_data(folder: DataFolder, settings: ClusterSettings) -> None:
    """The folder's own graph or accounts would seem to be gone."""
    if (settings.stores and folder.store.exists()) or (settings.accounts_url and folder.accounts.exists()):
        raise ConflictError(
            f"{folder.path} holds data that its settings place elsewhere; copy it there with `linkedtv cluster move`"
        )
