"""Records from a CSV or xlsx table, wherever its header stands and whatever it calls its columns."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from io import StringIO
from itertools import islice
from typing import Any, BinaryIO

from linkedtv.content.readers.sheets import Rows, csv_rows, workbook_sheets
from linkedtv.content.readers.source import ZIP_SIGNATURE, text_stream
from linkedtv.content.readers.times import read_seconds
from linkedtv.errors import InputError

MOST_TITLE_ROWS = 50
_SEPARATORS = ",;\t|"
_FOLDED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_SPREADSHEET_ERRORS = frozenset(("#N/A", "#NV", "#REF!", "#BEZUG!", "#VALUE!", "#WERT!", "#NAME?", "#DIV/0!"))
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


@dataclass(frozen=True)
class Columns:
    """Each field's header words, best first. A table needs one field from each group in `required`.

    A column such as `context.place` is kept under that name if `prefix` matches its start.
    """

    words: Mapping[str, str]
    required: tuple[tuple[str, ...], ...]
    prefix: tuple[str, str] | None = None

    @cached_property
    def _fields(self) -> dict[str, tuple[int, str]]:
        return {
            word: (rank, name)
            for name, words in self.words.items()
            for rank, word in enumerate(words.split())
        }

    def _field(self, cell: Any) -> tuple[int, str] | None:
        header = str(cell)[:100].lower()
        if self.prefix and (match := re.fullmatch(rf"(?:{self.prefix[1]})[ ._:-]+(.+)", header)):
            return 0, f"{self.prefix[0]}.{match[1]}"
        return self._fields.get(re.sub(r"\(.*\)|\[.*\]|[\W_]", "", header.translate(_FOLDED)))

    def find(self, cells: list[Any]) -> dict[str, int]:
        """The position of each field, if this row is a header."""
        known = [
            (match, position) for position, cell in enumerate(cells[:256]) if (match := self._field(cell))
        ]
        found = {name: position for (_, name), position in sorted(known, reverse=True)}
        return found if all(found.keys() & group for group in self.required) else {}


@dataclass
class Table:
    name: str
    open_file: Callable[[], BinaryIO]
    columns: Columns
    notes: list[str] = field(default_factory=list)
    sheets_read: int = 0
    _separator: str = ""
    _decimal_marks: set[str] = field(default_factory=set)

    def records(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """The place and the filled cells of each row."""
        first_row: list[Any] = []
        with self.open_file() as file:
            for prefix, rows in self._sheets(file):
                above: list[list[Any]] = []
                for number, cells in islice(rows, MOST_TITLE_ROWS):
                    if positions := self.columns.find(cells):
                        self.sheets_read += 1
                        self._check_header(f"{prefix} {number}", cells, positions, len(above))
                        yield from self._below_header(prefix, rows, cells, positions)
                        break
                    if any(cell != "" for cell in cells):
                        above.append(cells)
                else:
                    first_row = first_row or max(above[:5], key=len, default=[])
                    if above:
                        self.notes.append(
                            f"{prefix.removesuffix(', row')}: skipped, as it has no known header"
                        )
        if not self.sheets_read:
            wanted = " and ".join(" or ".join(map(repr, group)) for group in self.columns.required)
            found = ", ".join(map(str, first_row))[:120]
            raise InputError(f"{self.name}: needs a header row with the columns {wanted} (found: {found})")

    def values(self, *names: str) -> Iterator[Any]:
        """A second pass over some columns, to settle what one cell leaves open."""
        for _, record in Table(self.name, self.open_file, self.columns).records():
            yield from (record[name] for name in names if name in record)

    def read_seconds(self, value: Any) -> Any:
        """Refuses `1.234` where the separator suggests thousands and no other cell shows a decimal mark."""
        match = _THOUSANDS_OR_DECIMAL.fullmatch(value) if isinstance(value, str) else None
        if (
            match
            and match[1] not in self._decimal_marks
            and match[1] != {",": ".", ";": ","}.get(self._separator, ".")
        ):
            others = map(str, self.values("position", "start", "end", "duration", "value"))
            decimal = re.compile(rf"-?\d+[{match[1]}]\d+")
            if not any(
                decimal.fullmatch(other) and not _THOUSANDS_OR_DECIMAL.fullmatch(other) for other in others
            ):
                raise ValueError(
                    f"{value!r} could be thousands or a decimal; write it without grouping, or as M:SS"
                )
            self._decimal_marks.add(match[1])
        return read_seconds(value)

    def _sheets(self, file: BinaryIO) -> list[tuple[str, Rows]]:
        is_workbook = file.read(4) == ZIP_SIGNATURE
        file.seek(0)
        if is_workbook:
            sheets = workbook_sheets(self.name, file)
            return [(f"{self.name}, sheet {title!r}, row", rows) for title, rows in sheets]
        stream = text_stream(self.name, file)
        head = stream.read(65_536)
        stream.seek(0)
        self._separator = max(_SEPARATORS, key=lambda separator: self._header_width(head, separator))
        return [(f"{self.name}, line", csv_rows(self.name, stream, self._separator))]

    def _header_width(self, head: str, separator: str) -> int:
        with suppress(InputError):
            for _, cells in islice(csv_rows(self.name, StringIO(head), separator), MOST_TITLE_ROWS):
                if positions := self.columns.find(cells):
                    return len(positions)
        return 0

    def _check_header(
        self, place: str, header: list[Any], positions: dict[str, int], rows_above: int
    ) -> None:
        used = {str(header[position]).lower() for position in positions.values()}
        ignored = [str(cell) for at, cell in enumerate(header) if cell != "" and at not in positions.values()]
        if twice := [cell for cell in ignored if cell.lower() in used]:
            raise InputError(f"{place}: two columns are called {twice[0]!r}; rename or remove one")
        if ignored:
            self.notes.append(f"{place}: ignored the columns {', '.join(map(repr, ignored[:20]))}")
        if rows_above:
            self.notes.append(f"{place}: taken as the header; skipped {rows_above} row(s) above it")

    def _below_header(
        self, prefix: str, rows: Rows, header: list[Any], positions: dict[str, int]
    ) -> Iterator[tuple[str, dict[str, Any]]]:
        width = max(at for at, cell in enumerate(header, 1) if cell != "")
        for number, cells in rows:
            if len(cells) < width:
                cells += [""] * (width - len(cells))
            elif self._separator and any(cells[width:]):
                raise InputError(
                    f"{prefix} {number}: has more cells than the header; "
                    f"put quotes around text and numbers that contain {self._separator!r}"
                )
            record = {name: cells[at] for name, at in positions.items() if cells[at] != ""}
            if not _SPREADSHEET_ERRORS.isdisjoint(record.values()):
                raise InputError(f"{prefix} {number}: a cell holds a spreadsheet error; mend its formula")
            if record and cells != header:
                yield f"{prefix} {number}", record
            elif any(cells) and len(self.notes) < 100:
                self.notes.append(
                    f"{prefix} {number}: skipped, as it repeats the header or fills no known column"
                )


def as_text(record: dict[str, Any], names: tuple[str, ...], place: str) -> None:
    """Undo a spreadsheet's typing of ids and words, or refuse where it has lost the original."""
    for name in names:
        value = record.get(name)
        if value is None or (type(value) is str and "E+" not in value):
            continue
        if isinstance(value, datetime) or re.fullmatch(r"\d([.,]\d+)?[eE]\+\d\d", str(value)):
            raise InputError(
                f"{place}: {name}: a spreadsheet has turned it into {value}; format the column as text"
            )
        record[name] = str(int(value) if isinstance(value, float) and value.is_integer() else value)
