"""Check events against consent and content, and store them: all of a batch or none."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from math import inf

from linkedtv.accounts.database import Database
from linkedtv.accounts.viewers import Viewer, Viewers
from linkedtv.errors import ForbiddenError, InputError
from linkedtv.events.attention import interval_ends, is_heartbeat
from linkedtv.events.context import Contexts
from linkedtv.events.model import Event
from linkedtv.events.observations import Observation
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import iri, iris, triple
from linkedtv.graph.vocabulary import LTV

Commit = Callable[[Change, dict[str, set[str]]], None]
"""Applies a change, given the items that it concerns for each viewer's IRI."""

_CLOCK_ERROR = timedelta(days=1)
_TICK = timedelta(microseconds=1)
_REMEMBERED_HEARTBEATS = 100_000


@dataclass(frozen=True)
class EventCounts:
    stored: int
    duplicates: int
    """Those that were stored before, and those that the viewer has had deleted."""


class Recorder:
    def __init__(
        self,
        store: Store,
        database: Database,
        viewers: Viewers,
        find_item: Callable[[str], str | None],
        commit: Commit,
    ) -> None:
        self._store = store
        self._database = database
        self._viewers = viewers
        self._contexts = Contexts(database)
        self._find_item = find_item
        self._commit = commit
        self._last_received = datetime.now(UTC)
        self._last_heartbeat: dict[str, Observation] = {}

    def record(
        self, events: Sequence[Event], *, consented: bool = False, dry_run: bool = False
    ) -> EventCounts:
        """`consented` says that the operator holds the consent of viewers who have not objected."""
        by_viewer: dict[str, list[tuple[int, Event]]] = defaultdict(list)
        for entry in enumerate(events):
            by_viewer[entry[1].viewer].append(entry)
        items = self._check_items_and_times(events)
        with self._store.writing:
            newly_consenting = [
                key for key, entries in by_viewer.items() if self._check_consent(key, entries, consented)
            ]
            if dry_run:
                return EventCounts(0, 0)
            if newly_consenting:
                self._viewers.set_consent(newly_consenting, {"tracking": True}, "operator")
            stored = self._store_all(by_viewer, items)
        return EventCounts(stored, len(events) - stored)

    def forget(self, viewer_iri: str) -> None:
        self._last_heartbeat.pop(viewer_iri, None)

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

    def _store_all(self, by_viewer: dict[str, list[tuple[int, Event]]], items: dict[str, str]) -> int:
        change, touched, heartbeats, stored = Change(), {}, {}, 0
        for viewer_id, entries in by_viewer.items():
            viewer = self._viewers.get(viewer_id)
            if observations := self._new_observations(viewer, [event for _, event in entries], items):
                self._add_situations(viewer, observations, change)
                for observation in observations:
                    change.add(viewer.graphs.observations, observation.triples())
                if beats := self._heartbeats(viewer, observations):
                    change.add(viewer.graphs.observations, interval_ends(beats))
                    heartbeats[viewer.iri] = beats[-1]
                touched[viewer.iri] = {observation.item for observation in observations}
                stored += len(observations)
        if stored:
            self._commit(change, touched)
            if len(self._last_heartbeat) > _REMEMBERED_HEARTBEATS:
                self._last_heartbeat.clear()
            self._last_heartbeat |= heartbeats
        return stored

    def _new_observations(
        self, viewer: Viewer, events: list[Event], items: dict[str, str]
    ) -> list[Observation]:
        repeats: Counter[str] = Counter()
        named: dict[str, Event] = {}
        for event in events:
            named.setdefault(self._name(viewer, event, repeats), event)
        named = {f"{viewer.iri}/observation/{name}": event for name, event in self._undeleted(viewer, named)}
        resent = self._store.described(viewer.graphs.observations, iris(named))
        observations = []
        received = max(datetime.now(UTC), self._last_received)
        for address, event in named.items():
            if address not in resent:
                received += _TICK
                time = min(event.time or received, received)
                observations.append(
                    Observation(address, event, viewer.iri, items[event.item], time, received)
                )
        self._last_received = received
        return observations

    def _undeleted(self, viewer: Viewer, named: dict[str, Event]) -> Iterable[tuple[str, Event]]:
        """Without the events that the viewer deleted, and those from before their reset or erasure."""
        if not (objections := self._viewers.tombstones.of(viewer.id)):
            return named.items()
        start = max(objections.get("erased", -inf), objections.get("reset", -inf))
        deleted = set(self._viewers.tombstones.deleted_among(named))
        return [
            (name, event)
            for name, event in named.items()
            if name not in deleted and (event.time is None or event.time.timestamp() > start)
        ]

    def _name(self, viewer: Viewer, event: Event, repeats: Counter[str]) -> str:
        """The same name for the same event: by its id, or else by all that it says, if it has a time."""
        if event.id:
            return self._database.keyed_hash("event", viewer.id, event.id)
        if event.time is None:
            return secrets.token_hex(12)
        content = f"{event.item}\x00{event.action} {event.value} {event.time.timestamp()} {event.position}"
        repeats[content] += 1
        return self._database.keyed_hash("event", viewer.id, content, str(repeats[content]))

    def _add_situations(self, viewer: Viewer, observations: list[Observation], change: Change) -> None:
        situations: dict[tuple[object, ...], str] = {}
        for observation in observations:
            if words := observation.event.context:
                if (key := tuple(words.items())) not in situations:
                    factors = self._contexts.factors(viewer, words)
                    situation = situations[key] = self._contexts.situation(viewer, factors)
                    if not self._store.described(viewer.graphs.observations, [iri(situation)]):
                        self._contexts.remember(viewer, factors)
                        lines = [triple(iri(situation), LTV.factor, factor) for factor in iris(factors)]
                        change.add(viewer.graphs.observations, lines)
                observation.situation = situations[key]

    def _heartbeats(self, viewer: Viewer, observations: list[Observation]) -> list[Observation]:
        """The new heartbeats in order, after the last one before them unless the viewer has deleted it."""
        beats = sorted(filter(is_heartbeat, observations), key=lambda beat: beat.time)
        last = self._last_heartbeat.get(viewer.iri)
        if (
            beats
            and last
            and last.time <= beats[0].time
            and self._store.described(viewer.graphs.observations, [iri(last.iri)])
        ):
            return [last, *beats]
        return beats
