"""linkedtv cluster"""

import signal
import time
from contextlib import suppress
from pathlib import Path

import click

from linkedtv.cli.output import tell
from linkedtv.cli.session import Session


@click.group("cluster")
def command() -> None:
    """Try a cluster on this machine, or move a data folder into one."""


@command.command()
@click.argument("root", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65000), help="Of the first web process."
)
@click.option("--webs", default=2, show_default=True, type=click.IntRange(1, 32), help="Web processes.")
@click.option("--workers", default=2, show_default=True, type=click.IntRange(1, 32))
@click.option("--stores", default=2, show_default=True, type=click.IntRange(1, 32), help="Fixed for a DIR.")
@click.option("--virtuoso", is_flag=True, help="Run Virtuoso in place of the Oxigraph server.")
def start(root: Path, port: int, webs: int, workers: int, stores: int, virtuoso: bool) -> None:
    """Run stores, PostgreSQL, three NATS nodes, web processes and workers on loopback, until Ctrl+C.

    Each keeps its data, its `output.log` and its `pid` in a folder under DIR.
    """
    from linkedtv.cluster.loopback import LoopbackCluster

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), LoopbackCluster(root.expanduser().absolute()) as cluster:
        cluster.start_engines(stores, virtuoso=virtuoso)
        cluster.start_processes(webs, workers, port)
        tell(f"The cluster serves at {' and '.join(cluster.urls)}")
        tell(f"For commands, set LINKEDTV_DATA={cluster.root / 'web-1'}. Ctrl+C stops the cluster.")
        running = dict(cluster.programs)
        while True:
            time.sleep(0.5)
            for name in [name for name, program in running.items() if program.process.poll() is not None]:
                tell(f"{name} has ended; see {running.pop(name).log}")


@command.command()
@click.pass_obj
def move(session: Session) -> None:
    """Copy this folder's graph and accounts to the empty `stores` and `accounts_url` of its settings.

    Stop the server first.
    """
    from linkedtv.cluster.moving import move as move_out
    from linkedtv.upkeep.existing import require_existing

    require_existing(session.folder)
    session.own_folder()
    copies = " and ".join(map(str, move_out(session.folder)))
    tell(f"Moved. Delete {copies} once all works, as no erasure reaches what is there.")
