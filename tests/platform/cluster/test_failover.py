"""The loopback cluster, as its command starts it, loses a NATS node and a worker under load."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count

from linkedtv.batches import batches
from linkedtv.cluster.opening import open_database, open_stream
from linkedtv.cluster.settings import ClusterSettings
from linkedtv.errors import UnavailableError
from linkedtv.folder import DataFolder
from outside_engines import require
from private_viewer import eventually
from running import run_linkedtv
from running_cluster import Cluster
from whole_pipeline import ITEMS, comparable, differences, events_of

VIEWERS = [f"viewer-{number}" for number in range(24)]


async def leader_of(stream):
    return (await (await stream.jetstream()).stream_info(stream.name)).cluster.leader


def is_drained(stream):
    # The nodes may be electing a leader.
    with suppress(UnavailableError):
        return stream.waiting() == 0


def test_no_acknowledged_event_is_lost_or_counted_twice(engines, api):
    require("oxigraph", "postgres", "nats")
    # With neither id nor time, only the stream's own care keeps these from counting twice.
    nameless = {viewer: [{"viewer": viewer, "item": "show", "action": "pause"}] * 3 for viewer in VIEWERS}
    sent = {viewer: events_of(viewer) + nameless[viewer] for viewer in VIEWERS}
    with Cluster(engines.root / "cluster") as cluster:
        settings = ClusterSettings.load(DataFolder(cluster.folder))
        with (
            closing(open_database(DataFolder(cluster.folder), settings)) as database,
            closing(open_stream(database, settings)) as stream,
        ):
            admin, turns = cluster.client("admin"), count()
            admin("POST", "/items", ITEMS)

            def send(viewer):
                for part in batches(sent[viewer], 4):
                    turn = next(turns)
                    if turn == 60:
                        cluster.kill(stream.run(leader_of(stream)))
                    if turn == 150:
                        cluster.kill("worker-1")
                    admin("POST", "/events", part, web=turn, consented=True)

            with ThreadPoolExecutor(4) as pool:
                list(pool.map(send, VIEWERS))
            eventually(lambda: is_drained(stream))
            eventually(lambda: not database.rows("SELECT 1 FROM backlog WHERE due IS NOT NULL"))

        api("POST", "/items", ITEMS)
        api("POST", "/events", [event for events in sent.values() for event in events], consented=True)
        for web, viewer in enumerate(VIEWERS):
            path = f"/viewers/{viewer}"
            assert len(admin("GET", f"{path}/events", limit=100)["events"]) == len(sent[viewer])
            for part in ("interests", "profile"):
                found, expected = admin("GET", f"{path}/{part}", web=web), api("GET", f"{path}/{part}")
                assert not differences(comparable(found), comparable(expected))
        stored = "SELECT (COUNT(*) AS ?n) { ?observation a sosa:Observation }"
        counts = [
            run_linkedtv(cluster.folder, "query", f"# store {n}\n{stored}", "--format", "csv") for n in (1, 2)
        ]
        assert sum(int(done.stdout.split()[1]) for done in counts) == sum(map(len, sent.values()))
    assert cluster.process.returncode == 0
    assert not list(cluster.root.glob("*/pid"))
