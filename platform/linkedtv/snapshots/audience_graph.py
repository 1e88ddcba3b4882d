"""The audience model as graph data."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from linkedtv.graph.names import digest
from linkedtv.graph.queries import query
from linkedtv.graph.store import Store
from linkedtv.graph.terms import Term, Triple, describe, iri, iris, number, triple
from linkedtv.graph.vocabulary import LTV, WO
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Audience, Floats
from linkedtv.snapshots.weighing import two_digits


def rounded(audience: Audience) -> Audience:
    """Neighbours with the same two digits share a node, which saves two triples in three."""
    neighbours = audience.neighbours.astype(np.float64)
    neighbours.eliminate_zeros()
    neighbours.data = two_digits(neighbours.data)
    return Audience(neighbours, np.round(audience.prior, 6), np.round(audience.taste, 6))


def audience_triples(audience: Audience, index: Index) -> Iterator[Triple]:
    items = [iri(item) for item in index.items]
    for row in np.flatnonzero(audience.prior):
        yield triple(items[row], LTV.prior, number(audience.prior[row]))
    for column in np.flatnonzero(audience.taste):
        yield triple(iri(index.concepts[column]), LTV.taste, number(audience.taste[column]))
    matrix = audience.neighbours
    for row in np.flatnonzero(np.diff(matrix.indptr)):
        span = slice(*matrix.indptr[row : row + 2])
        groups = defaultdict(list)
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
