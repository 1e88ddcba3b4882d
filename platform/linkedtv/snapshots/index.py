"""The published content as a sparse matrix, filled from the results of sparql/recommend/degrees.rq."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from linkedtv.batches import batches
from linkedtv.graph.queries import query
from linkedtv.graph.store import Store
from linkedtv.graph.terms import iris
from linkedtv.snapshots.cards import Card, read_cards
from linkedtv.snapshots.directory import Directory
from linkedtv.snapshots.model import Catalogue, Floats, Numbers
from linkedtv.snapshots.weighing import focus_of

_ITEMS_PER_QUERY = 500


@dataclass(frozen=True, eq=False)
class Index:
    """Never changed, so readers need no lock. A row or column keeps its number in every later index."""

    change: int = 0
    """The last change of content that it reflects."""
    items: list[str] = field(default_factory=list)
    cards: list[Card | None] = field(default_factory=list)
    """None for a row whose item is not published any more."""
    concepts: list[str] = field(default_factory=list)
    degrees: csr_array = field(default_factory=lambda: csr_array((0, 0)))
    focus: Floats = field(default_factory=lambda: np.zeros(0))
    sensitive: frozenset[str] = frozenset()

    @cached_property
    def directory(self) -> Directory:
        return Directory().revised(self.items, self.cards, range(len(self.cards)))

    @property
    def row_of(self) -> dict[str, int]:
        """By IRI, for what is published."""
        return self.directory.row_of

    @property
    def row_of_id(self) -> dict[str, int]:
        return self.directory.row_of_id

    @property
    def chapters_of(self) -> dict[int, list[int]]:
        return self.directory.chapters_of

    @property
    def published(self) -> Floats:
        return self.directory.published

    @property
    def expires(self) -> Floats:
        return self.directory.expires

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {concept: column for column, concept in enumerate(self.concepts)}

    @cached_property
    def by_concept(self) -> csr_array:
        """Concepts by items, so that scoring reads only the concepts of a profile."""
        return csr_array(self.degrees.T)

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(
            self.degrees, self.focus, len(self.row_of), np.diff(self.by_concept.indptr).astype(np.intp)
        )

    @cached_property
    def sensitive_columns(self) -> Numbers:
        return self.columns(self.sensitive)

    @cached_property
    def listed(self) -> NDArray[np.bool_]:
        """Lists hold chapters, and items that have none."""
        listed = self.directory.is_story.copy()
        listed[list(self.chapters_of)] = False
        return listed

    def card(self, row: int) -> Card:
        card = self.cards[row]
        assert card is not None
        return card

    def columns(self, concepts: Iterable[str]) -> Numbers:
        return np.array(
            [self.column_of[concept] for concept in concepts if concept in self.column_of], dtype=np.intp
        )

    def degrees_of(self, row: int) -> tuple[NDArray[np.int32], Floats]:
        """The columns of an item's concepts, and its degree in each."""
        span = slice(*self.degrees.indptr[row : row + 2])
        return self.degrees.indices[span], self.degrees.data[span]

    def holders_of(self, column: int) -> tuple[NDArray[np.int32], Floats]:
        """The rows of a concept's items, and the degree of each."""
        span = slice(*self.by_concept.indptr[column : column + 2])
        return self.by_concept.indices[span], self.by_concept.data[span]

    def with_families(self, items: Iterable[str]) -> set[str]:
        """The items, with the programme and all fellow chapters of each."""
        found = set(items)
        rows = {self.row_of[item] for item in found if item in self.row_of}
        for programme in {self.row_of_id[self.card(row).programme or self.card(row).id] for row in rows}:
            found.update(self.items[row] for row in (programme, *self.chapters_of.get(programme, ())))
        return found


def updated(index: Index, store: Store, items: list[str], change: int) -> Index:
    """A copy of the index in which these items are as the store has them."""
    wanted, addresses, cards = set(items), list(index.items), list(index.cards)
    row_of = {item: row for row, item in enumerate(addresses) if item in wanted}
    column_of, blocks, rows = index.column_of.copy(), [], []
    for batch in batches(items, _ITEMS_PER_QUERY):
        found = read_cards(store, batch)
        batch = [item for item in batch if item in found or item in row_of]
        for item in batch:
            if row_of.setdefault(item, len(cards)) == len(cards):
                addresses.append(item)
                cards.append(None)
            cards[row_of[item]] = found.get(item)
            rows.append(row_of[item])
        blocks.append(_read_degrees(store, batch, column_of))
    stacked = csr_array(
        vstack([widened(block, block.shape[0], len(column_of)) for block in (index.degrees, *blocks)])
    )
    # Each row of the result is the old row, unless a block holds a newer one.
    origin = np.arange(len(cards))
    origin[rows] = len(index.items) + np.arange(len(rows))
    sensitive = frozenset(row[0] for row in store.select(query("knowledge/sensitive-concepts.rq")))
    result = Index(change, addresses, cards, list(column_of), stacked[origin], sensitive=sensitive)
    focus = np.r_[index.focus, np.ones(len(cards) - len(index.items))]
    focus[rows] = [focus_of(np.sort(result.degrees_of(row)[1])) for row in rows]
    result = replace(result, focus=focus)
    # These cached properties are known already, or nearly.
    vars(result).update(directory=index.directory.revised(addresses, cards, rows), column_of=column_of)
    return result


def widened(matrix: csr_array, height: int, width: int) -> csr_array:
    """The same numbers, with empty rows and columns added."""
    pointers = np.pad(matrix.indptr, (0, height - matrix.shape[0]), mode="edge")
    return csr_array((matrix.data, matrix.indices, pointers), shape=(height, width))


def _read_degrees(store: Store, items: list[str], column_of: dict[str, int]) -> csr_array:
    place = {item: number for number, item in enumerate(items)}
    found = store.select(query("recommend/degrees.rq", item=iris(items)))
    rows = np.array([place[row[0]] for row in found], dtype=np.int32)
    # Each kind of store has its own order of results, and ties in learning go by column.
    for concept in sorted({row[1] for row in found if row[1] not in column_of}):
        column_of[concept] = len(column_of)
    columns = np.array([column_of[row[1]] for row in found], dtype=np.int32)
    degrees = np.array([float(row[2]) for row in found])
    return csr_array((degrees, (rows, columns)), shape=(len(items), len(column_of)))
