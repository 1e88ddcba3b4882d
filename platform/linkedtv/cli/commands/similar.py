"""linkedtv similar"""

from typing import Any
from urllib.parse import quote

import click

from linkedtv.cli.listing import NAMED_REASONS, filter_options, print_items, scoring_options, top_option
from linkedtv.cli.output import format_option
from linkedtv.cli.session import Session


@click.command("similar")
@click.argument("item")
@top_option
@filter_options
@click.option("--viewer", metavar="ID", help="Personalize for this viewer.")
@scoring_options
@format_option("table", "json", "csv")
@click.pass_obj
def command(session: Session, /, item: str, output: str, **options: Any) -> None:
    """List more like one item, with the shared concepts."""
    answer = session.api_with_data.get(
        f"/similar/{quote(item, safe='')}", reasons=NAMED_REASONS[output], **options
    )
    print_items(answer, output)
