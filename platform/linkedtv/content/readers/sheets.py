"""The rows of CSV text and of xlsx workbooks, numbered as their authors see them."""

import csv
import warnings
from collections.abc import Iterator
from datetime import time, timedelta
from functools import partial
from typing import Any, BinaryIO, TextIO
from zipfile import ZipFile

from linkedtv.content.readers.source import MEGABYTE
from linkedtv.errors import InputError, LinkedTVError, TooLargeError

Rows = Iterator[tuple[int, list[Any]]]

MAX_LINE = 8 * MEGABYTE
MAX_UNPACKED = 512 * MEGABYTE
MAX_PACKING_RATIO = 100
MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_COLUMNS = 256
_END = "\x1a\n"  # reads as an empty row, unless an open quote takes it in

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


def _lines(name: str, stream: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(partial(stream.readline, MAX_LINE), ""), 1):
        if len(line) == MAX_LINE:
            raise TooLargeError(f"{name}, line {number}: is longer than {MAX_LINE // MEGABYTE} MB")
        yield line
    yield _END


def csv_rows(name: str, stream: TextIO, separator: str) -> Rows:
    reader = csv.reader(_lines(name, stream), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            # An unclosed quote swallows the following rows into one cell.
            if reader.line_num > number and any(_holds_rows(cell, separator, len(cells)) for cell in cells):
                raise csv.Error("a quotation mark is not closed")
            yield number, [cell.strip(" \t\r\n\xa0\ufeff\u200b\x1a") for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {number}: {error}; check the quotation marks in this row") from error


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Whether the cell's further lines look like rows: separators with no space after them, as prose has."""
    if cell.endswith(_END):
        return True
    lines = [line for line in cell.split("\n")[1:20] if line.strip()]
    tight = [line.count(separator) - line.count(separator + " ") for line in lines]
    return bool(tight) and min(tight) >= max(1, width - 1)


def _refuse_bomb(name: str, file: BinaryIO) -> None:
    archive = ZipFile(file)
    parts = archive.infolist()
    unpacked, packed = sum(part.file_size for part in parts), sum(part.compress_size for part in parts)
    if unpacked > min(MAX_UNPACKED, MEGABYTE + MAX_PACKING_RATIO * packed):
        raise TooLargeError(f"{name}: would unpack to {unpacked // MEGABYTE:,} MB; save the table as CSV")
    for part in parts:
        with archive.open(part) as content:
            if b"<!DOCTYPE" in content.read(4096).replace(b"\0", b""):
                raise InputError(f"{name}: declares XML entities, which no spreadsheet does; save it again")


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, time | timedelta):
        seconds = (
            value.total_seconds() if isinstance(value, timedelta) else value.hour * 3600 + value.minute * 60
        )
        # Excel takes a typed 1:30 or 25:30 for hours and minutes. Hand on what was typed.
        if "s" not in cell.number_format.lower() or (seconds >= 86400 and seconds % 60 == 0):
            return f"{int(seconds // 3600):02}:{int(seconds % 3600 // 60):02}"
    return "" if value is None else value


def _unreadable(name: str, error: Exception) -> InputError:
    return InputError(f"{name}: is not a readable xlsx workbook ({str(error)[:100]}); save it as xlsx or CSV")


def _sheet_rows(name: str, sheet: Any) -> Rows:
    sheet.reset_dimensions()  # the stated size is often wrong
    try:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            if number > MAX_SHEET_ROWS:
                raise ValueError(f"it has more than {MAX_SHEET_ROWS:,} rows")
            yield number, [_value(cell) for cell in cells[:MAX_SHEET_COLUMNS]]
    except Exception as error:  # openpyxl has no error class of its own for damaged files
        raise _unreadable(name, error) from error


def workbook_sheets(name: str, file: BinaryIO) -> list[tuple[str, Rows]]:
    from openpyxl import load_workbook

    try:
        _refuse_bomb(name, file)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            workbook = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    except LinkedTVError:
        raise
    except Exception as error:
        raise _unreadable(name, error) from error
    return [(sheet.title, _sheet_rows(name, sheet)) for sheet in workbook.worksheets]
