"""linkedtv worker"""

import signal
from threading import Event

import click

from linkedtv.cli.output import tell
from linkedtv.cli.session import Session
from linkedtv.errors import InputError


@click.command("worker")
@click.option("--metrics-host", default="127.0.0.1", show_default=True)
@click.option("--metrics-port", type=click.IntRange(0, 65535), help="Serve Prometheus metrics on this port.")
@click.pass_obj
def command(session: Session, metrics_host: str, metrics_port: int | None) -> None:
    """Store the events of a cluster's stream, and the profiles that follow from them.

    Run as many as the load needs, each with a data folder of its own.
    """
    from linkedtv.cluster.settings import ClusterSettings
    from linkedtv.monitoring import serving_metrics
    from linkedtv.operation.logs import configure_logs
    from linkedtv.operation.signals import wake_for_signals

    if not ClusterSettings.load(session.folder).nats_urls:
        raise InputError(
            f"a worker needs the setting `nats_urls` in {session.folder.settings}; see docs/cluster.md"
        )
    configure_logs(session.folder)
    engine, stopping = session.own_engine(), Event()
    assert engine.stream
    from linkedtv.cluster.consuming import consume

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    wake_for_signals()
    if metrics_port is not None:
        session.enter_context(serving_metrics(engine, metrics_host, metrics_port))
    engine.stream.prepare()
    engine.store_profiles_in_background()
    tell(f"Storing the events of {engine.stream.partitions} partitions")
    consume(engine.stream, engine.ledger.add_queued, stopping)
