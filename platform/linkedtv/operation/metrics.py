"""This process's Prometheus metrics. Labels are fixed words, and never anything that a client chose."""

import logging
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, disable_created_metrics
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30)

_log = logging.getLogger(__name__)

disable_created_metrics()  # type: ignore[no-untyped-call]
REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

EVENTS_STORED = Counter("linkedtv_events_stored", "Events stored, without duplicates", registry=REGISTRY)
_FAILED_JOBS = Counter("linkedtv_background_failures", "Failed runs of background jobs", registry=REGISTRY)
_REQUESTS = Histogram(
    "linkedtv_request_seconds",
    "Time until a request's answer is ready",
    ("method", "route", "status"),
    registry=REGISTRY,
    buckets=_BUCKETS,
)


@cache
def request_histogram(method: str, route: str, status: int) -> Histogram:
    """Cached, as `labels` takes longer than counting does."""
    return _REQUESTS.labels(method, route, status)


def _count_failure(record: logging.LogRecord) -> bool:
    _FAILED_JOBS.inc(record.levelno >= logging.ERROR)
    return True


logging.getLogger("linkedtv.background").addFilter(_count_failure)


@dataclass(frozen=True)
class Gauge(Collector):
    """Read at each scrape. With a `label`, `read` gives a number for each value of that label."""

    name: str
    meaning: str
    read: Callable[[], float | Mapping[str, float]]
    label: str | None = None

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            found = self.read()
        except Exception:
            # The other metrics matter most when a service is down.
            _log.exception("the gauge %s could not be read", self.name)
            return
        labels = [self.label] if self.label else []
        family = GaugeMetricFamily(f"linkedtv_{self.name}", self.meaning, labels=labels)
        for key, value in found.items() if isinstance(found, Mapping) else [("", found)]:
            family.add_metric([str(key)], value)
        yield family
