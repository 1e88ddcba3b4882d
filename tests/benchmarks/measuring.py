"""What the benchmarks of the running product share."""

import http.client
import statistics
import time
from contextlib import contextmanager
from pathlib import Path

from tabulate import tabulate

from server_process import worker_of

SHARED = Path(__file__).parents[3] / "shared" / "data"


class Connection:
    """One kept-alive connection, with as little client overhead as the standard library allows."""

    def __init__(self, url, token=""):
        self._http = http.client.HTTPConnection(url.removeprefix("http://"))
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def __call__(self, method, path, body=None, headers=None):
        self._http.request(method, path, body, self._headers | (headers or {}))
        response = self._http.getresponse()
        answer = response.read()
        assert response.status < 300, f"{method} {path}: {response.status} {answer[:300]}"
        return answer

    def close(self):
        """The next request connects anew."""
        self._http.close()


def seconds(job):
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def median_ms(job, inputs):
    return 1000 * statistics.median(seconds(lambda value=value: job(value)) for value in inputs)


def megabytes(process_id, field="VmRSS"):
    """A process's resident memory, or with `VmHWM` its peak. Linux only."""
    lines = Path(f"/proc/{process_id}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) // 1024


def peak_megabytes(server):
    """Of the process that owns the store."""
    return megabytes(worker_of(server), "VmHWM")


@contextmanager
def table(*headers):
    """Collect rows, and print those that were measured even if a later one fails."""
    rows = []
    try:
        yield lambda *row: rows.append(row)
    finally:
        print(tabulate(rows, headers, disable_numparse=True))
