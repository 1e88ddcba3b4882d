"""The tracker's main loop: watch while that is allowed, and put what is observed in the outbox."""

import logging
import time
from contextlib import closing

from linkedtv.tracker.attention import Signal
from linkedtv.tracker.courier import Courier
from linkedtv.tracker.observer import Observer
from linkedtv.tracker.outbox import Event
from linkedtv.tracker.room import Room
from linkedtv.tracker.sources import Source

log = logging.getLogger(__name__)


def as_event(signal: Signal, company: str, epoch: float = 0.0) -> Event:
    event = {"time": round(epoch + signal.time, 3), "action": signal.action, "value": int(signal.value)}
    return event | {"company": company} | ({"last": True} if signal.last else {})


def watch(source: Source, room: Room, courier: Courier, gestures: bool = True) -> None:
    """Serve a camera for ever, or a file once. Each time the camera comes on, the viewer is found anew."""
    with courier.running():
        while True:
            while not courier.may_watch():
                time.sleep(0.05)
            _watch_once(source, Observer(room, gestures), courier)
            if not source.is_live:
                return


def _watch_once(source: Source, observer: Observer, courier: Courier) -> None:
    def post(signals: list[Signal]) -> None:
        for signal in signals:
            courier.outbox.put(as_event(signal, observer.company, time.time() - time.monotonic() + start))
            if signal.action == "stars":
                log.info("Rated %d of 5.", signal.value)

    with closing(source.open(lambda: observer.rater)) as sights:
        start = time.monotonic()
        courier.announce_camera(True)
        log.info("The camera is on.")
        try:
            for scene, _ in sights:
                # A file plays at its own pace, since its events are matched with the programme by time.
                time.sleep(max(0, start + scene.time - time.monotonic()))
                if not courier.may_watch():
                    break
                post(observer.update(scene))
        finally:
            post(observer.attention.end())
            courier.announce_camera(False)
            log.info("The camera is off.")
