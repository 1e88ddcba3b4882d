"""linkedtv recommend"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from linkedtv.cli.output import format_option, print_csv, print_json, print_table
from linkedtv.cli.reading import FILE
from linkedtv.cli.session import Session

_NAMED_REASONS = {"table": 3, "json": 5, "csv": 0}


@click.command("recommend")
@click.argument("viewers", nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="For every viewer.")
@click.option("--top", default=10, show_default=True, type=click.IntRange(1))
@click.option("--among", type=FILE, help="Rank only the ids in this file, one on each line.")
@click.option("--lang", default="en", show_default=True, help="The language of reasons: en or de.")
@format_option("table", "json", "csv")
@click.pass_obj
def command(
    session: Session,
    viewers: tuple[str, ...],
    everyone: bool,
    among: Path | None,
    output: str,
    **options: Any,
) -> None:
    """Rank the items that viewers have not seen, with reasons."""
    from linkedtv.batches import batches

    if bool(viewers) == everyone:
        raise click.UsageError("name one or more viewers, or give --all")
    places = _read_ids(among) if among else {}
    options |= {"reasons": _NAMED_REASONS[output]} | ({"among": list(places)} if among else {})
    lists = (
        entry
        for batch in batches(viewers or session.api.get("/viewers")["viewers"], 200)
        for entry in session.api.post(
            "/recommendations", options | {"viewers": batch}, list(places.values())
        )["lists"]
    )
    _print_lists(lists, output)


def _read_ids(path: Path) -> dict[str, str]:
    """Each id, with the place where it stands."""
    from linkedtv.content.readers import Source

    lines = enumerate(Source.from_path(path).text.splitlines(), 1)
    return {line.strip(): f"{path}, line {number}" for number, line in lines if line.strip()}


def _print_lists(lists: Iterable[dict[str, Any]], output: str) -> None:
    ranked = ((entry["viewer"], item) for entry in lists for item in entry["items"])
    if output == "json":
        print_json(list(lists))
    elif output == "csv":
        print_csv(
            ("viewer", "item", "score"),
            ((viewer, item["id"], round(item["score"], 6)) for viewer, item in ranked),
        )
    else:
        rows = (
            (viewer, f"{item['score']:+.2f}", item["id"], (item["title"] or "")[:60], _because(item))
            for viewer, item in ranked
        )
        print_table(("viewer", "score", "item", "title", "reasons"), rows)


def _because(item: dict[str, Any]) -> str:
    return ", ".join(
        f"{'like ' * (reason['kind'] == 'similar')}{reason['label']} {reason['contribution']:+.2f}"
        for reason in item["reasons"]
        if reason["kind"] != "other" and abs(reason["contribution"]) >= 0.005
    )
