"""Results go to standard output; progress and messages go to standard error."""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_FORMULA = re.compile(r"[=@\t\r]|[+-](?![\w.-]*$)")


def format_option[Command: Callable[..., Any]](*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice(formats, case_sensitive=False)
    return click.option("--format", "output", type=choice, default=formats[0], show_default=True)


def tell(message: str) -> None:
    click.echo(message, err=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str | None, width: int = 60) -> str:
    """Cut between words, unless the first one is too long by itself."""
    if len(text := text or "") <= width:
        return text
    return (text[:width].rpartition(" ")[0] or text[: width - 1]) + "…"


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Control characters in users' text would steer the terminal, so they become spaces."""
    from tabulate import tabulate

    cells = [["" if cell is None else _CONTROL.sub(" ", str(cell)) for cell in row] for row in rows]
    click.echo(tabulate(cells, headers, disable_numparse=True))


def print_csv(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(headers)
    writer.writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
