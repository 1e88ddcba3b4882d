"""linkedtv start"""

import click

from linkedtv.cli.api import viewer_path
from linkedtv.cli.listing import lang_option
from linkedtv.cli.output import print_table
from linkedtv.cli.session import Session


@click.command("start")
@click.argument("viewer")
@click.argument("topics", nargs=-1, required=True)
@lang_option
@click.pass_obj
def command(session: Session, viewer: str, topics: tuple[str, ...], lang: str) -> None:
    """Start a viewer's profile from a few topics; see `topics`."""
    profile = session.api.post(viewer_path(viewer, "/start"), {"topics": topics}, lang=lang)
    session.api.settle()
    stated = [entry for entry in profile["preferences"] if entry["source"] != "learned"]
    print_table(
        ("weight", "concept", "source"),
        ((f"{entry['weight']:+.2f}", entry["label"], entry["source"]) for entry in stated),
    )
