"""How much a document is about each of its entities."""

from collections import defaultdict
from math import exp, sqrt

from linkedtv.linking.senses import Sense
from linkedtv.linking.spotting import Spot
from linkedtv.linking.traits import Sort

# News names its subject in the headline and the first sentence: about this many words.
_LEAD_WORDS = 30
_LEAD_WEIGHT = 2.0
# Without this floor, which grows with the text, a passing word would stand in for a subject that is unknown.
_LEAST_TOP = 2.4


def saliences(spots: list[Spot], words: int) -> dict[str, float]:
    """From how often and how early an entity is mentioned, relative to the document's main subject."""
    mentions: dict[str, list[Spot]] = defaultdict(list)
    for spot in spots:
        mentions[spot.senses[0].traits.entity].append(spot)
    weights = {
        entity: (len(found) ** 0.75 + _LEAD_WEIGHT * exp(-found[0].first / _LEAD_WORDS))
        * max(_specificity(spot.senses[0], spot) for spot in found)
        for entity, found in mentions.items()
    }
    top = max([_LEAST_TOP + sqrt(words) / 20, *weights.values()])
    return {entity: weight / top for entity, weight in weights.items()}


def degree_of(salience: float, confidence: float) -> float:
    return salience**0.75 * sqrt(confidence)


def _specificity(sense: Sense, spot: Spot) -> float:
    """The starter's concepts are topics of news. Any other single noun is likely to be said in passing."""
    if not sense.common:
        return 1.0
    if sense.traits.curated:
        return 0.7
    return 0.5 if spot.first < spot.last else 0.15 if sense.traits.sort is Sort.CONCEPT else 0.7
