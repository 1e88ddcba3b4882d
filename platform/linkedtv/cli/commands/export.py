"""linkedtv export"""

from urllib.parse import quote

import click

from linkedtv.cli.output import format_option
from linkedtv.cli.session import Session


@click.command("export")
@click.argument("item")
@format_option("annotations", "nif", "vtt")
@click.pass_obj
def command(session: Session, item: str, output: str) -> None:
    """Print an item's annotations as Web Annotation JSON-LD or NIF, or its chapters as WebVTT."""
    click.echo(
        session.api_with_data.text(f"/exports/{quote(item, safe='')}", format=output).encode(), nl=False
    )
