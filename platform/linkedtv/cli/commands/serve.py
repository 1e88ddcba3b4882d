"""linkedtv serve"""

import click

from linkedtv.cli.output import tell
from linkedtv.cli.session import Session


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 picks a free one."
)
@click.pass_obj
def command(session: Session, host: str, port: int) -> None:
    """Serve the API, the SPARQL endpoint and the pages."""
    from linkedtv.web.server import free_address, serve

    engine = session.own_engine()
    serve(engine, *free_address(host, port), lambda url: tell(f"Serving {session.folder.path} at {url}"))
