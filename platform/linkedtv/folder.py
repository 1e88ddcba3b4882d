"""The data folder: its layout, its format version and its lock."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from linkedtv.errors import InputError

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT = 1


def write_privately(path: Path, content: bytes) -> None:
    """Replace a file in one step with one that only its owner can read."""
    partial = path.with_name(f"{path.name}.partial")
    with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def store(self) -> Path:
        return self.path / "store"

    @property
    def accounts(self) -> Path:
        return self.path / "accounts.sqlite"

    @property
    def knowledge(self) -> Path:
        return self.path / "knowledge"

    @property
    def bundled(self) -> Path:
        return self.path / "bundled"

    @property
    def cache(self) -> Path:
        """Files that can be rebuilt from the store."""
        return self.path / "cache"

    @property
    def settings(self) -> Path:
        return self.path / "linkedtv.toml"

    @property
    def format_file(self) -> Path:
        return self.path / "format.json"

    @property
    def server_file(self) -> Path:
        """The address and local token of the running server."""
        return self.path / "server.json"

    @property
    def pause_file(self) -> Path:
        """There while a command asks the server to let go of the folder."""
        return self.path / "pause-wanted.lock"

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.cache.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot use {self.path} as the data folder: {error.strerror}") from error

    def lock(self) -> BaseFileLock:
        """Whoever holds this owns the store."""
        from filelock import FileLock

        self.create()
        return FileLock(self.path / "lock", thread_local=False)

    def check_format(self, base: str | None) -> str:
        """Stamp a new folder or check an old one. Returns the base of its IRIs."""
        if not self.format_file.exists():
            stamp = {"format": FORMAT, "base": base or "http://localhost:8000/id/"}
            write_privately(self.format_file, json.dumps(stamp).encode())
        stamp = json.loads(self.format_file.read_bytes())
        if stamp["format"] != FORMAT:
            raise InputError(
                f"{self.path} has format {stamp['format']}, and this release reads format {FORMAT}; "
                "upgrade linkedtv"
            )
        if base and base != stamp["base"]:
            raise InputError(
                f"{self.path} names its resources under {stamp['base']}, but the setting `base` is {base}; "
                "the base is fixed when a data folder is created"
            )
        return str(stamp["base"])
