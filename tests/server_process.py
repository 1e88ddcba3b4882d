"""Reach into a running server's processes, on Linux."""

import os
import signal
from pathlib import Path

from filelock import FileLock


def worker_of(server):
    """The process that holds the store."""
    pid = server.process.pid
    children = [
        child
        for task in Path(f"/proc/{pid}/task").iterdir()
        for child in (task / "children").read_text().split()
    ]
    lock = str(server.folder / "lock")
    return next(
        int(child)
        for child in children
        if any(str(link.resolve()) == lock for link in Path(f"/proc/{child}/fd").iterdir())
    )


def kill(server):
    os.kill(worker_of(server), signal.SIGKILL)
    server.process.kill()
    server.process.wait()
    server.http.close()
    with FileLock(server.folder / "lock"):
        pass
