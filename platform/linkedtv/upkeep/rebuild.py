"""Derive everything anew from its sources, and write the store afresh so that deleted text leaves the disk."""

import shutil
from contextlib import closing

import pyoxigraph

from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from linkedtv.graph.changes import write_mark
from linkedtv.graph.names import ViewerGraphs
from linkedtv.graph.store import Change
from linkedtv.graph.terms import text
from linkedtv.graph.vocabulary import LTV
from linkedtv.rights.audience_share import AudienceShare
from linkedtv.upkeep.own_store import orphans, require_own_store
from linkedtv.upkeep.pausing import server_paused
from linkedtv.upkeep.retention import Retention
from linkedtv.upkeep.swapping import finish_swap, remove, replacing_parts


def rebuild(folder: DataFolder) -> int:
    """A server pauses meanwhile. Returns how many statements the new store holds."""
    require_own_store(folder)
    with server_paused(folder):
        finish_swap(folder)
        remove(folder.cache)
        with closing(Engine(folder)) as engine:
            _derive_anew(engine)
        with replacing_parts(folder) as incoming:
            shutil.copy2(folder.format_file, incoming.format_file)
            return copy_store(folder, incoming)


def _derive_anew(engine: Engine) -> None:
    for viewer in orphans(engine):
        engine.store.apply(Change().drop(*ViewerGraphs.of(viewer).all))
    engine.store.apply(write_mark(Change(), LTV.oldestReceipt, text("")))
    engine.feature(Retention)
    engine.rederive()
    engine.feature(AudienceShare).owe()


def copy_store(source: DataFolder, target: DataFolder) -> int:
    old, new = pyoxigraph.Store.read_only(str(source.store)), pyoxigraph.Store(target.store)
    try:
        new.bulk_extend(old)
        for graph in old.named_graphs():
            new.add_graph(graph)
        new.flush()
        new.optimize()
        return len(new)
    finally:
        # A traceback would keep the stores open, and with that their folders locked.
        del old, new
