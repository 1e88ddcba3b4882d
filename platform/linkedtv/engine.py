"""One open data folder: the stages of the pipeline, wired together."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cached_property
from threading import RLock
from typing import Any, cast

from linkedtv.accounts.tokens import Tokens
from linkedtv.accounts.viewers import Viewers
from linkedtv.background import Background
from linkedtv.cluster.backlog import SharedBacklog
from linkedtv.cluster.knowledge_age import require_latest_knowledge
from linkedtv.cluster.opening import open_database, open_stores, open_stream, refuse_stranded_data
from linkedtv.cluster.settings import ClusterSettings
from linkedtv.content.library import Library
from linkedtv.content.refreshing import refresh_facts
from linkedtv.events.attention import Heartbeats
from linkedtv.events.backlog import EVERYTHING, Backlog
from linkedtv.events.interest import InterestReader
from linkedtv.events.ledger import Ledger
from linkedtv.events.recorder import Recorder
from linkedtv.folder import DataFolder
from linkedtv.graph.bundled import install_bundled
from linkedtv.graph.changes import ChangeLog, read_mark, write_mark
from linkedtv.graph.embedded import EmbeddedStore
from linkedtv.graph.names import Names
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import iri, iris, text
from linkedtv.graph.vocabulary import GRAPH, LTV
from linkedtv.imports import import_one_at_a_time
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.concepts import Concepts
from linkedtv.linking.guidance import Guidance
from linkedtv.linking.linker import Linker, Mention
from linkedtv.live.choosing import open_inference, open_knowledge, open_linker
from linkedtv.locks import Lock, prepared
from linkedtv.operation.memory import release_memory
from linkedtv.profiles.keeper import ProfileKeeper
from linkedtv.profiles.own_backlog import OwnBacklog
from linkedtv.settings import EngineSettings
from linkedtv.snapshots.keeper import SnapshotKeeper


class Engine:
    """The caller holds the folder's lock for as long as the engine is open."""

    def __init__(self, folder: DataFolder) -> None:
        import_one_at_a_time()
        folder.create()
        self.folder = folder
        self.settings = EngineSettings.load(folder)
        self.names = Names(folder.check_format(self.settings.base))
        self._features: dict[Callable[[Engine], Any], Any] = {}
        self._features_lock = RLock()
        with ExitStack() as opened:
            self._open_storage(opened)
            self.training = self.database.lock("training")
            with (editing := self.database.lock("editing")):
                self._open_content(opened, prepared(editing, self._take_up_news))
                self._open_viewers()
            self.snapshots.take_up_audience(self.training)
            self._bring_up_to_date()
            self._closing = opened.pop_all()
        self.background = Background()
        self._closing.callback(self._finish_work)
        self._start_jobs()

    def _open_storage(self, opened: ExitStack) -> None:
        settings = self._cluster = ClusterSettings.load(self.folder)
        refuse_stranded_data(self.folder, settings)
        self.database = opened.enter_context(closing(open_database(self.folder, settings)))
        self.outside = open_stores(self.database, settings, self.names)
        """The same as `store`, unless that is the embedded one."""
        self.store: Store = opened.enter_context(closing(self.outside or EmbeddedStore(self.folder.store)))
        self.stream = open_stream(self.database, settings)
        if self.stream:
            opened.callback(self.stream.close)

    def _open_content(self, opened: ExitStack, editing: Lock) -> None:
        store = self.store
        self._bundled_version = install_bundled(store, self.folder.bundled)
        self.inference = open_inference(store, self.folder)
        opened.callback(lambda: self.knowledge.close())
        self.concepts = Concepts(store, self.inference)
        self.guidance: Callable[[], Guidance | None] = lambda: None
        self.changes = ChangeLog(store)
        self.library = Library(store, self.names, self.inference, self.link, self.commit_content, editing)
        self.snapshots = SnapshotKeeper(store, self.changes, self.folder.cache / "snapshot.npz")

    def _open_viewers(self) -> None:
        store, database = self.store, self.database
        self.viewers = Viewers(database, self.names)
        self.tokens = Tokens(database)
        self.backlog: Backlog = (
            SharedBacklog(self.outside, database, self._cluster.profile_seconds, self.follow_audience)
            if self.outside
            else OwnBacklog(store)
        )
        heartbeats = Heartbeats(store, alone=not self.outside)
        self.ledger = Ledger(store, database, self.viewers, self.backlog, heartbeats)
        self.recorder = Recorder(store, database, self.viewers, self._published_iri, self.ledger, self.stream)
        self.interest = InterestReader(
            store, LTV[f"{self.settings.interest_rules}Table"], self.settings.interest_window
        )
        self.profiles = ProfileKeeper(
            store, database, self.viewers, self.snapshots, self.interest, self.backlog
        )

    def _start_jobs(self) -> None:
        every = self.background.every
        every(60, self.snapshots.save)
        every(10, release_memory)
        if isinstance(self.store, EmbeddedStore):
            every(1, self.store.sync_sources)
        if self.outside:
            every(0.25, self.follow)
            every(2, self.follow_audience)
            every(2, self.outside.finish_interrupted)
        if not self.stream:
            self.store_profiles_in_background()

    def store_profiles_in_background(self) -> None:
        """With a stream, only the workers do."""
        self.background.every(0.5, lambda: self.profiles.store_due(self.background.stopping))

    def follow(self) -> None:
        """Take up what other processes have changed in the shared graphs."""
        if self.outside and self.outside.has_news():
            with self.library.editing:
                pass

    def follow_audience(self) -> None:
        """The same, and then a model that another process has trained."""
        self.follow()
        self.snapshots.follow_audience()

    @property
    def knowledge(self) -> KnowledgeBase:
        return self.inference.knowledge

    @cached_property
    def linker(self) -> Linker:
        return open_linker(self.knowledge, self.settings.spacy_pipeline, self.folder)

    def link(self, words: str, lang: str | None = None) -> list[Mention]:
        return self.linker.link(words, lang and lang[:2], self.guidance())

    def feature[Feature](self, make: Callable[[Engine], Feature]) -> Feature:
        """The one instance of something that builds on the engine. Its `close`, if any, runs with ours."""
        if make not in self._features:
            with self._features_lock:
                if make not in self._features:
                    self._features[make] = make(self)
        return cast(Feature, self._features[make])

    def commit_content(self, change: Change, items: list[str]) -> None:
        """Apply a change to these items and chapters. The index, and the profiles built on them, follow."""
        if self.outside:
            require_latest_knowledge(self.store, self.folder)
        with self.store.writing:
            observed = self.store.select_each(query("events/observers.rq", item=iris(items)))
            viewers = {row[0].removesuffix("/observations"): {EVERYTHING} for row in observed}
            self.changes.commit(self.backlog.mark(change, viewers), items)
        self.snapshots.catch_up()
        if viewers:
            self.backlog.commit(Change(), viewers)

    def reopen_knowledge(self) -> None:
        """Take up what `kb import` has added."""
        with self.library.editing:
            self._take_up_knowledge()
            self._bring_up_to_date()

    def rederive(self) -> None:
        """Derive facts, degrees, interests and profiles anew from their sources."""
        with self.library.editing:
            self.store.apply(write_mark(Change(), LTV.derivedFrom, text("")))
            self.inference.reset()
            refresh_facts(self.store, self.library, self.inference)
            self.changes.commit(Change(), None)
            self.snapshots.catch_up()
            self.relearn_all()
            self.store.apply(write_mark(Change(), LTV.derivedFrom, text(self._sources_version)), sync=True)

    def relearn_all(self) -> None:
        with self.store.writing:
            viewers = {viewer.iri: {EVERYTHING} for viewer in self.viewers.all()}
            self.backlog.commit(Change(), viewers)
            self.store.apply(write_mark(Change(), LTV.interestSetting, text(self._interest_setting)))

    def close(self) -> None:
        self._closing.close()

    def _finish_work(self) -> None:
        self.background.stop()
        for feature in reversed(self._features.values()):
            if hasattr(feature, "close"):
                feature.close()
        if not self.stream:
            self.profiles.settle()
        self.snapshots.save()

    @property
    def _sources_version(self) -> str:
        return f"{self._bundled_version} {self.knowledge.version}"

    @property
    def _interest_setting(self) -> str:
        return f"{self.interest.table} {self.interest.window}"

    def _bring_up_to_date(self) -> None:
        with self.library.editing:
            if self.outside:
                require_latest_knowledge(self.store, self.folder)
            if read_mark(self.store, LTV.derivedFrom) != self._sources_version:
                self.rederive()
            elif read_mark(self.store, LTV.interestSetting) != self._interest_setting:
                self.relearn_all()

    def _take_up_news(self) -> None:
        """Runs whenever the library's `editing` is taken, so that nobody edits what is out of date."""
        if not self.outside:
            return
        with self.outside.news() as graphs:
            if graphs & {GRAPH.ontology, GRAPH.mappings, GRAPH.curation}:
                self.inference.reset()
            elif graphs & {GRAPH.content, GRAPH.drafts}:
                self.inference.resets += 1
            if graphs:
                if read_mark(self.store, LTV.derivedFrom) != self._sources_version:
                    self._take_up_knowledge()
                self.changes.reread()
                self.snapshots.catch_up()

    def _take_up_knowledge(self) -> None:
        knowledge = open_knowledge(self.folder)
        if knowledge.version == self.knowledge.version:
            knowledge.close()
        else:
            self.inference.reset(knowledge)
            self.__dict__.pop("linker", None)

    def _published_iri(self, item_id: str) -> str | None:
        if item_id not in self.snapshots.current.index.row_of_id:
            self.follow()
        index = self.snapshots.current.index
        if (row := index.row_of_id.get(item_id)) is not None:
            return index.items[row]
        # A player that is still open may name a chapter that an editor has since merged away.
        merged = self.store.select(query("content/replacement.rq", replaced=iri(self.names.item(item_id))))
        return merged[0][0] if merged else None
