"""What a command works on: a data folder, and the API of whichever process owns its store."""

import json
import time
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from linkedtv.cli.api import Api, LocalApi, RemoteApi
from linkedtv.cli.progress import progress_shown
from linkedtv.errors import ConflictError, NotFoundError
from linkedtv.folder import DataFolder
from linkedtv.operation.progress import job

if TYPE_CHECKING:
    from linkedtv.engine import Engine


class Session(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self.path = Path("linkedtv-data")

    @property
    def folder(self) -> DataFolder:
        return DataFolder(self.path.expanduser().absolute())

    @cached_property
    def api(self) -> Api:
        """The running server's if there is one, otherwise the same application within this process."""
        if server := self._claim_folder():
            return server
        from linkedtv.web.app import create_app

        engine = self._open_engine()
        return LocalApi(create_app(engine, with_pages=False), engine.tokens.local)

    @property
    def api_with_data(self) -> Api:
        """For the commands that would find nothing in a new folder, which is then more likely a mistake."""
        if not self.folder.path.exists():
            raise NotFoundError(
                f"there is no data folder at {self.folder.path}; name yours with --data, or import content first"
            )
        return self.api

    def own_engine(self) -> Engine:
        """For the commands that cannot share the store."""
        self.own_folder()
        return self._open_engine()

    def own_folder(self) -> None:
        """Hold the folder until the session closes."""
        if server := self._claim_folder():
            raise ConflictError(f"a server at {server.url} already uses {self.folder.path}; stop it first")

    def _claim_folder(self) -> RemoteApi | None:
        """Take the folder's lock, or return the server that holds it. Another command is waited for."""
        from filelock import Timeout

        lock, started, told = self.folder.lock(), time.monotonic(), False
        while True:
            with suppress(Timeout):
                self.enter_context(lock.acquire(timeout=0))
                self.folder.server_file.unlink(missing_ok=True)
                return None
            with suppress(FileNotFoundError):
                if (server := RemoteApi(**json.loads(self.folder.server_file.read_bytes()))).is_up():
                    return server
            if not told and (told := time.monotonic() - started > 2):
                click.echo(f"Waiting for another linkedtv process that uses {self.folder.path}", err=True)
            time.sleep(0.1)

    def _open_engine(self) -> Engine:
        from linkedtv.engine import Engine
        from linkedtv.operation.settings_check import require_sound_settings

        # Before the engine opens, which fixes the base of a new folder for good.
        require_sound_settings(self.folder)
        with progress_shown(), job("Opening the data folder"):
            engine = Engine(self.folder)
        self.callback(_close, engine)
        return engine


def _close(engine: Engine) -> None:
    with progress_shown(), job("Storing what has changed"):
        engine.close()
