"""Check events against consent and content, and pass them on as observations: all of a batch or none."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from threading import Lock
from typing import Protocol

from linkedtv.accounts.database import Database
from linkedtv.accounts.viewers import Viewer, Viewers
from linkedtv.errors import ForbiddenError, InputError
from linkedtv.events.context import Contexts
from linkedtv.events.ledger import Ledger, Words
from linkedtv.events.model import Event
from linkedtv.events.observations import Observation
from linkedtv.graph.store import Store

_CLOCK_ERROR = timedelta(days=1)
_TICK = timedelta(microseconds=1)


@dataclass(frozen=True)
class EventCounts:
    stored: int
    """With a stream, those that it took. A worker drops any of them that were stored before."""
    duplicates: int
    """Those that were stored before, and those that the viewer has had deleted."""


class Queue(Protocol):
    def publish(self, observations: dict[str, list[Observation]]) -> None:
        """By the viewer's IRI. Returns once none can be lost."""


class Recorder:
    def __init__(
        self,
        store: Store,
        database: Database,
        viewers: Viewers,
        find_item: Callable[[str], str | None],
        ledger: Ledger,
        queue: Queue | None,
    ) -> None:
        self._store = store
        self._database = database
        self._viewers = viewers
        self._contexts = Contexts(database)
        self._find_item = find_item
        self._ledger = ledger
        self._queue = queue
        self._clock_lock = Lock()
        self._last_received = datetime.now(UTC)

    def record(
        self, events: Sequence[Event], *, consented: bool = False, dry_run: bool = False, live: bool = False
    ) -> EventCounts:
        """`consented` says that the operator holds the consent of viewers who have not objected.

        `live` events go through the stream, if there is one. All others are stored when this returns.
        """
        by_viewer: dict[str, list[tuple[int, Event]]] = defaultdict(list)
        for entry in enumerate(events):
            by_viewer[entry[1].viewer].append(entry)
        items, queue = self._check_items_and_times(events), self._queue if live else None
        # The worker looks at the consent again, under the lock.
        with nullcontext() if queue else self._store.writing:
            newly_consenting = [
                key for key, entries in by_viewer.items() if self._check_consent(key, entries, consented)
            ]
            if dry_run:
                return EventCounts(0, 0)
            if newly_consenting:
                self._consent_by_operator(newly_consenting, by_viewer)
            words: dict[str, tuple[str, str]] = {}
            arrivals = [
                (viewer, self._observations(viewer, (event for _, event in entries), items, words))
                for viewer_id, entries in by_viewer.items()
                for viewer in [self._viewers.get(viewer_id)]
            ]
            stored = self._publish(queue, arrivals, words) if queue else self._ledger.add(arrivals, words)
        return EventCounts(stored, len(events) - stored)

    def forget(self, viewer_iri: str) -> None:
        self._ledger.heartbeats.forget(viewer_iri)

    def _check_items_and_times(self, events: Sequence[Event]) -> dict[str, str]:
        items: dict[str, str] = {}
        latest = datetime.now(UTC) + _CLOCK_ERROR
        for index, event in enumerate(events):
            if event.item not in items:
                if not (address := self._find_item(event.item)):
                    raise InputError(
                        f"item: {event.item!r} is not a published item or chapter; import it first",
                        index=index,
                    )
                items[event.item] = address
            if event.time and event.time > latest:
                raise InputError(
                    f"time: {event.time:%Y-%m-%d %H:%M} lies in the future; check the clock", index=index
                )
        return items

    def _check_consent(self, viewer_id: str, entries: list[tuple[int, Event]], consented: bool) -> bool:
        """Returns whether the operator's word is needed for this viewer."""
        viewer, index = self._viewers.find(viewer_id), entries[0][0]
        if viewer and viewer.consent.paused:
            raise ForbiddenError(f"viewer {viewer_id!r} has paused tracking", index=index)
        if viewer and viewer.consent.tracking:
            return False
        if not consented:
            mend = "record it with PUT /api/v1/viewers/{id}/consent, or import with --consented"
            raise ForbiddenError(
                f"viewer {viewer_id!r} has not given consent to tracking; {mend}", index=index
            )
        if self._viewers.tombstones.of(viewer_id).keys() & {"erased", "withdrawn"}:
            cause = "withdrew consent or was erased, and only they can undo that"
            raise ForbiddenError(f"viewer {viewer_id!r} {cause}; leave out their events", index=index)
        return True

    def _consent_by_operator(
        self, viewer_ids: list[str], by_viewer: dict[str, list[tuple[int, Event]]]
    ) -> None:
        with self._database.transaction():
            # Again, as without the store's lock a withdrawal may have come between.
            still = [key for key in viewer_ids if self._check_consent(key, by_viewer[key], True)]
            self._viewers.set_consent(still, {"tracking": True}, "operator")

    def _publish(self, queue: Queue, arrivals: list[tuple[Viewer, list[Observation]]], words: Words) -> int:
        """The words behind contexts go to the accounts now, so that the stream holds none."""
        queued = {}
        for viewer, observations in arrivals:
            kept = queued[viewer.iri] = self._ledger.undeleted(viewer, observations)
            self._contexts.remember(
                viewer, {factor: words[factor] for each in kept for factor in each.factors}
            )
        queue.publish(queued)
        return sum(map(len, queued.values()))

    def _observations(
        self,
        viewer: Viewer,
        events: Iterable[Event],
        items: dict[str, str],
        words: dict[str, tuple[str, str]],
    ) -> list[Observation]:
        """Adds the words behind their factors to `words`."""
        repeats: Counter[str] = Counter()
        named: dict[str, Event] = {}
        for event in events:
            named.setdefault(self._name(viewer, event, repeats), event)
        observations, received = [], self._receipts(len(named))
        contexts: dict[tuple[object, ...], tuple[str, ...]] = {(): ()}
        for name, event in named.items():
            if (context := tuple(event.context.items()) if event.context else ()) not in contexts:
                words |= (factors := self._contexts.factors(viewer, event.context or {}))
                contexts[context] = tuple(sorted(factors))
            received += _TICK
            observations.append(
                Observation(
                    f"{viewer.iri}/observation/{name}",
                    items[event.item],
                    event.action,
                    event.value,
                    event.position,
                    min(event.time or received, received),
                    received,
                    event.time is not None,
                    contexts[context],
                )
            )
        return observations

    def _receipts(self, count: int) -> datetime:
        """A time after which the next `count` ticks are nobody else's, so that receipts keep their order."""
        with self._clock_lock:
            start = max(datetime.now(UTC), self._last_received)
            self._last_received = start + count * _TICK
        return start

    def _name(self, viewer: Viewer, event: Event, repeats: Counter[str]) -> str:
        """The same name for the same event: by its id, or else by all that it says, if it has a time."""
        if event.id:
            return self._database.keyed_hash("event", viewer.id, event.id)
        if event.time is None:
            return secrets.token_hex(12)
        content = f"{event.item}\x00{event.action} {event.value} {event.time.timestamp()} {event.position}"
        repeats[content] += 1
        return self._database.keyed_hash("event", viewer.id, content, str(repeats[content]))
