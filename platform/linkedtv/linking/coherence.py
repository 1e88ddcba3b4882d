"""Senses gain strength from the other entities of their document."""

from collections import Counter

from linkedtv.linking.spotting import Document, Spot
from linkedtv.linking.traits import Sort, Traits

_MOST_WITNESSES = 60
_SURE = 4.0


def favour_coherent(spots: list[Spot], document: Document) -> None:
    named = [spot for spot in spots if spot.senses[0].traits.sort is not Sort.CONCEPT]
    counts = Counter(spot.senses[0].traits.entity for spot in named if spot.margin() > 0)
    traits = {spot.senses[0].traits.entity: spot.senses[0].traits for spot in named}
    witnesses = [traits[entity] for entity, _ in counts.most_common(_MOST_WITNESSES)]
    keys = {word.form.key for word in document.words}
    support: dict[tuple[str, str], float] = {}
    for spot in named:
        if spot.decided or (len(spot.senses) == 1 and spot.margin() > _SURE):
            continue
        # A spot's own first guess is no witness, since its rivals often link to it.
        guess = spot.senses[0].traits.entity
        for sense in spot.senses:
            if (sense.traits.entity, guess) not in support:
                others = [witness for witness in witnesses if witness.entity != guess]
                support[sense.traits.entity, guess] = _support(sense.traits, others, keys)
        spot.adjust([support[sense.traits.entity, guess] for sense in spot.senses])


def _support(traits: Traits, witnesses: list[Traits], keys: set[str]) -> float:
    related = sum(
        witness.entity in traits.neighbours or traits.entity in witness.neighbours for witness in witnesses
    )
    qualified = bool(traits.qualifier) and keys.issuperset(traits.qualifier.split())
    return 2.5 * related / (related + 2) + 2.0 * qualified
