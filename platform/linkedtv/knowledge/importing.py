"""Importing dumps: each import writes one new layer, and takes effect when the manifest names it."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from linkedtv.errors import ConflictError, InputError, UnavailableError
from linkedtv.knowledge.dumps import (
    DumpReport,
    find_dumps,
    holds_anchors,
    read_anchors,
    read_blocks,
    read_triples,
)
from linkedtv.knowledge.iris import title_of
from linkedtv.knowledge.manifest import read_manifest, write_manifest
from linkedtv.knowledge.names import key_of
from linkedtv.knowledge.statements import Statements

# Called with the bytes of the dumps that are read so far, and their total.
Progress = Callable[[int, int], object]

_SETUP = """
PRAGMA page_size = 8192; PRAGMA cache_size = -100000; PRAGMA threads = 2;
PRAGMA main.journal_mode = OFF; PRAGMA raw.journal_mode = OFF;
PRAGMA main.synchronous = OFF; PRAGMA raw.synchronous = OFF;
CREATE TABLE raw.facts (entity, kind, value);
CREATE TABLE raw.names (key, entity, source, lang, spelling, weight NUMERIC);
"""


@dataclass(frozen=True)
class ImportReport:
    dumps: list[DumpReport]

    @property
    def statements(self) -> int:
        return sum(dump.statements for dump in self.dumps)

    @property
    def invalid(self) -> int:
        return sum(dump.invalid for dump in self.dumps)


def import_dumps(folder: Path, paths: Iterable[Path], progress: Progress | None = None) -> ImportReport:
    """Add dump files, or folders of them, to the index in `folder`. Files that it holds are skipped."""
    report = ImportReport([DumpReport(path) for path in find_dumps(paths)])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "import.lock", timeout=0):
            _add_layer(folder, report.dumps, progress or (lambda _done, _total: None))
    except Timeout as error:
        raise ConflictError(f"{folder}: another import is running; wait until it ends") from error
    except (OSError, sqlite3.OperationalError) as error:
        raise UnavailableError(
            f"{folder}: nothing was imported ({error}); check permissions, and free space here and in TMPDIR"
        ) from error
    return report


def _add_layer(folder: Path, dumps: list[DumpReport], progress: Progress) -> None:
    layers = read_manifest(folder)
    known = {digest for held in layers.values() for digest in held}
    added: dict[str, str] = {}
    for dump in dumps:
        with dump.path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        dump.known = digest in known or digest in added
        if not dump.known:
            added[digest] = dump.path.name
    if not added:
        return
    name = f"layer-{hashlib.sha256(''.join(added).encode()).hexdigest()[:16]}.sqlite"
    scratch = folder / "unfinished"
    shutil.rmtree(scratch, ignore_errors=True)  # left by an import that was killed
    scratch.mkdir()
    try:
        _write_layer(scratch / name, [dump for dump in dumps if not dump.known], progress)
        (scratch / name).replace(folder / name)
        write_manifest(folder, layers | {name: added})
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _write_layer(path: Path, dumps: list[DumpReport], progress: Progress) -> None:
    done, total = 0, sum(dump.path.stat().st_size for dump in dumps)

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress(done, total)

    with closing(sqlite3.connect(path)) as database:
        database.execute("ATTACH ? AS raw", [str(path.with_name("raw.sqlite"))])
        database.executescript(_SETUP)
        for dump in dumps:
            _load(database, dump, advance)
        database.create_function("key_of_title", 1, lambda entity: key_of(title_of(entity)))
        database.executescript(Path(__file__).with_name("packing.sql").read_text(encoding="utf-8"))
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _load(database: sqlite3.Connection, dump: DumpReport, advance: Callable[[int], None]) -> None:
    rows = Statements(dump.path)
    for first_line, block in read_blocks(dump.path, advance):
        if holds_anchors(dump.path):
            read_anchors(first_line, block, dump, rows.add_anchor)
        else:
            read_triples(first_line, block, dump, rows.add_triple)
        database.executemany("INSERT INTO raw.facts VALUES (?, ?, ?)", rows.facts)
        database.executemany("INSERT INTO raw.names VALUES (?, ?, ?, ?, ?, ?)", rows.names)
        rows.facts.clear()
        rows.names.clear()
        if dump.invalid > max(dump.statements, 10_000):
            break
    if dump.invalid > dump.statements:
        raise InputError(
            f"{dump.path}, {dump.examples[0]}. Most lines are invalid, so nothing was imported; "
            "a dump is UTF-8 N-Triples, one statement a line with whole IRIs, or anchor counts parted by tabs"
        )
    if not dump.statements:
        raise InputError(f"{dump.path}: holds no statements; download or copy it again, or leave it out")
