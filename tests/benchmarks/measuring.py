"""What the benchmarks of the running product share."""

import http.client
import statistics
import time
from contextlib import contextmanager
from pathlib import Path

from tabulate import tabulate

SHARED = Path(__file__).parents[3] / "shared" / "data"


class Connection:
    """One kept-alive connection, with as little client overhead as the standard library allows."""

    def __init__(self, url, token=""):
        self._http = http.client.HTTPConnection(url.removeprefix("http://"))
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def __call__(self, method, path, body=None):
        self._http.request(method, path, body, self._headers)
        response = self._http.getresponse()
        answer = response.read()
        assert response.status < 300, answer
        return answer


def seconds(job):
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def median_ms(job, inputs):
    return 1000 * statistics.median(seconds(lambda value=value: job(value)) for value in inputs)


def peak_megabytes(server):
    """The peak resident memory of the process that owns the store. Linux only."""
    pid = server.process.pid
    workers = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    lines = (line for worker in workers for line in Path(f"/proc/{worker}/status").read_text().splitlines())
    return max(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) // 1024


@contextmanager
def table(*headers):
    """Collect rows, and print those that were measured even if a later one fails."""
    rows = []
    try:
        yield lambda *row: rows.append(row)
    finally:
        print(tabulate(rows, headers, disable_numparse=True))
