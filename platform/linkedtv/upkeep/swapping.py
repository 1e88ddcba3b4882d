"""Replace several parts of a data folder so that a crash leaves the old ones or the new, never a mixture."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from linkedtv.errors import UnavailableError
from linkedtv.folder import DataFolder, write_privately

# It stands where the format's number does, so every other command refuses the folder and quotes it.
_SWAPPING = json.dumps({"format": "'half replaced' (run `linkedtv rebuild` to finish that)"}).encode()


@contextmanager
def replacing_parts(folder: DataFolder) -> Iterator[DataFolder]:
    """Whatever the block puts into the folder that it gets, with a format file, replaces its namesakes."""
    finish_swap(folder)
    incoming = _incoming(folder)
    try:
        incoming.path.mkdir(mode=0o700)
        yield incoming
        sync_tree(incoming.path)
        write_privately(folder.format_file, _SWAPPING)
        sync_path(folder.path)
    except OSError as error:
        raise UnavailableError(f"{folder.path} is as it was: {error}; check the space on the disk") from error
    finally:
        finish_swap(folder)


def finish_swap(folder: DataFolder) -> None:
    """Complete a swap that has begun, and drop what was prepared for one that has not."""
    incoming = _incoming(folder)
    if folder.format_file.exists() and folder.format_file.read_bytes() == _SWAPPING:
        for part in sorted(incoming.path.iterdir()):
            if part != incoming.format_file:
                remove(folder.path / part.name)
                part.replace(folder.path / part.name)
        sync_path(folder.path)
        incoming.format_file.replace(folder.format_file)
        sync_path(folder.path)
    remove(incoming.path)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def sync_tree(root: Path) -> None:
    for path in (*root.rglob("*"), root):
        sync_path(path)


def sync_path(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _incoming(folder: DataFolder) -> DataFolder:
    return DataFolder(folder.path / "incoming.partial")
