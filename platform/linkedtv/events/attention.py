"""Turn a tracker's heartbeats into intervals: each state of attention lasts until the next is reported."""

from datetime import datetime, timedelta
from itertools import pairwise

from linkedtv.accounts.viewers import Viewer
from linkedtv.events.observations import Observation
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import Triple, iri, moment, number, triple
from linkedtv.graph.vocabulary import LTV

HEARTBEAT_SECONDS = 30
"""After a longer silence, nobody knows where the viewer looked."""
_FASTEST_PLAYBACK = 2
_REMEMBERED_VIEWERS = 100_000

Beat = tuple[Observation, float | None]
"""A stored heartbeat, and the position at which it ends so far."""


class Heartbeats:
    """Within one process, a viewer's heartbeats come in order, so only the last stored one can be continued."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._last: dict[str, Observation] = {}

    def join(self, viewer: Viewer, observations: list[Observation], change: Change) -> None:
        """Extend `change` so that it closes each heartbeat that the next follows without a silence or a jump."""
        if not (new := _in_order(observations)):
            return
        beats = sorted([*self._around(viewer, new), *((beat, None) for beat in new)], key=_by_time)
        fresh = {beat.iri for beat in new}
        for (beat, stored_end), (following, _) in pairwise(beats):
            if beat.iri in fresh or following.iri in fresh:
                if stored_end is not None:
                    change.remove(viewer.graphs.observations, [_end(beat, stored_end)])
                if _continues(beat, following):
                    change.add(viewer.graphs.observations, [_end(beat, following.position or 0)])

    def remember(self, viewer: Viewer, stored: list[Observation]) -> None:
        if beats := _in_order(stored):
            if len(self._last) > _REMEMBERED_VIEWERS:
                self._last.clear()
            self._last[viewer.iri] = beats[-1]

    def forget(self, viewer_iri: str) -> None:
        self._last.pop(viewer_iri, None)

    def _around(self, viewer: Viewer, new: list[Observation]) -> list[Beat]:
        last = self._last.get(viewer.iri)
        # The viewer may have deleted it.
        if (
            last
            and last.time <= new[0].time
            and self._store.described(viewer.graphs.observations, [iri(last.iri)])
        ):
            return [(last, None)]
        return []


class SharedHeartbeats(Heartbeats):
    """Among several processes they come in any order, so their neighbours are read from the store."""

    def remember(self, viewer: Viewer, stored: list[Observation]) -> None:
        pass

    def _around(self, viewer: Viewer, new: list[Observation]) -> list[Beat]:
        reach = timedelta(seconds=HEARTBEAT_SECONDS)
        span = {"from": moment(new[0].time - reach), "until": moment(new[-1].time + reach)}
        rows = self._store.select(
            query("events/heartbeats.rq", observations=viewer.graphs.observations, **span)
        )
        return [
            (
                Observation(
                    name, item, "viewer_looking", None, float(position), time, received, time != received
                ),
                end and float(end),
            )
            for name, item, position, end, *times in rows
            for time, received in [map(datetime.fromisoformat, times)]
        ]


def _by_time(beat: Beat) -> tuple[datetime, datetime]:
    return beat[0].time, beat[0].received


def _in_order(observations: list[Observation]) -> list[Observation]:
    beats = [beat for beat in observations if beat.action == "viewer_looking" and beat.position is not None]
    return sorted(beats, key=lambda beat: beat.time)


def _continues(beat: Observation, following: Observation) -> bool:
    played = (following.position or 0) - (beat.position or 0)
    waited = (following.time - beat.time).total_seconds()
    # Events without times of their own may arrive in a batch, all at once.
    longest = _FASTEST_PLAYBACK * waited + 1 if following.dated else HEARTBEAT_SECONDS
    return following.item == beat.item and waited <= HEARTBEAT_SECONDS and 0 < played <= longest


def _end(beat: Observation, position: float) -> Triple:
    return triple(iri(beat.iri), LTV.endPosition, number(position))
