"""`linkedtv cluster start` in a process of its own, for tests and benchmarks."""

import os
import re
import signal
import subprocess

import requests

from running import LINKEDTV, run_linkedtv


class Cluster:
    def __init__(self, root, *options):
        self.root = root
        self.process = subprocess.Popen(
            [LINKEDTV, "cluster", "start", root, "--port", "0", *map(str, options)],
            stderr=subprocess.PIPE,
            text=True,
        )
        first = self.process.stderr.readline()
        assert first.startswith("The cluster serves"), first + self.process.stderr.read()
        self.urls = re.findall(r"http://\S+", first)
        self.folder = root / "web-1"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=600)

    def client(self, role):
        """A function that calls a route under /api/v1 of the web process with a number."""
        token = run_linkedtv(self.folder, "token", "create", "--role", role).stdout.strip()
        http = requests.Session()
        http.headers["Authorization"] = f"Bearer {token}"

        def call(method, path, body=None, web=0, **params):
            url = f"{self.urls[web % len(self.urls)]}/api/v1{path}"
            response = http.request(method, url, json=body, params=params)
            assert response.ok, response.text
            return response.json() if response.content else None

        return call

    def pid(self, name):
        return int((self.root / name / "pid").read_text())

    def kill(self, name):
        os.kill(self.pid(name), signal.SIGKILL)
