"""Jobs that repeat beside the requests."""

import logging
from collections.abc import Callable
from threading import Event, Thread

# So that an outage does not flood the log.
_REST_SECONDS = 2
_log = logging.getLogger(__name__)


class Background:
    def __init__(self) -> None:
        self.stopping = Event()
        self._threads: list[Thread] = []

    def every(self, seconds: float, job: Callable[[], object]) -> None:
        def repeat() -> None:
            while not self.stopping.wait(seconds):
                try:
                    job()
                except Exception:
                    _log.exception("a background job failed and will be tried again")
                    self.stopping.wait(_REST_SECONDS)

        self._threads.append(Thread(target=repeat, daemon=True))
        self._threads[-1].start()

    def stop(self) -> None:
        self.stopping.set()
        for thread in self._threads:
            thread.join()
