"""Have a running server let go of its data folder for as long as a command needs it."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from json import loads
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from linkedtv.folder import DataFolder


def _lock(folder: DataFolder) -> FileLock:
    """The command holds it, so the pause also ends if the command is killed."""
    return FileLock(folder.path / "pause.lock")


@contextmanager
def server_paused(folder: DataFolder) -> Iterator[None]:
    """Holds the folder's lock. A server that had it serves again when this returns."""
    folder.create()
    server = None
    try:
        with _lock(folder):
            with suppress(FileNotFoundError):
                server = urlsplit(loads(folder.server_file.read_bytes())["url"])
            folder.pause_file.touch()
            try:
                with folder.lock():
                    # A server that lives has removed it.
                    if folder.server_file.exists():
                        folder.server_file.unlink()
                        server = None
                    yield
            finally:
                folder.pause_file.unlink()
    finally:
        with suppress(OSError):
            while server and not folder.server_file.exists():
                socket.create_connection((server.hostname, server.port)).close()
                time.sleep(0.1)


def is_pause_wanted(folder: DataFolder) -> bool:
    if not folder.pause_file.exists():
        return False
    try:
        with _lock(folder).acquire(timeout=0):
            folder.pause_file.unlink(missing_ok=True)
    except Timeout:
        return True
    return False
