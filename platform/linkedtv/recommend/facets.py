"""Views of an index that only some requests need. Each is built on first use, and goes with its index."""

from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from linkedtv.recommend.index import Index
from linkedtv.recommend.model import Floats, Numbers
from linkedtv.recommend.options import Filters

View = TypeVar("View")


def once_per_index(build: Callable[[Index], View]) -> Callable[[Index], View]:
    built: WeakKeyDictionary[Index, View] = WeakKeyDictionary()

    @wraps(build)
    def view(index: Index) -> View:
        if index not in built:
            built[index] = build(index)
        return built[index]

    return view


class Vectors(NamedTuple):
    """An item's degrees, times `rarity` by column and `scale` by row, are a TF-IDF vector of unit length."""

    rarity: Floats
    scale: Floats


@once_per_index
def vectors_of(index: Index) -> Vectors:
    return _vectors(index, least_items=2)


@once_per_index
def whole_vectors_of(index: Index) -> Vectors:
    """With the concepts that only one item has, which a draft or live text can share."""
    return _vectors(index, least_items=1)


def _vectors(index: Index, least_items: int) -> Vectors:
    catalogue = index.catalogue
    counts = catalogue.items_per_concept
    rarity = np.log((catalogue.item_count + 1) / np.maximum(counts, 1)) * (counts >= least_items)
    return Vectors(rarity, 1 / np.maximum(np.sqrt(index.degrees.power(2) @ rarity**2), 1e-9))


@once_per_index
def rows_by_facet(index: Index) -> dict[tuple[str, str | None], Numbers]:
    rows = defaultdict(list)
    for row, card in enumerate(index.cards):
        if card:
            whole = index.card(index.row_of_id[card.programme]) if card.programme else card
            for kind in {card.kind, whole.kind}:
                rows["kind", kind].append(row)
            for language in {card.lang, card.lang and card.lang.partition("-")[0]}:
                rows["language", language].append(row)
    return {facet: np.array(found, dtype=np.intp) for facet, found in rows.items()}


def matching_rows(index: Index, filters: Filters, among: Numbers | None = None) -> Numbers | None:
    """Those of `among` that pass the filters. None stands for all rows."""
    for facet, values in (("kind", filters.kind), ("language", filters.language)):
        if values:
            known, nothing = rows_by_facet(index), np.empty(0, np.intp)
            rows = np.concatenate([known.get((facet, value), nothing) for value in values])
            among = rows if among is None else among[np.isin(among, rows, kind="table")]
    return among
