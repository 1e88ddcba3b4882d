"""What editors' decisions and local entities teach the linker."""

from collections import Counter
from collections.abc import Iterator
from threading import Lock

from linkedtv.content.as_triples import surface_forms
from linkedtv.content.document import Document
from linkedtv.engine import Engine
from linkedtv.graph.queries import query
from linkedtv.graph.terms import address_of
from linkedtv.graph.vocabulary import LTV
from linkedtv.linking.guidance import Guidance

Vote = tuple[str, str, bool]
"""Words, an entity, and whether it was rejected for them."""


class Teaching:
    """The votes are read once, and then follow each revision."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._lock = Lock()
        self._votes: Counter[Vote] = Counter()
        self._local_names: dict[str, list[str]] = {}
        self._guidance: Guidance | None = None
        self._resets: int | None = None
        engine.library.watchers.append(self._follow)

    def guidance(self) -> Guidance | None:
        self._load()
        with self._lock:
            if self._guidance is None and (self._votes or self._local_names):
                accepted, rejected = (
                    {vote[:2]: count for vote, count in self._votes.items() if vote[2] is side}
                    for side in (False, True)
                )
                self._guidance = Guidance(accepted, rejected, self._local_names)
            return self._guidance

    def local_names(self) -> dict[str, list[str]]:
        self._load()
        return self._local_names

    def learn_name(self, entity: str, name: str) -> None:
        self._load()
        with self._lock:
            self._local_names, self._guidance = self._local_names | {entity: [name]}, None

    def _load(self) -> None:
        engine = self._engine
        if self._resets == engine.inference.resets:
            return
        with engine.library.editing, self._lock:
            rejects = address_of(LTV.rejects)
            rows = engine.store.select(query("content/votes.rq"))
            votes = {
                (words, entity, verdict == rejects): int(count) for words, entity, verdict, count in rows
            }
            names: dict[str, list[str]] = {}
            for entity, label in engine.store.select(query("content/local-entities.rq")):
                names.setdefault(entity, []).append(label)
            self._votes, self._local_names, self._guidance = Counter(votes), names, None
            self._resets = engine.inference.resets

    def _follow(self, old: Document | None, new: Document | None) -> None:
        before, after = Counter(_votes_in(old)), Counter(_votes_in(new))
        if before != after:
            with self._lock:
                self._votes, self._guidance = self._votes + after - before, None


def _votes_in(document: Document | None) -> Iterator[Vote]:
    if document is None:
        return
    decisions = [
        (part_id, note)
        for part_id, notes in document.annotations.items()
        for note in notes
        if note.maker == "editor"
    ]
    texts = document.texts() if decisions else {}
    for part_id, note in decisions:
        yield from ((words, note.entity, note.rejected) for words in surface_forms(note, texts[part_id]))
