"""What `linkedtv doctor` says about the outside engines."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from linkedtv.cluster.opening import INSTALL, refuse_stranded_data
from linkedtv.cluster.settings import ClusterSettings, StoreAddress
from linkedtv.cluster.sparql_server import SparqlServer
from linkedtv.errors import UnavailableError
from linkedtv.folder import DataFolder
from linkedtv.graph.queries import query
from linkedtv.graph.vocabulary import LTV
from linkedtv.operation.findings import Finding


def findings(folder: DataFolder) -> Iterator[Finding]:
    """They only read."""
    settings = ClusterSettings.load(folder)
    refuse_stranded_data(folder, settings)
    for number, address in enumerate(settings.stores, 1):
        yield _checked(f"Store {number}", partial(_store, address))
    if settings.accounts_url:
        yield _checked("PostgreSQL", partial(_postgres, settings.accounts_url.get_secret_value()))
    for number, url in enumerate(settings.nats_urls, 1):
        yield _checked(f"NATS node {number}", partial(_nats, url.get_secret_value()))


def _checked(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding("ok", subject, check())
    except ImportError as error:
        return Finding("fault", subject, f"{error.name} is missing", INSTALL)
    except UnavailableError as error:
        return Finding("fault", subject, str(error))


def _store(address: StoreAddress) -> str:
    with closing(SparqlServer(address)) as server:
        marks = server.select(query("graph/mark.rq", name=LTV.storePlace))
    return f"{address.query} " + (f"is store {marks[0][0].split()[1]}" if marks else "is not in use yet")


def _postgres(url: str) -> str:
    from linkedtv.cluster.postgres import describe_server

    return describe_server(url)


def _nats(url: str) -> str:
    from linkedtv.cluster.stream import describe_node

    return describe_node(url)
