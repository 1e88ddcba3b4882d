"""A real server in a process of its own, for tests and benchmarks."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import requests

LINKEDTV = str(Path(sys.executable).with_name("linkedtv"))


def run_linkedtv(folder, *words, check=True, env=None):
    done = subprocess.run(
        [LINKEDTV, "--data", str(folder), *map(str, words)],
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
    )
    assert not check or done.returncode == 0, done.stderr
    return done


class Server:
    """`http` is a session with an admin's token; `api(...)` calls a route under /api/v1 with it."""

    def __init__(self, folder, env=None, port=0):
        self.folder = Path(folder)
        address_file = self.folder / "server.json"
        address_file.unlink(missing_ok=True)
        self.process = subprocess.Popen(
            [LINKEDTV, "--data", str(folder), "serve", "--port", str(port)], env=os.environ | (env or {})
        )
        while not address_file.exists():
            assert self.process.poll() is None, "the server did not start"
            time.sleep(0.02)
        address = json.loads(address_file.read_text())
        self.url, self.token = address["url"], address["token"]
        self.http = requests.Session()
        self.http.headers["Authorization"] = f"Bearer {self.token}"
        while not self._answers():
            assert self.process.poll() is None, "the server did not start"
            time.sleep(0.02)

    def _answers(self):
        try:
            return self.http.get(f"{self.url}/health").ok
        except requests.ConnectionError:
            return False

    def api(self, method, path, body=None, **params):
        response = self.http.request(method, f"{self.url}/api/v1{path}", json=body, params=params)
        assert response.ok, response.text
        return response.json() if response.content else None

    def stop(self):
        self.http.close()
        self.process.terminate()
        return self.process.wait(timeout=600)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
