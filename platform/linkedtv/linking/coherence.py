"""Senses gain strength from the other entities of their document."""

import re
from collections import Counter

from linkedtv.knowledge.iris import title_of
from linkedtv.knowledge.names import key_of
from linkedtv.linking.senses import Sense
from linkedtv.linking.spotting import Document, Spot
from linkedtv.linking.traits import Sort, Traits

_MOST_WITNESSES = 60
_MAIN_WITNESSES = 5
_ACRONYM = re.compile(r"[A-Z]\.?[A-Z]").search


def favour_coherent(spots: list[Spot], document: Document) -> None:
    named = [spot for spot in spots if spot.senses[0].traits.sort is not Sort.CONCEPT]
    setting = _Setting([spot for spot in named if spot.margin() > 0], document)
    for spot in named:
        if not spot.decided:
            surface = document.text[document.words[spot.first].start : spot.end]
            spot.adjust(setting.changes(surface, spot.senses))


class _Setting:
    """The entities that a document seems to mention, as witnesses for and against each sense."""

    def __init__(self, spots: list[Spot], document: Document) -> None:
        counts = Counter(spot.senses[0].traits.entity for spot in spots)
        traits = {spot.senses[0].traits.entity: spot.senses[0].traits for spot in spots}
        self._witnesses = [traits[entity] for entity, _ in counts.most_common(_MOST_WITNESSES)]
        self._named_in_full = {
            spot.senses[0].traits.entity
            for spot in spots
            if spot.first < spot.last and not spot.senses[0].common
        }
        self._keys = {word.form.key for word in document.words}
        self._places = {
            key_of(witness.title.partition(" (")[0])
            for witness in self._witnesses[:_MAIN_WITNESSES]
            if witness.sort in (Sort.PLACE, Sort.COUNTRY)
        }
        self._changes: dict[tuple[str, ...], list[float]] = {}

    def changes(self, surface: str, senses: tuple[Sense, ...]) -> list[float]:
        key = (surface, *(sense.traits.entity for sense in senses))
        if key not in self._changes:
            # A spot's own first guess is no witness, since its rivals often link to it.
            others = [witness for witness in self._witnesses if witness.entity != key[1]]
            short = " " not in surface and key_of(surface) != key_of(senses[0].traits.title)
            local = any(sense.traits.qualifier in self._places for sense in senses)
            self._changes[key] = [
                self._support(sense.traits, others)
                + 3.0 * (short and sense.traits.entity in self._named_in_full)
                + (self._fit_to_place(sense.traits) if local else 0.0)
                - 9.0 * self._is_out_of_place(surface, sense.traits, others)
                for sense in senses
            ]
        return self._changes[key]

    def _support(self, traits: Traits, witnesses: list[Traits]) -> float:
        entity, neighbours = traits.entity, traits.neighbours
        related = len([one for one in witnesses if one.entity in neighbours or entity in one.neighbours])
        qualified = bool(traits.qualifier) and self._keys.issuperset(traits.qualifier.split())
        return 2.5 * related / (related + 2) + 2.0 * qualified

    def _fit_to_place(self, traits: Traits) -> float:
        """In a story about Hong Kong, the Labour Party is Hong Kong's."""
        return 2.0 if traits.qualifier in self._places else -4.0 if traits.qualifier else 0.0

    def _is_out_of_place(self, surface: str, traits: Traits, witnesses: list[Traits]) -> bool:
        """In a story about Italy alone, the Supreme Court is not that of the United States."""
        if (
            traits.sort not in (Sort.ORGANISATION, Sort.OTHER)
            or not traits.home
            or (traits.curated and not self._places)
        ):
            return False
        country = title_of(traits.home)
        implied = country in traits.title or traits.qualifier in (
            key_of(country),
            key_of(country).rpartition(" of ")[2],
            "uk",
            "us",
        )
        if not implied or country in surface or _ACRONYM(surface):
            return False
        return not any(traits.home in (witness.entity, witness.home) for witness in witnesses)
