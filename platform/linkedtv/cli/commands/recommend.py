"""linkedtv recommend"""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from linkedtv.cli.listing import (
    NAMED_REASONS,
    SHARE,
    filter_options,
    item_cells,
    read_ids,
    scoring_options,
    top_option,
)
from linkedtv.cli.output import format_option, print_csv, print_json, print_table
from linkedtv.cli.progress import progress_shown
from linkedtv.cli.reading import FILE
from linkedtv.cli.session import Session
from linkedtv.operation.progress import tracked


@click.command("recommend")
@click.argument("viewers", nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="For every viewer.")
@top_option
@click.option("--among", type=FILE, help="Rank only the ids in this file, one on each line.")
@filter_options
@scoring_options
@click.option(
    "--diversity", type=SHARE, default=0.0, help="How far an item falls for being like one above it."
)
@click.option("--exploration", type=SHARE, default=0.0, help="The share of places for unfamiliar items.")
@click.option("--seed", type=click.IntRange(0), help="The same seed explores the same items.")
@format_option("table", "json", "csv")
@click.pass_obj
def command(
    session: Session,
    /,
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
    if not (viewers := viewers or session.api_with_data.get("/viewers")["viewers"]):
        click.echo(f"There are no viewers in {session.folder.path}.", err=True)
    places = read_ids(among) if among else {}
    options |= {"reasons": NAMED_REASONS[output]} | ({"among": list(places)} if among else {})
    lists = (
        entry
        for batch in batches(tracked("Ranking for viewers", viewers), 200)
        for entry in session.api_with_data.post(
            "/recommendations", options | {"viewers": batch}, list(places.values())
        )["lists"]
    )
    with progress_shown():
        # Only CSV that goes to a file or pipe can be written beside the bar.
        if output == "csv" and not sys.stdout.isatty():
            return _print_lists(lists, output)
        complete = list(lists)
    return _print_lists(complete, output)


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
        print_table(
            ("viewer", "score", "item", "title", "reasons"),
            ((viewer, *item_cells(item)) for viewer, item in ranked),
        )
