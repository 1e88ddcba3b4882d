"""Turn a tracker's heartbeats into intervals: each state of attention lasts until the next is reported."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

from linkedtv.accounts.viewers import Viewer
from linkedtv.events.observations import Observation
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import Triple, iri, moment, number, triple
from linkedtv.graph.vocabulary import LTV

HEARTBEAT_SECONDS = 30
"""After a longer silence, nobody knows where the viewer looked."""
_SILENCE = timedelta(seconds=HEARTBEAT_SECONDS)
_FASTEST_PLAYBACK = 2
_REMEMBERED_VIEWERS = 100_000

Beat = tuple[Observation, float | None]
"""A stored heartbeat, and the position at which it ends so far."""


class Heartbeats:
    """They may come in any order. A process that is `alone` spares the store the search for a live one's forerunner."""

    def __init__(self, store: Store, *, alone: bool) -> None:
        self._store = store
        self._alone = alone
        self._latest: dict[str, Observation] = {}

    def join(self, viewer: Viewer, observations: list[Observation], change: Change) -> None:
        """Extend `change` so that it closes each heartbeat that the next follows without a silence or a jump."""
        if not (new := sorted(filter(_is_heartbeat, observations), key=lambda beat: beat.time)):
            return
        beats = sorted([*self._around(viewer, new), *((beat, None) for beat in new)], key=_by_time)
        self._remember(viewer, beats[-1][0])
        fresh = {beat.iri for beat in new}
        for (beat, stored_end), (following, _) in pairwise(beats):
            if beat.iri in fresh or following.iri in fresh:
                if stored_end is not None:
                    change.remove(viewer.graphs.observations, [_end(beat, stored_end)])
                if _continues(beat, following):
                    change.add(viewer.graphs.observations, [_end(beat, following.position or 0)])

    def forget(self, viewer_iri: str) -> None:
        self._latest.pop(viewer_iri, None)

    def _remember(self, viewer: Viewer, beat: Observation) -> None:
        if len(self._latest) > _REMEMBERED_VIEWERS:
            self._latest.clear()
        # An older one may have successors that we have not seen.
        if self._alone and beat.time > datetime.now(UTC) - _SILENCE:
            self._latest[viewer.iri] = beat

    def _around(self, viewer: Viewer, new: list[Observation]) -> list[Beat]:
        graph, latest = viewer.graphs.observations, self._latest.get(viewer.iri)
        # It may have been deleted, or never stored.
        if latest and latest.time <= new[0].time and self._store.described(graph, [iri(latest.iri)]):
            return [(latest, None)]
        span = {"from": moment(new[0].time - _SILENCE), "until": moment(new[-1].time + _SILENCE)}
        rows = self._store.select(query("events/heartbeats.rq", observations=graph, **span))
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


def _is_heartbeat(observation: Observation) -> bool:
    return observation.action == "viewer_looking" and observation.position is not None


def _continues(beat: Observation, following: Observation) -> bool:
    played = (following.position or 0) - (beat.position or 0)
    waited = (following.time - beat.time).total_seconds()
    # Events without times of their own may arrive in a batch, all at once.
    longest = _FASTEST_PLAYBACK * waited + 1 if following.dated else HEARTBEAT_SECONDS
    return following.item == beat.item and waited <= HEARTBEAT_SECONDS and 0 < played <= longest


def _end(beat: Observation, position: float) -> Triple:
    return triple(iri(beat.iri), LTV.endPosition, number(position))
