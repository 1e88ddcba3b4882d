"""A video of real faces goes through the tracker into a running server, in real time."""

import subprocess
import sys
import time
from pathlib import Path

from api_client import DBR, about
from running import Server

TRACKER = Path(sys.executable).with_name("linkedtv-tracker")
VIEWER, GUEST = 4, 2
# No event falls within the second chapter: only the unbroken gaze covers it.
CHAPTERS = {"Berlin": (0, 3), "Tennis": (3, 4), "Jazz": (4, 6.5), "Volcano": (8, 12)}


def play_until_exit(server, process):
    """Show a trailer until the camera comes on, and then the programme."""

    def report(item, position):
        body = {"item": item, "position": position, "playing": True}
        return server.api("PUT", "/viewers/ada/playing", body)["camera"]

    while process.poll() is None and not report("trailer", 0):
        time.sleep(0.05)
    start = time.monotonic()
    while process.poll() is None:
        report("news", time.monotonic() - start)
        time.sleep(0.5)


def test_the_profile_gains_what_the_viewer_watched_and_not_what_the_guest_did(
    data, tracker, home, stage, film
):
    assert tracker("calibrate", "--source", film((stage((VIEWER, 0, 0.3)), 8.5), fps=2)).exit_code == 0
    evening = film(
        (stage((VIEWER, 0, 0.3), (GUEST, -45, 0.85)), 7.4), (stage((VIEWER, 45, 0.3), (GUEST, 0, 0.85)), 4.6)
    )
    chapters = [about(name, name, start=start, end=end) for name, (start, end) in CHAPTERS.items()]
    with Server(data) as server:
        server.api("POST", "/items", [about("news", chapters=chapters), about("trailer")])
        server.api("PUT", "/viewers/ada/consent", {"tracking": True, "camera": True})
        code = server.api("POST", "/viewers/ada/tracker-codes")["code"]
        assert tracker("pair", server.url, code).exit_code == 0
        process = subprocess.Popen([TRACKER, "--home", home.folder, "run", "--source", evening])
        try:
            play_until_exit(server, process)
        finally:
            process.kill()
        assert process.wait() == 0
        preferences = server.api("GET", "/viewers/ada/profile")["preferences"]
        interests = server.api("GET", "/viewers/ada/interests")["interests"]

    weights = {preference["concept"].removeprefix(DBR): preference["weight"] for preference in preferences}
    assert {name for name in CHAPTERS if weights.get(name, 0) > 0} == {"Berlin", "Tennis", "Jazz"}
    assert [entry["interest"] < 0 for entry in interests if entry["id"] == "Volcano"] == [True]
    assert {path.name for path in home.folder.iterdir()} == {"pairing.json", "room.json", "outbox.sqlite"}
