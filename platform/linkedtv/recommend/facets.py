"""Views of an index that only some requests need. Each is built on first use, and goes with its index."""

from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from weakref import WeakKeyDictionary

import numpy as np

from linkedtv.recommend.options import Filters
from linkedtv.recommend.tf_idf import Vectors, tf_idf
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Numbers


def once_per_index[View](build: Callable[[Index], View]) -> Callable[[Index], View]:
    built: WeakKeyDictionary[Index, View] = WeakKeyDictionary()

    @wraps(build)
    def view(index: Index) -> View:
        if index not in built:
            built[index] = build(index)
        return built[index]

    return view


@once_per_index
def vectors_of(index: Index) -> Vectors:
    return tf_idf(index.catalogue)


@once_per_index
def whole_vectors_of(index: Index) -> Vectors:
    """With the concepts that only one item has, which a draft or live text can share."""
    return tf_idf(index.catalogue, least_items=1)


@once_per_index
def rows_by_facet(index: Index) -> dict[tuple[str, str | None], Numbers]:
    alike = defaultdict(list)
    for row, card in enumerate(index.cards):
        if card:
            alike[card.kind, card.lang, card.programme].append(row)
    rows: defaultdict[tuple[str, str | None], list[int]] = defaultdict(list)
    for (own_kind, lang, programme), members in alike.items():
        for kind in {own_kind, index.card(index.row_of_id[programme]).kind if programme else own_kind}:
            rows["kind", kind] += members
        for language in {lang, lang and lang.partition("-")[0]}:
            rows["language", language] += members
    return {facet: np.sort(np.array(found, dtype=np.intp)) for facet, found in rows.items()}


def matching_rows(index: Index, filters: Filters, among: Numbers | None = None) -> Numbers | None:
    """Those of `among` that pass the filters. None stands for all rows."""
    for facet, values in (("kind", filters.kind), ("language", filters.language)):
        if values:
            known, nothing = rows_by_facet(index), np.empty(0, np.intp)
            rows = np.concatenate([known.get((facet, value), nothing) for value in values])
            among = rows if among is None else among[np.isin(among, rows, kind="table")]
    return among
