"""Reading DBpedia dump files, as streams of triples or anchor counts."""

import bz2
import codecs
import gzip
import math
import re
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from pyoxigraph import Quad, RdfFormat, parse

from linkedtv.errors import InputError, TooLargeError

MAX_LINE_BYTES = 1 << 20
_BLOCK_BYTES = 1 << 18
_EXAMPLES = 3
_DUMP_NAME = re.compile(r"[^.].*\.(ttl|nt|tsv)(\.gz|\.bz2|\.bzip2)?", re.I)
_OPENERS: dict[str, Callable[[BinaryIO], gzip.GzipFile | bz2.BZ2File]] = {
    ".gz": lambda file: gzip.GzipFile(fileobj=file),
    ".bz2": bz2.BZ2File,
    ".bzip2": bz2.BZ2File,
}


@dataclass
class DumpReport:
    path: Path
    statements: int = 0
    invalid: int = 0
    examples: list[str] = field(default_factory=list)  # the first invalid lines, each with its cause
    known: bool = False  # imported before, and so skipped

    def reject(self, line: int, cause: object) -> None:
        self.invalid += 1
        if len(self.examples) < _EXAMPLES:
            self.examples.append(f"line {line}: {str(cause)[:200]}")


def find_dumps(paths: Iterable[Path]) -> list[Path]:
    dumps = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder")
        found = sorted(path.rglob("*")) if path.is_dir() else [path]
        found = [file for file in found if file.is_file() and _DUMP_NAME.fullmatch(file.name)]
        if not found:
            raise InputError(f"{path}: no dump found; dumps are .ttl, .nt or .tsv files, plain, .gz or .bz2")
        dumps += found
    return dumps


def holds_anchors(path: Path) -> bool:
    return ".tsv" in map(str.lower, path.suffixes[-2:])


def read_blocks(path: Path, advance: Callable[[int], object]) -> Iterator[tuple[int, bytes]]:
    """Whole lines, many at a time, with the number of the first. `advance` hears of bytes read from disk."""
    # Unpacking needs no GIL, so the next block is made ready while this one is parsed.
    with closing(_unpack(path)) as blocks, ThreadPoolExecutor(1) as unpacker:
        ahead = unpacker.submit(next, blocks, None)
        while ready := ahead.result():
            ahead = unpacker.submit(next, blocks, None)
            line, block, size = ready
            yield line, block
            advance(size)


def _unpack(path: Path) -> Generator[tuple[int, bytes, int]]:
    line, position = 1, 0
    try:
        with path.open("rb") as file:
            opener = _OPENERS.get(path.suffix.lower())
            stream = opener(file) if opener else file
            while block := stream.read(_BLOCK_BYTES):
                rest = stream.readline(MAX_LINE_BYTES)
                if len(rest) == MAX_LINE_BYTES:
                    line += block.count(b"\n")
                    raise TooLargeError(
                        f"{path}, line {line}: longer than 1 MB; a dump has one statement a line"
                    )
                if line == 1 and block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                    raise InputError(f"{path}: is UTF-16; save it as UTF-8")
                block = block.removeprefix(codecs.BOM_UTF8) + rest
                yield line, block, file.tell() - position
                line += block.count(b"\n")
                position = file.tell()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: cannot be read to its end ({error}); download or copy it again") from error


def read_triples(first_line: int, block: bytes, report: DumpReport, take: Callable[[Quad], None]) -> None:
    """Hand over the triples of a block. `take` may refuse one by raising InputError."""
    try:
        triples = list(parse(block, RdfFormat.N_TRIPLES))
    except SyntaxError:
        _read_singly(first_line, block, report, take)
        return
    for index, triple in enumerate(triples):
        try:
            take(triple)
            report.statements += 1
        except InputError as error:
            lines = enumerate(block.split(b"\n"), first_line)
            report.reject([number for number, line in lines if line.strip()[:1] not in b"#"][index], error)


def _read_singly(first_line: int, block: bytes, report: DumpReport, take: Callable[[Quad], None]) -> None:
    for number, line in enumerate(block.split(b"\n"), first_line):
        try:
            for triple in list(parse(line, RdfFormat.N_TRIPLES)):
                take(triple)
                report.statements += 1
        except SyntaxError as error:
            report.reject(number, error.msg.partition(": ")[2] or error.msg)
        except InputError as error:
            report.reject(number, error)


def read_anchors(
    first_line: int, block: bytes, report: DumpReport, take: Callable[[str, str, float], None]
) -> None:
    """Hand over lines of link text, IRI, and count or probability."""
    for number, line in enumerate(block.splitlines(), first_line):
        if not line.strip() or (line.startswith(b"#") and b"\t" not in line):
            continue
        try:
            fields = [value.strip() for value in line.decode().rstrip().split("\t")]
            if len(fields) != 3 or not 0 <= float(fields[2]) < math.inf:
                raise ValueError("expected a link text, an IRI and a count, parted by tabs")
            take(fields[0], fields[1], float(fields[2]))
            report.statements += 1
        except (ValueError, InputError) as error:
            report.reject(number, error)
