"""linkedtv serve"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from linkedtv.cli.output import tell
from linkedtv.cli.session import Session

if TYPE_CHECKING:
    from linkedtv.engine import Engine


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 picks a free one."
)
@click.pass_obj
def command(session: Session, host: str, port: int) -> None:
    """Serve the API, the SPARQL endpoint and the pages."""
    from linkedtv.web.server import free_address, serve

    # Only a check: the worker takes the folder for itself.
    with session:
        session.own_folder()
    serve(session.folder, *free_address(host, port), _announcement)


def _announcement(engine: Engine, url: str) -> Callable[[], None]:
    return lambda: tell(f"Serving {engine.folder.path} at {url}")
