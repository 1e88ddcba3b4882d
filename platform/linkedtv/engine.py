"""One open data folder: the stages of the pipeline, wired together."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from threading import RLock
from typing import Any, TypeVar, cast

from linkedtv.accounts.database import Database
from linkedtv.accounts.tokens import Tokens
from linkedtv.accounts.viewers import Viewers
from linkedtv.background import Background
from linkedtv.content.library import Library
from linkedtv.content.refreshing import refresh_facts
from linkedtv.events.interest import InterestReader
from linkedtv.events.recorder import Recorder
from linkedtv.folder import DataFolder
from linkedtv.graph.bundled import install_bundled
from linkedtv.graph.changes import ChangeLog, read_mark, write_mark
from linkedtv.graph.embedded import EmbeddedStore
from linkedtv.graph.names import Names
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change
from linkedtv.graph.terms import iri, iris, text
from linkedtv.graph.vocabulary import LTV
from linkedtv.imports import import_one_at_a_time
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.concepts import Concepts
from linkedtv.linking.guidance import Guidance
from linkedtv.linking.linker import Linker, Mention
from linkedtv.live.choosing import open_inference, open_knowledge, open_linker
from linkedtv.profiles.backlog import EVERYTHING, Backlog
from linkedtv.profiles.keeper import ProfileKeeper
from linkedtv.recommend.keeper import SnapshotKeeper
from linkedtv.settings import EngineSettings

Feature = TypeVar("Feature")


class Engine:
    """The caller holds the folder's lock for as long as the engine is open."""

    def __init__(self, folder: DataFolder) -> None:
        import_one_at_a_time()
        folder.create()
        self.folder = folder
        self.settings = EngineSettings.load(folder)
        self.names = Names(folder.check_format(self.settings.base))
        self.training = RLock()
        self._features: dict[Callable[[Engine], Any], Any] = {}
        self._features_lock = RLock()
        with ExitStack() as opened:
            self._open(opened)
            self._bring_up_to_date()
            self._closing = opened.pop_all()
        self.background = Background()
        self.background.every(1, self.store.sync_sources)
        self.background.every(0.5, self.profiles.store_due)
        self.background.every(60, self.snapshots.save)

    def _open(self, opened: ExitStack) -> None:
        self.store = store = EmbeddedStore(self.folder.store)
        opened.callback(store.close)
        self.database = Database(self.folder.accounts)
        opened.callback(self.database.close)
        self._bundled_version = install_bundled(store, self.folder.bundled)
        self.viewers = Viewers(self.database, self.names)
        self.tokens = Tokens(self.database)
        self.inference = open_inference(store, self.folder)
        opened.callback(lambda: self.knowledge.close())
        self.concepts = Concepts(store, self.inference)
        self.guidance: Callable[[], Guidance | None] = lambda: None
        self.changes = ChangeLog(store)
        self.library = Library(store, self.names, self.inference, self.link, self.commit_content)
        self.snapshots = SnapshotKeeper(store, self.changes, self.folder.cache / "snapshot.npz")
        self.backlog = Backlog(store)
        self.recorder = Recorder(store, self.database, self.viewers, self._published_iri, self.backlog.commit)
        self.interest = InterestReader(
            store, LTV[f"{self.settings.interest_rules}Table"], self.settings.interest_window
        )
        self.profiles = ProfileKeeper(
            store, self.database, self.viewers, self.snapshots, self.interest, self.backlog
        )

    @property
    def knowledge(self) -> KnowledgeBase:
        return self.inference.knowledge

    @cached_property
    def linker(self) -> Linker:
        return open_linker(self.knowledge, self.settings.spacy_pipeline, self.folder)

    def link(self, words: str, lang: str | None = None) -> list[Mention]:
        return self.linker.link(words, lang and lang[:2], self.guidance())

    def feature(self, make: Callable[["Engine"], Feature]) -> Feature:
        """The one instance of something that builds on the engine. Its `close`, if any, runs with ours."""
        if make not in self._features:
            with self._features_lock:
                if make not in self._features:
                    self._features[make] = make(self)
        return cast(Feature, self._features[make])

    def commit_content(self, change: Change, items: list[str]) -> None:
        """Apply a change to these items and chapters. The index, and the profiles built on them, follow."""
        with self.store.writing:
            observed = self.store.select(query("events/observers.rq", item=iris(items)))
            viewers = {row[0].removesuffix("/observations"): {EVERYTHING} for row in observed}
            self.changes.commit(self.backlog.mark(change, viewers), items)
        self.snapshots.catch_up()
        if viewers:
            self.backlog.commit(Change(), viewers)

    def reopen_knowledge(self) -> None:
        """Take up what `kb import` has added."""
        with self.library.editing:
            knowledge = open_knowledge(self.folder)
            if knowledge.version != self.knowledge.version:
                self.inference.reset(knowledge)
                self.__dict__.pop("linker", None)
                self.rederive()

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
        change = write_mark(Change(), LTV.interestSetting, text(self._interest_setting))
        self.backlog.commit(change, {viewer.iri: {EVERYTHING} for viewer in self.viewers.all()})

    def close(self) -> None:
        with self._closing:
            self.background.stop()
            for feature in reversed(self._features.values()):
                if hasattr(feature, "close"):
                    feature.close()
            self.profiles.settle()
            self.snapshots.save()

    @property
    def _sources_version(self) -> str:
        return f"{self._bundled_version} {self.knowledge.version}"

    @property
    def _interest_setting(self) -> str:
        return f"{self.interest.table} {self.interest.window}"

    def _bring_up_to_date(self) -> None:
        if read_mark(self.store, LTV.derivedFrom) != self._sources_version:
            self.rederive()
        elif read_mark(self.store, LTV.interestSetting) != self._interest_setting:
            self.relearn_all()

    def _published_iri(self, item_id: str) -> str | None:
        index = self.snapshots.current.index
        if (row := index.row_of_id.get(item_id)) is not None:
            return index.items[row]
        # A player that is still open may name a chapter that an editor has since merged away.
        merged = self.store.select(query("content/replacement.rq", replaced=iri(self.names.item(item_id))))
        return merged[0][0] if merged else None
