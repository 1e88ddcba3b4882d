"""linkedtv topics"""

import click

from linkedtv.cli.listing import lang_option
from linkedtv.cli.output import format_option, print_json, print_table
from linkedtv.cli.session import Session


@click.command("topics")
@click.option("--top", default=30, show_default=True, type=click.IntRange(1))
@lang_option
@format_option("table", "json")
@click.pass_obj
def command(session: Session, top: int, lang: str, output: str) -> None:
    """List topics to start a profile from, by their current content."""
    answer = session.api.get("/topics", top=top, lang=lang)
    if output == "json":
        print_json(answer)
    else:
        columns = ("items", "label", "concept")
        print_table(columns, ([topic[column] for column in columns] for topic in answer["topics"]))
