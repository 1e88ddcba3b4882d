"""How much a document is about each of its entities."""

from collections import Counter
from math import exp, sqrt
from typing import NamedTuple

from linkedtv.linking.spotting import Spot
from linkedtv.linking.traits import Sort

# News names its subject in the headline and the first sentence: about this many words.
_LEAD_WORDS = 30
_LEAD_WEIGHT = 2.0
# Without this floor, which grows with the text, a passing word would stand in for a subject that is unknown.
_LEAST_TOP = 2.4


class Occurrence(NamedTuple):
    entity: str
    position: int  # in words
    specificity: float  # 1 for a name, less for a common noun


def saliences(spots: list[Spot], words: int) -> dict[str, float]:
    occurrences = [Occurrence(spot.senses[0].traits.entity, spot.first, _specificity(spot)) for spot in spots]
    return saliences_of(occurrences, words)


def saliences_of(occurrences: list[Occurrence], words: int) -> dict[str, float]:
    """From how often and how early an entity is mentioned, relative to the document's main subject."""
    counts = Counter(entity for entity, _, _ in occurrences)
    firsts = {entity: position for entity, position, _ in reversed(occurrences)}
    specificity = dict(sorted((entity, value) for entity, _, value in occurrences))
    weights = {
        entity: (count**0.75 + _LEAD_WEIGHT * exp(-firsts[entity] / _LEAD_WORDS)) * specificity[entity]
        for entity, count in counts.items()
    }
    top = max([_LEAST_TOP + sqrt(words) / 20, *weights.values()])
    return {entity: weight / top for entity, weight in weights.items()}


def degree_of(salience: float, confidence: float) -> float:
    return float(salience**0.75) * sqrt(confidence)


def _specificity(spot: Spot) -> float:
    """The starter's concepts are topics of news. Any other single noun is likely to be said in passing."""
    sense = spot.senses[0]
    if not sense.common:
        return 1.0
    if sense.traits.curated:
        return 0.7
    return 0.5 if spot.first < spot.last else 0.15 if sense.traits.sort is Sort.CONCEPT else 0.7
