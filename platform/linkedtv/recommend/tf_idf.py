"""Items as TF-IDF vectors over their concepts."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from linkedtv.snapshots.model import Catalogue, Floats, Numbers


class Vectors(NamedTuple):
    """An item's degrees, times `rarity` by column and `scale` by row, are a TF-IDF vector of unit length."""

    rarity: Floats
    scale: Floats

    def rows(self, degrees: csr_array, rows: Numbers) -> csr_array:
        return csr_array(diags_array(self.scale[rows]) @ degrees[rows].multiply(self.rarity))


def tf_idf(catalogue: Catalogue, least_items: int = 2) -> Vectors:
    """By default without the concepts that no two items share."""
    counts = catalogue.items_per_concept
    rarity = np.log((catalogue.item_count + 1) / np.maximum(counts, 1)) * (counts >= least_items)
    return Vectors(rarity, 1 / np.maximum(np.sqrt(catalogue.degrees.power(2) @ rarity**2), 1e-9))
