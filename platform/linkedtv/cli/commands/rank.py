"""linkedtv rank"""

from typing import Any

import click

from linkedtv.cli.api import viewer_path
from linkedtv.cli.listing import NAMED_REASONS, print_items, scoring_options
from linkedtv.cli.output import format_option
from linkedtv.cli.session import Session


@click.command("rank")
@click.argument("viewer")
@click.argument("items", nargs=-1)
@click.option("--programme", metavar="ID", help="Score this programme's chapters.")
@scoring_options
@format_option("table", "json", "csv")
@click.pass_obj
def command(session: Session, /, viewer: str, items: tuple[str, ...], output: str, **options: Any) -> None:
    """Score given items in the given order, and mark those to recommend."""
    if bool(items) == bool(options["programme"]):
        raise click.UsageError("name one or more items, or give --programme")
    body = options | {"items": items or None, "reasons": NAMED_REASONS[output]}
    print_items(session.api_with_data.post(viewer_path(viewer, "/ranking"), body), output, ["recommended"])
