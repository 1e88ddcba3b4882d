"""Delivers the outbox in the background, and learns from each answer whether the camera may be on."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from linkedtv.tracker.errors import OutageError, RefusedError, TrackerError
from linkedtv.tracker.home import Pairing
from linkedtv.tracker.outbox import BATCH, Outbox
from linkedtv.tracker.server import Status, report

EXCHANGE_SECONDS = 2.0
IDLE_SECONDS = 60.0
OUTAGE_SECONDS = 600.0

log = logging.getLogger(__name__)


class Courier:
    def __init__(self, pairing: Pairing, outbox: Outbox, clock: Callable[[], float] = time.time) -> None:
        self.outbox, self._pairing, self._clock = outbox, pairing, clock
        self._camera = self._consent = False
        self._answered = self._played = -math.inf
        self._failure: Exception | None = None
        self._news = ""
        self._wake = threading.Event()

    def may_watch(self) -> bool:
        """Only with consent and a programme. Through an outage the last answer stands for a while."""
        if self._failure:
            raise self._failure
        recent = self._clock() - self._answered < OUTAGE_SECONDS
        return self._consent and recent and self._answered - self._played < IDLE_SECONDS

    def announce_camera(self, on: bool) -> None:
        self._camera = on
        self._wake.set()

    def exchange(self) -> None:
        """Send all that waits, or as much as the server takes."""
        try:
            while self._send_batch() == BATCH:
                pass
        except OutageError as error:
            self._tell(f"{error} Events are kept, and sent when it is back.")

    @contextmanager
    def running(self) -> Iterator[None]:
        stop = threading.Event()
        thread = threading.Thread(target=self._work, args=(stop,), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            self._wake.set()
            thread.join()

    def _work(self, stop: threading.Event) -> None:
        try:
            self.exchange()
            while not stop.is_set():
                self._wake.wait(EXCHANGE_SECONDS)
                self._wake.clear()
                self.exchange()
            self.exchange()
        except Exception as error:  # The watching thread raises it, and so turns the camera off.
            self._failure = error

    def _send_batch(self) -> int:
        events = self.outbox.oldest()
        try:
            self._note(report(self._pairing, events, self._camera))
        except RefusedError as error:
            if error.status == 401:
                self.outbox.clear()
                raise TrackerError("This tracker was unpaired. Get a new code and pair it again.") from error
            if error.status == 403:
                self._note(Status(consent=False, playing=False))
            else:
                # Sending these again would fail again, and hold up all that follow.
                self._tell(f"Events were dropped. {error}")
        self.outbox.remove(events)
        return len(events)

    def _note(self, status: Status) -> None:
        self._consent, self._answered = status.consent, self._clock()
        if status.playing:
            self._played = self._answered
        if not status.consent:
            self.outbox.clear()
            self._tell("The camera stays off until you allow it on your profile page.")
        else:
            self._tell("Connected." if self.may_watch() else "The camera stays off until a programme plays.")

    def _tell(self, news: str) -> None:
        if news != self._news:
            self._news = news
            log.info(news)
