"""The `lifr` strategy: what the reasoner makes of a KRSS profile, for all items at once."""

from collections.abc import Mapping, Sequence

import numpy as np

from linkedtv.lifr.profile import strongest
from linkedtv.lifr.reasoner import CLASH_DEGREE
from linkedtv.snapshots.model import Catalogue, Floats


def match(
    catalogue: Catalogue, weights: Mapping[int, float], rules: Sequence[tuple[tuple[int, ...], float]]
) -> Floats:
    """Each item's strongest interest less its strongest disinterest, or -1 where the two clash.

    A concept's weight also scales its degree inside a rule, as it does in the reasoner.
    """
    kept = dict(strongest(weights.items()))
    conjunctions = strongest(rules)
    columns = sorted({*kept, *(concept for concepts, _ in conjunctions for concept in concepts)})
    by_concept = catalogue.degrees[:, columns].tocsc()
    positions = {concept: position for position, concept in enumerate(columns)}
    interest, disinterest = np.zeros((2, catalogue.degrees.shape[0]))

    def weighted(concept: int) -> Floats:
        span = slice(*by_concept.indptr[positions[concept] : positions[concept] + 2])
        degrees = np.zeros(len(interest))
        degrees[by_concept.indices[span]] = by_concept.data[span] * abs(kept.get(concept, 1.0))
        return degrees

    for concept, weight in kept.items():
        side = interest if weight > 0 else disinterest
        np.maximum(side, weighted(concept), out=side)
    for concepts, weight in conjunctions:
        side = interest if weight > 0 else disinterest
        np.maximum(side, abs(weight) * np.minimum.reduce([weighted(part) for part in concepts]), out=side)
    refuted = (np.minimum(interest, disinterest) > 0) & (np.maximum(interest, disinterest) >= CLASH_DEGREE)
    return np.where(refuted, -1.0, interest - disinterest)
