"""Keep profiles fresh: relearn a changed viewer on their next read, and store the result soon after."""

import time
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from threading import Event, Lock

from linkedtv.accounts.database import Database
from linkedtv.accounts.viewers import Viewer, Viewers
from linkedtv.events.backlog import EVERYTHING, Backlog
from linkedtv.events.interest import Interest, InterestReader
from linkedtv.graph.names import ViewerGraphs
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import iri
from linkedtv.profiles.as_triples import interest_node, interest_triples, profile_triples, read_interests
from linkedtv.profiles.learning import learn
from linkedtv.profiles.profile import Profile
from linkedtv.profiles.searches import read_searches
from linkedtv.profiles.stated import Stated, read_stated
from linkedtv.snapshots.keeper import SnapshotKeeper
from linkedtv.snapshots.snapshot import Snapshot

_CACHED_VIEWERS = 2000
_GIVING_WAY = 6
_SETTLING_THREADS = 3


@dataclass
class Sources:
    """What a profile is learned from. The dictionary is replaced, never changed."""

    interests: dict[str, Interest]
    stated: Stated
    stored_version: str | None
    revision: str
    profile: Profile | None = None


class ProfileKeeper:
    """Take a viewer's lock before the store's, never after."""

    def __init__(
        self,
        store: Store,
        database: Database,
        viewers: Viewers,
        snapshots: SnapshotKeeper,
        interest: InterestReader,
        backlog: Backlog,
    ) -> None:
        self._store = store
        self._database = database
        self._viewers = viewers
        self._snapshots = snapshots
        self._interest = interest
        self._backlog = backlog
        self._cache: OrderedDict[str, Sources] = OrderedDict()
        self._cache_lock = Lock()
        self.lock_of = backlog.lock_of
        self._cached_version = snapshots.current.version

    def get(self, viewer: Viewer) -> Profile:
        """The profile, with every acknowledged event in it."""
        with self.lock_of(viewer.iri):
            return self._learned(viewer, self._sources(viewer, set()), self._snapshots.current)

    def sources(self, viewer: Viewer) -> Sources:
        with self.lock_of(viewer.iri):
            return self._sources(viewer, set())

    def edit(self, viewer: Viewer, change: Change, *, observations: bool = False) -> None:
        """Apply a change to what a viewer stated or agreed to or, with the flag, to their past observations."""
        with self.lock_of(viewer.iri):
            self._viewers.get(viewer.id)
            self._backlog.commit(change, {viewer.iri: {EVERYTHING} if observations else set()})
            if sources := self._take_cached(viewer.iri):
                sources.stated = self._stated(viewer)
                self._keep(viewer.iri, sources)
        self._store.sync()

    def forget(self, viewer_iri: str) -> None:
        """Drop all that is held in memory about a viewer."""
        with self.lock_of(viewer_iri):
            self._take_cached(viewer_iri)
            self._backlog.take_unread(viewer_iri)

    def store_due(self, stopping: Event) -> None:
        for viewer_iri in self._backlog.due():
            started = time.monotonic()
            self.settle_one(viewer_iri)
            # While events pour in, they come first. Reads stay fresh either way.
            if self._backlog.last_change > started:
                time.sleep(min(_GIVING_WAY * (time.monotonic() - started), 0.5))
            if stopping.is_set():
                return

    def settle(self, among: set[str] | None = None) -> None:
        """Return once the stored profiles, or those of some viewers' IRIs, reflect all changes so far."""
        waiting = [viewer for viewer in self._backlog.waiting() if among is None or viewer in among]
        # One thread learns while another waits for the store, which lets go of the GIL.
        with ThreadPoolExecutor(_SETTLING_THREADS) as pool:
            list(pool.map(self.settle_one, waiting))

    def settle_one(self, viewer_iri: str) -> None:
        with self.lock_of(viewer_iri):
            if (changed := self._backlog.take_unwritten(viewer_iri)) is None:
                return
            try:
                self._backlog.finish(self._stored_form(viewer_iri, changed), viewer_iri)
            except BaseException:
                self._backlog.note({viewer_iri: changed})
                self._take_cached(viewer_iri)
                raise

    def _stored_form(self, viewer_iri: str, changed: set[str]) -> Change:
        change = Change()
        if (viewer := self._viewers.with_iri(viewer_iri)) is None:
            # The account goes first in an erasure, so this also completes one that a crash cut short.
            self.forget(viewer_iri)
            return change.drop(*ViewerGraphs.of(viewer_iri).all)
        sources = self._sources(viewer, changed)
        snapshot = self._snapshots.current
        sources.stored_version = snapshot.version
        graph, interests = viewer.graphs.interests, sources.interests
        if EVERYTHING in changed or len(changed) > len(interests) / 2:
            self._store.replacing(graph, interest_triples(viewer, interests), change)
        else:
            items = snapshot.index.with_families(changed)
            change.forget(graph, [interest_node(viewer, item) for item in items])
            change.add(
                graph, interest_triples(viewer, {item: interests[item] for item in items & interests.keys()})
            )
        return self._store.replacing(
            viewer.graphs.profile, profile_triples(viewer, self._learned(viewer, sources, snapshot)), change
        )

    def _sources(self, viewer: Viewer, being_stored: set[str]) -> Sources:
        revision = self._backlog.revision(viewer.iri)
        changed, sources = self._backlog.take_unread(viewer.iri), self._take_cached(viewer.iri)
        if sources is None or sources.revision != revision:
            changed = being_stored | self._backlog.unwritten(viewer.iri)
            sources = self._load(viewer, revision, with_interests=EVERYTHING not in changed)
        if changed is not None:
            sources.interests, sources.profile = self._refreshed(viewer, sources.interests, changed), None
        self._keep(viewer.iri, sources)
        return sources

    def _learned(self, viewer: Viewer, sources: Sources, snapshot: Snapshot) -> Profile:
        if (profile := sources.profile) is None or profile.snapshot is not snapshot:
            # The caller's copy of the viewer may be older than their latest answer.
            sensitive = (self._viewers.find(viewer.id) or viewer).consent.sensitive
            profile = sources.profile = learn(sources.interests, sources.stated, snapshot, sensitive)
            if sources.stored_version != snapshot.version:
                self._backlog.schedule(viewer.iri)
        return profile

    def _load(self, viewer: Viewer, revision: str, with_interests: bool) -> Sources:
        version = self._store.select(
            query("profiles/learned-from.rq", profile=viewer.graphs.profile, viewer=iri(viewer.iri))
        )
        interests = read_interests(self._store, viewer) if with_interests else {}
        return Sources(interests, self._stated(viewer), version[0][0] if version else None, revision)

    def _stated(self, viewer: Viewer) -> Stated:
        return replace(read_stated(self._store, viewer), searches=read_searches(self._database, viewer))

    def _refreshed(
        self, viewer: Viewer, interests: dict[str, Interest], changed: set[str]
    ) -> dict[str, Interest]:
        if EVERYTHING in changed:
            return self._interest.of(viewer.graphs.observations)
        if not changed:
            return interests
        items = self._snapshots.current.index.with_families(changed)
        kept = {item: interest for item, interest in interests.items() if item not in items}
        return kept | self._interest.of(viewer.graphs.observations, items)

    def _take_cached(self, viewer_iri: str) -> Sources | None:
        with self._cache_lock:
            return self._cache.pop(viewer_iri, None)

    def _keep(self, viewer_iri: str, sources: Sources) -> None:
        with self._cache_lock:
            self._cache[viewer_iri] = sources
            if len(self._cache) > _CACHED_VIEWERS:
                self._cache.popitem(last=False)
            if self._cached_version != (version := self._snapshots.current.version):
                # Each outdated profile would keep a whole index alive.
                self._cached_version = version
                for cached in self._cache.values():
                    cached.profile = None
