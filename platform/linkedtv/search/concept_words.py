"""Concepts by a word of their name, so that "spielberg" or "comedy" finds a film that has only a title."""

from collections import defaultdict
from threading import Lock

import numpy as np

from linkedtv.engine import Engine
from linkedtv.knowledge.iris import DBR, title_of
from linkedtv.search.words import stems_in, stems_of
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Numbers


class ConceptWords:
    """A DBpedia IRI spells its English name. Columns keep their numbers, so only new ones are read."""

    def __init__(self, _: Engine) -> None:
        self._lock = Lock()
        self._columns: dict[str, list[int]] = defaultdict(list)
        self._read = 0

    def columns(self, index: Index, word: str) -> Numbers:
        with self._lock:
            for column, concept in enumerate(index.concepts[self._read :], self._read):
                if concept.startswith(DBR):
                    name = title_of(concept.removeprefix(DBR))
                    for stem in set(stems_in(name.partition(" (")[0], "en")):
                        self._columns[stem].append(column)
            self._read = max(self._read, len(index.concepts))
            stems = {stem for stems in stems_of(word) for stem in stems}
            found = np.array(
                [column for stem in stems for column in self._columns.get(stem, ())], dtype=np.intp
            )
        return found[found < len(index.concepts)]
