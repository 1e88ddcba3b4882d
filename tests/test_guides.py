"""The `sh` blocks of each guide run as written, and the pages that it names open for its reader."""

import os
import re
import signal
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
import requests

from running import LINKEDTV

ROOT = Path(__file__).parents[1]

SHOWN = {
    "operator": [
        "all that linkedtv needs",
        "1 event stored",
        "linkedtv_viewers 1.0",
        "Trained on 1 interest",
    ],
    "player": ['"stored":2', '"recommended": true', "/enter/", '"Football clubs"'],
    "analyst": ["lumo:Sports", "thumbs_up", '"viewers":', "Wrote evaluation.html", "lifr less default"],
    "editor": ["1 item added", "WEBVTT"],
    "viewer": ["weight", "The viewer is erased."],
}


def guide(reader):
    return (ROOT / "docs" / f"guide-{reader}.md").read_text()


@pytest.fixture(scope="module")
def demo():
    """The line that the demo offers for another shell."""
    command = [LINKEDTV, "demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline().startswith("Open "), process.stderr.read()
            yield next(line for line in process.stderr if "export " in line)
        finally:
            process.terminate()
            process.communicate()


def quiet_port():
    """Below those that the system hands out, so that no other test takes it before the server does."""
    for port in range(20_000 + os.getpid() % 10_000, 32_000):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("no port is free")


def run(script, folder):
    """In a stand-in for the source folder. A server that the script leaves behind is ended."""
    for name in ("platform", "sparql"):
        (folder / name).symlink_to(ROOT / name)
    path = f"{Path(LINKEDTV).parent}{os.pathsep}{os.environ['PATH']}"
    with (folder / "output").open("w") as output:
        shell = subprocess.Popen(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=folder,
            env=os.environ | {"PATH": path, "no_proxy": "127.0.0.1"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        shell.wait(timeout=600)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    return shell.returncode, (folder / "output").read_text()


def test_every_guide_is_run():
    assert {path.stem.removeprefix("guide-") for path in ROOT.glob("docs/guide-*.md")} == SHOWN.keys()


@pytest.mark.parametrize("reader", SHOWN)
def test_the_commands_run_as_written(reader, request, tmp_path):
    script = "".join(re.findall(r"```sh\n(.*?)```", guide(reader), re.DOTALL))
    opening = "" if reader == "operator" else request.getfixturevalue("demo")
    status, output = run(opening + script.replace("8000", str(quiet_port())), tmp_path)
    assert status == 0, output
    assert [text for text in SHOWN[reader] if text not in output] == [], output


@pytest.mark.parametrize("reader", ["viewer", "editor", "analyst"])
def test_the_pages_open(reader, demo):
    url, paths = demo.split("URL=")[1].strip(), set(re.findall(r"`(/[a-z/-]+)`", guide(reader)))
    with requests.Session() as browser:
        form = {"csrf_token": re.search(r'name="csrf-token" content="(.*?)"', browser.get(url).text)[1]}
        browser.post(f"{url}/demo/{reader}", form, allow_redirects=False)
        pages = {path: browser.get(url + path) for path in paths}
    assert pages
    assert [path for path, page in pages.items() if not page.ok or "/sign-in" in page.url] == []
