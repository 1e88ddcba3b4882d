"""The descriptor and thumbnail of each image of the catalogue, so that an image is fetched only once."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np

from linkedtv.batches import batches
from linkedtv.content.fetching import FetchSettings, fetch
from linkedtv.crossmodal.descriptor import describe_image, thumbnail_of
from linkedtv.crossmodal.projection import Matrix
from linkedtv.errors import InputError, TooLargeError, UnavailableError

MAX_FILE_BYTES = 64 << 20

_THREADS = 6
_STALE = "stale"
_TABLE = """CREATE TABLE IF NOT EXISTS images (
    address TEXT PRIMARY KEY, stamp TEXT, fault TEXT, descriptor BLOB, thumbnail BLOB)"""

_Row = tuple[str, str | None, str | None, bytes | None, bytes | None]


@dataclass(frozen=True)
class ImageSource:
    """Web addresses are fetched. A path, such as /stills/1.jpg, is looked up in the folder."""

    settings: FetchSettings
    folder: Path | None = None

    def stamp(self, address: str) -> str | None:
        """Changes when the file does. None where there is no file to look at."""
        try:
            state = self._file(address).stat()
        except InputError, OSError, ValueError:
            return None
        return f"{state.st_size} {state.st_mtime_ns}"

    def read(self, address: str) -> bytes:
        if _is_web_address(address):
            return fetch(f"https:{address}" if address[0] == "/" else address, self.settings).data
        try:
            if (file := self._file(address)).stat().st_size > MAX_FILE_BYTES:
                raise TooLargeError(f"{address}: is larger than {MAX_FILE_BYTES >> 20} MB; scale it down")
            return file.read_bytes()
        except (OSError, ValueError) as error:
            raise InputError(
                f"{address}: cannot be read from the folder of images; check the path"
            ) from error

    def _file(self, address: str) -> Path:
        if not self.folder or _is_web_address(address):
            raise InputError(f"{address}: is a path; name the folder that holds it with --images")
        file = (self.folder / unquote(urlsplit(address).path).lstrip("/")).resolve()
        if not (file.is_relative_to(self.folder.resolve()) and file.is_file()):
            raise InputError(f"{address}: is not a file within the folder of images; check the path")
        return file


def _is_web_address(address: str) -> bool:
    return address.lower().startswith(("http:", "https:", "//"))


def _read(source: ImageSource, address: str) -> _Row:
    stamp = source.stamp(address)
    try:
        image = thumbnail_of(address, source.read(address))
    except InputError as error:
        return address, None, str(error), None, None
    image.save(thumbnail := BytesIO(), "JPEG", quality=70)
    return address, stamp, None, describe_image(image).astype(np.float16).tobytes(), thumbnail.getvalue()


class ImageCache:
    def __init__(self, cache: Path) -> None:
        self._path = cache / "crossmodal-images-1.sqlite"

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
                database.execute(_TABLE)
                yield database
        except sqlite3.DatabaseError as error:
            raise UnavailableError(
                f"{self._path}: {error}; if it is damaged, delete it and fit again"
            ) from error

    def update(self, addresses: Sequence[str], source: ImageSource, seconds: float, *, again: bool) -> int:
        """Read new images, then those that changed or failed before, and forget all others.

        Stops after `seconds`, and returns how many are left.
        """

        def is_due(address: str, stamp: str | None, fault: str | None) -> bool:
            return bool(fault) or stamp == _STALE or source.stamp(address) not in (None, stamp)

        deadline = time.monotonic() + seconds
        with self._opened() as database:
            if again:
                database.execute("UPDATE images SET stamp = ?", (_STALE,))
            stored = {row[0]: row[1:] for row in database.execute("SELECT address, stamp, fault FROM images")}
            gone = [(address,) for address in stored.keys() - set(addresses)]
            database.executemany("DELETE FROM images WHERE address = ?", gone)
        due = [address for address in addresses if address not in stored]
        due += [address for address in addresses if address in stored and is_due(address, *stored[address])]
        left = len(due)
        with ThreadPoolExecutor(_THREADS) as pool:
            for batch in batches(due, 10 * _THREADS):
                rows = list(pool.map(lambda address: _read(source, address), batch))
                with self._opened() as database:
                    database.executemany("REPLACE INTO images VALUES (?, ?, ?, ?, ?)", rows)
                left -= len(rows)
                if time.monotonic() > deadline:
                    break
        return left

    def descriptors(self) -> dict[str, Matrix]:
        with self._opened() as database:
            rows = database.execute("SELECT address, descriptor FROM images WHERE fault IS NULL")
            return {address: np.frombuffer(content, np.float16) for address, content in rows}

    def faults(self) -> list[str]:
        with self._opened() as database:
            return [row[0] for row in database.execute("SELECT fault FROM images WHERE fault IS NOT NULL")]

    def look_up(self, address: str) -> tuple[Matrix, bytes] | None:
        """The descriptor, and the thumbnail as JPEG."""
        with self._opened() as database:
            row = database.execute(
                "SELECT descriptor, thumbnail FROM images WHERE address = ? AND fault IS NULL", (address,)
            ).fetchone()
        return row and (np.frombuffer(row[0], np.float16).astype(np.float32), row[1])
