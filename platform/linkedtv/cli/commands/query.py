"""linkedtv query"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import click

from linkedtv.cli.output import format_option, print_csv, print_table
from linkedtv.cli.session import Session
from linkedtv.endpoint.syntax import shortened
from linkedtv.errors import InputError

_HEADERS = {
    "Content-Type": "application/sparql-query",
    "Accept": "application/sparql-results+json, text/turtle",
}
# All else is the name of a file, so that a missing one is reported as such.
_QUERY = re.compile(r"[{<\n]|^\s*(SELECT|ASK|CONSTRUCT|DESCRIBE|PREFIX)\s+\S*[?*:(]", re.IGNORECASE)


@click.command("query")
@click.argument("query_or_file")
@format_option("table", "json", "csv")
@click.pass_obj
def command(session: Session, query_or_file: str, output: str) -> None:
    """Run a SPARQL query over all graphs.

    Give the query itself, its file, or - for standard input. Prefixes such as ltv:, dbr: and rdfs: are
    declared already. JSON is in the SPARQL results format. CONSTRUCT and DESCRIBE print Turtle.
    """
    place, text = _read(query_or_file)
    session.api.settle()
    try:
        answer = session.api.request("POST", "/sparql", text.encode(errors="replace"), _HEADERS).decode()
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
    if output == "json" or not answer.startswith("{"):
        click.echo(answer.removesuffix("\n"))
    else:
        _print_results(json.loads(answer), output)


def _read(query_or_file: str) -> tuple[str, str]:
    from linkedtv.content.readers.source import Source

    if query_or_file == "-":
        source = Source("standard input", sys.stdin.buffer.read())
    elif not _QUERY.search(query_or_file):
        source = Source.from_path(Path(query_or_file))
    else:
        return "the query", query_or_file
    source.refuse_binary()
    return source.name, source.text


def _print_results(results: dict[str, Any], output: str) -> None:
    if "boolean" in results:
        click.echo(json.dumps(results["boolean"]))
        return
    names = results["head"]["vars"]
    rows = [
        [_cell(row.get(name), output == "table") for name in names] for row in results["results"]["bindings"]
    ]
    (print_table if output == "table" else print_csv)(names, rows)


def _cell(term: dict[str, Any] | None, short: bool) -> str | None:
    if term is None:
        return None
    value = str(term["value"])
    if short and term["type"] == "uri":
        return shortened(value)
    return f"_:{value}" if term["type"] == "bnode" else value
