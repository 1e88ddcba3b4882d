"""Store observations in their viewers' graphs, each once, and none that a viewer has had deleted."""

from collections.abc import Iterable, Mapping
from math import inf

from linkedtv.accounts.database import Database
from linkedtv.accounts.viewers import Viewer, Viewers
from linkedtv.events.attention import Heartbeats
from linkedtv.events.backlog import Backlog
from linkedtv.events.context import Contexts
from linkedtv.events.observations import Observation
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import iri, iris, triple
from linkedtv.graph.vocabulary import LTV
from linkedtv.operation.metrics import EVENTS_STORED

Words = Mapping[str, tuple[str, str]]
"""The name and the value behind each factor's IRI."""


class Ledger:
    def __init__(
        self, store: Store, database: Database, viewers: Viewers, backlog: Backlog, heartbeats: Heartbeats
    ) -> None:
        self._store = store
        self._viewers = viewers
        self._contexts = Contexts(database)
        self._backlog = backlog
        self.heartbeats = heartbeats

    def add(self, arrivals: Iterable[tuple[Viewer, list[Observation]]], words: Words) -> int:
        """All or none. Hold the store's lock for these viewers. Returns how many were new."""
        change, added = Change(), []
        for viewer, observations in arrivals:
            if new := self._unstored(viewer, self.undeleted(viewer, observations)):
                situations = self._situations(viewer, new, words, change)
                for observation in new:
                    triples = observation.triples(viewer.iri, situations.get(observation.factors))
                    change.add(viewer.graphs.observations, triples)
                self.heartbeats.join(viewer, new, change)
                added.append((viewer, new))
        if added:
            self._backlog.commit(change, {viewer.iri: {each.item for each in new} for viewer, new in added})
        EVENTS_STORED.inc(count := sum(len(new) for _, new in added))
        return count

    def add_queued(self, queued: Mapping[str, list[Observation]]) -> int:
        """By the viewer's IRI. What has waited while its viewer withdrew, started over or was erased is dropped."""
        with self._store.writing_for(queued):
            arrivals = []
            for viewer_iri, observations in queued.items():
                viewer = self._viewers.with_iri(viewer_iri)
                # A message that was sent twice may come twice in one batch.
                once = list({each.iri: each for each in reversed(observations)}.values())
                if viewer and viewer.consent.tracking:
                    arrivals.append((viewer, self._with_known_factors(viewer, once)))
            return self.add(arrivals, {})

    def undeleted(self, viewer: Viewer, observations: list[Observation]) -> list[Observation]:
        """Without those that the viewer deleted, and those from before their reset or erasure."""
        if not (objections := self._viewers.tombstones.of(viewer.id)):
            return observations
        start = max(objections.get("erased", -inf), objections.get("reset", -inf))
        deleted = set(self._viewers.tombstones.deleted_among(each.name for each in observations))
        return [each for each in observations if each.name not in deleted and each.time.timestamp() > start]

    def _unstored(self, viewer: Viewer, observations: list[Observation]) -> list[Observation]:
        resent = self._store.described(viewer.graphs.observations, iris(each.iri for each in observations))
        return [each for each in observations if each.iri not in resent]

    def _situations(
        self, viewer: Viewer, observations: list[Observation], words: Words, change: Change
    ) -> dict[tuple[str, ...], str]:
        situations = {}
        for factors in {each.factors for each in observations if each.factors}:
            situation = situations[factors] = self._contexts.situation(viewer, factors)
            if not self._store.described(viewer.graphs.observations, [iri(situation)]):
                self._contexts.remember(
                    viewer, {factor: words[factor] for factor in factors if factor in words}
                )
                lines = [triple(iri(situation), LTV.factor, factor) for factor in iris(factors)]
                change.add(viewer.graphs.observations, lines)
        return situations

    def _with_known_factors(self, viewer: Viewer, observations: list[Observation]) -> list[Observation]:
        """Deleting another event may have taken the words behind a factor."""
        known = self._contexts.words(viewer) if any(each.factors for each in observations) else {}
        for each in observations:
            each.factors = tuple(factor for factor in each.factors if factor in known)
        return observations
