"""Each data folder has its own knowledge index. One that is behind must not derive facts for the others."""

from linkedtv.errors import ConflictError
from linkedtv.folder import DataFolder
from linkedtv.graph.changes import read_mark, write_mark
from linkedtv.graph.names import digest
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import text
from linkedtv.graph.vocabulary import LTV
from linkedtv.knowledge.manifest import FILE_NAME, read_manifest


def require_latest_knowledge(store: Store, folder: DataFolder) -> None:
    """Note the folder's imports as the latest if they are newer than the store knows, and refuse if older."""
    manifest = folder.knowledge / FILE_NAME
    layers, imported = (
        digest(*read_manifest(folder.knowledge)),
        manifest.stat().st_mtime if manifest.exists() else 0,
    )
    latest_layers, _, latest = (read_mark(store, LTV.latestImport) or " 0").partition(" ")
    if layers == latest_layers:
        return
    if imported < float(latest):
        raise ConflictError(
            f"another process has imported newer knowledge than {folder.knowledge} holds; "
            "copy its knowledge folder here, or link to it"
        )
    store.apply(write_mark(Change(), LTV.latestImport, text(f"{layers} {imported}")))
