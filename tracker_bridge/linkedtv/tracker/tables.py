"""Prints rows as an aligned table, CSV or JSON."""

import csv
import json
import sys
from collections.abc import Sequence

FORMATS = ("table", "csv", "json")


def _inert(cell: object) -> object:
    """A spreadsheet would run a file name that starts like a formula; `./` keeps it the same file."""
    return f"./{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell


def print_rows(header: Sequence[str], rows: Sequence[Sequence[object]], style: str) -> None:
    if style == "json":
        print(json.dumps([dict(zip(header, row, strict=True)) for row in rows], indent=2))
    elif style == "csv":
        csv.writer(sys.stdout, lineterminator="\n").writerows([header, *(map(_inert, row) for row in rows)])
    else:
        lines = [["" if cell is None else str(cell) for cell in row] for row in (header, *rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        for line in lines:
            print("  ".join(map(str.ljust, line, widths, strict=True)).rstrip())
