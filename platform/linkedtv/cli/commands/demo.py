"""linkedtv demo"""

import shlex
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from linkedtv.cli.output import tell
from linkedtv.cli.session import Session
from linkedtv.errors import UnavailableError

if TYPE_CHECKING:
    from linkedtv.engine import Engine


@click.command("demo")
@click.option("--port", type=click.IntRange(0, 65535), help="Otherwise 8000, or a free one if that is taken.")
@click.pass_obj
def command(session: Session, port: int | None) -> None:
    """Serve sample content and viewers, from a temporary folder."""
    from linkedtv.web.server import free_address, serve

    try:
        address = free_address("127.0.0.1", 8000 if port is None else port)
    except UnavailableError:
        if port:
            raise
        address = free_address("127.0.0.1", 0)
    session.path = Path(session.enter_context(TemporaryDirectory(prefix="linkedtv-demo-")))
    tell("Loading the sample bulletins and viewers...")
    serve(session.folder, *address, _fill_and_announce, demo=True)


def _fill_and_announce(engine: Engine, url: str) -> Callable[[], None]:
    from linkedtv.cli.sample_crowd import add_crowd
    from linkedtv.cli.sample_data import load_samples

    load_samples(engine)
    add_crowd(engine)
    tell(
        "Ctrl+C stops the demo and removes its data. For commands and the guides, run this in another shell:"
    )
    tell(f"    export LINKEDTV_DATA={shlex.quote(str(engine.folder.path))} URL={url}")
    return lambda: click.echo(f"Open {url}/")
