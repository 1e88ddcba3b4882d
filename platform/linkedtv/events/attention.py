"""Turn a tracker's heartbeats into intervals: each state of attention lasts until the next is reported."""

from collections.abc import Iterator
from itertools import pairwise

from linkedtv.events.observations import Observation
from linkedtv.graph.terms import Triple, iri, number, triple
from linkedtv.graph.vocabulary import LTV

HEARTBEAT_SECONDS = 30
"""After a longer silence, nobody knows where the viewer looked."""
_FASTEST_PLAYBACK = 2


def is_heartbeat(observation: Observation) -> bool:
    return observation.event.action == "viewer_looking" and observation.event.position is not None


def interval_ends(beats: list[Observation]) -> Iterator[Triple]:
    """Close each of one viewer's heartbeats that the next follows without a silence or a jump."""
    for beat, following in pairwise(beats):
        played = (following.event.position or 0) - (beat.event.position or 0)
        waited = (following.time - beat.time).total_seconds()
        # Events without times of their own may arrive in a batch, all at once.
        longest = _FASTEST_PLAYBACK * waited + 1 if following.event.time else HEARTBEAT_SECONDS
        if following.item == beat.item and waited <= HEARTBEAT_SECONDS and 0 < played <= longest:
            yield triple(iri(beat.iri), LTV.endPosition, number(following.event.position or 0))
