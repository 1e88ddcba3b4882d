"""Refuse settings under which a process would miss data, or write it to the wrong place."""

from linkedtv.accounts.database import Database
from linkedtv.cluster.store import OutsideStore
from linkedtv.errors import ConflictError
from linkedtv.graph.names import Names
from linkedtv.graph.queries import query
from linkedtv.graph.terms import text
from linkedtv.graph.vocabulary import LTV


def claim_stores(store: OutsideStore, database: Database, names: Names) -> None:
    """Mark each store with its installation and its place in the list, or check the mark that it has."""
    installation, count = database.keyed_hash("installation"), len(store.servers)
    with database.lock("claim"):
        marks = [server.select(query("graph/mark.rq", name=LTV.storePlace)) for server in store.servers]
        in_use = bool(database.rows("SELECT 1 FROM graph_writes LIMIT 1"))
        wanted = [f"{installation} {number}/{count} {names.base}" for number in range(1, count + 1)]
        for server, mark, own in zip(store.servers, marks, wanted, strict=True):
            if cause := _mismatch(mark[0][0], own) if mark else in_use and _EMPTY:
                raise ConflictError(f"the store at {server.address.query} {cause}")
        for server, mark, own in zip(store.servers, marks, wanted, strict=True):
            if not mark:
                server.update(query("graph/set-mark.ru", name=LTV.storePlace, value=text(own)))


_EMPTY = (
    "is empty, and the accounts belong to stores that are in use; list the same stores as before, "
    "or restore this one from its backup"
)


def _mismatch(found: str, wanted: str) -> str | None:
    (installation, place, base), (ours, our_place, our_base) = found.split(), wanted.split()
    if installation != ours:
        return "belongs with another accounts database; set `accounts_url` as the other processes have it"
    if place != our_place:
        return f"is store {place}, but `stores` lists it as {our_place}; keep their number and order"
    if base != our_base:
        return f"names its resources under {base}; use a new data folder with that as the setting `base`"
    return None
