"""The audience model as graph data."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from linkedtv.batches import batches
from linkedtv.graph.names import digest
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import Term, Triple, describe, iri, iris, number, triple
from linkedtv.graph.vocabulary import GRAPH, LTV, WO
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Audience, Floats
from linkedtv.snapshots.weighing import two_digits

_ITEMS_PER_PART = 100
_TRIPLES_PER_WRITE = 200_000


def rounded(audience: Audience) -> Audience:
    """Neighbours with the same two digits share a node, which saves two triples in three."""
    neighbours = audience.neighbours.astype(np.float64)
    neighbours.eliminate_zeros()
    neighbours.data = two_digits(neighbours.data)
    return Audience(neighbours, np.round(audience.prior, 6), np.round(audience.taste, 6))


def write_audience(store: Store, index: Index, audience: Audience, stored: Audience | None) -> None:
    """Where the graph should hold the model `stored`, only the differences are written.

    A refit after an erasure changes few links, and removing a triple costs more than adding one.
    """
    if stored is None or not _revise(store, index, stored, audience):
        store.empty(GRAPH.audience)
        for triples in batches(chain.from_iterable(_parts(audience, index)), _TRIPLES_PER_WRITE):
            store.bulk_add(GRAPH.audience, triples)


def _revise(store: Store, index: Index, stored: Audience, audience: Audience) -> bool:
    """Returns whether the graph is right now. It is not if it held more or less than `stored`."""
    size = 0
    added: list[Triple] = []
    for old, new in zip(map(set, _parts(stored, index)), map(set, _parts(audience, index)), strict=True):
        size += len(new)
        if outdated := old - new:
            store.apply(Change().remove(GRAPH.audience, outdated), derived=True)
        added += new - old
        if len(added) >= _TRIPLES_PER_WRITE:
            store.bulk_add(GRAPH.audience, added)
            added = []
    store.bulk_add(GRAPH.audience, added)
    return int(store.select(query("graph/size.rq", graph=GRAPH.audience))[0][0]) == size


def _parts(audience: Audience, index: Index) -> Iterator[list[Triple]]:
    """The model's triples. Those about one concept or item are in the same part for any model."""
    yield [
        triple(iri(index.concepts[column]), LTV.taste, number(audience.taste[column]))
        for column in np.flatnonzero(audience.taste)
    ]
    items = [iri(item) for item in index.items]
    for rows in batches(range(len(items)), _ITEMS_PER_PART):
        yield [line for row in rows for line in _item_triples(audience, items, row)]


def _item_triples(audience: Audience, items: list[Term], row: int) -> Iterator[Triple]:
    if prior := audience.prior[row]:
        yield triple(items[row], LTV.prior, number(prior))
    matrix, groups = audience.neighbours, defaultdict(list)
    span = slice(*matrix.indptr[row : row + 2])
    for neighbour, weight in zip(matrix.indices[span].tolist(), matrix.data[span].tolist(), strict=True):
        groups[weight].append((LTV.item, items[neighbour]))
    for weight, members in groups.items():
        group = iri(f"urn:linkedtv:neighbours:{digest(items[row], str(weight))}")
        yield triple(items[row], LTV.neighbours, group)
        yield from describe(group, (WO.weight_value, number(weight)), *members)


def read_audience(store: Store, index: Index) -> Audience:
    row_of, size = index.row_of, len(index.items)
    sources, targets, weights = [], [], []
    for source, weight, items in store.select(query("recommend/neighbours.rq", source=iris(row_of))):
        rows = [row_of[item] for item in items.split() if item in row_of]
        sources += [row_of[source]] * len(rows)
        targets += rows
        weights += [float(weight)] * len(rows)
    places = (np.array(sources, dtype=np.int32), np.array(targets, dtype=np.int32))
    return Audience(
        csr_array((np.array(weights), places), shape=(size, size)),
        _values(store, LTV.prior, row_of, size),
        _values(store, LTV.taste, index.column_of, len(index.concepts)),
    )


def _values(store: Store, measure: Term, places: dict[str, int], size: int) -> Floats:
    values = np.zeros(size)
    for subject, value in store.select(query("recommend/audience-values.rq", measure=measure)):
        if subject in places:
            values[places[subject]] = float(value)
    return values
