"""Copy a data folder as it was at one moment, while it is in use."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from linkedtv.engine import Engine
from linkedtv.errors import ConflictError, UnavailableError
from linkedtv.folder import DataFolder, write_privately
from linkedtv.knowledge.manifest import FILE_NAME as LAYERS
from linkedtv.upkeep.own_store import own_database, own_store
from linkedtv.upkeep.swapping import finish_swap, remove, sync_path, sync_tree

MANIFEST = "backup.json"
"""Written last, with the digest of every file. A folder without it is no backup."""

_SCRATCH = "backup-"
_PASSING = ("lock", "*.lock", "*.partial", "unfinished", "lost+found")


@dataclass(frozen=True)
class BackupSize:
    files: int
    bytes: int


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def back_up(engine: Engine, path: Path) -> BackupSize:
    target = DataFolder(path)
    try:
        _claim(path, engine.folder)
        try:
            _copy_store_and_accounts(engine, target)
            _copy_the_rest(engine.folder, target)
            return _seal(path)
        except BaseException:
            for part in list(path.iterdir()):
                remove(part)
            raise
    except OSError as error:
        raise UnavailableError(f"no backup was made in {path}: {error}") from error


def drop_leftovers(folder: DataFolder) -> None:
    """A backup or restore that was killed leaves copies that no erasure would reach."""
    finish_swap(folder)
    for scratch in folder.cache.glob(f"{_SCRATCH}*"):
        remove(scratch)


def _claim(path: Path, source: DataFolder) -> None:
    if path.resolve().is_relative_to(source.path.resolve()):
        raise ConflictError(f"{path} lies within the data folder; keep backups outside it")
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if any(path.iterdir()):
        raise ConflictError(f"{path} is not empty; give each backup a new folder")
    path.chmod(0o700)
    # Of two backups into one folder, only one gets past this.
    DataFolder(path).accounts.touch(mode=0o600, exist_ok=False)


def _copy_store_and_accounts(engine: Engine, target: DataFolder) -> None:
    """Writers wait only for the accounts' copy and for hard links; the store's files are copied afterwards."""
    store = own_store(engine)
    with TemporaryDirectory(dir=engine.folder.cache, prefix=_SCRATCH) as scratch:
        with engine.training, store.writing, own_database(engine).copied_to(target.accounts):
            store.checkpoint(Path(scratch, "store"))
        shutil.copytree(Path(scratch, "store"), target.store)


def _copy_the_rest(source: DataFolder, target: DataFolder) -> None:
    """The list of knowledge layers goes first, so that each layer that it names is there to be copied."""
    apart = {source.store, source.cache, source.server_file, source.path / MANIFEST}
    apart |= {source.accounts, *source.path.glob(f"{source.accounts.name}-*"), source.knowledge / LAYERS}
    _copy(source.knowledge / LAYERS, target.knowledge / LAYERS)
    for path in _files(source.path, apart):
        _copy(path, target.path / path.relative_to(source.path))


def _files(folder: Path, apart: set[Path]) -> Iterator[Path]:
    for path in folder.glob("*"):
        if path not in apart and not any(map(path.match, _PASSING)):
            if path.is_dir():
                yield from _files(path, apart)
            elif path.is_file():
                yield path


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    # An upload or a layer may be deleted while the backup runs.
    with suppress(FileNotFoundError):
        shutil.copy2(source, target)


def _seal(root: Path) -> BackupSize:
    files = sorted(path for path in root.rglob("*") if path.is_file())
    digests = {path.relative_to(root).as_posix(): digest_of(path) for path in files}
    sync_tree(root)
    manifest = {"made": datetime.now(UTC).isoformat(timespec="seconds"), "sha256": digests}
    write_privately(root / MANIFEST, json.dumps(manifest, indent=1).encode())
    sync_path(root)
    return BackupSize(len(files), sum(path.stat().st_size for path in files))
