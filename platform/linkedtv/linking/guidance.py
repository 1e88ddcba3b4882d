"""What editors taught the linker, and how it changes the spots of a text."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log

from linkedtv.knowledge.iris import entity_id
from linkedtv.knowledge.names import key_of
from linkedtv.linking.lexicon import Lexicon
from linkedtv.linking.senses import Sense
from linkedtv.linking.spotting import MAX_WORDS, Document, Spot
from linkedtv.linking.traits import Sort, traits_of
from linkedtv.linking.words import Case, Gap

# Well above any sense that the knowledge base offers.
_ACCEPTED = 18.0
_SURE = 1.0


@dataclass(frozen=True, eq=False)
class Guidance:
    """Plain data that the caller keeps. Reuse one instance until something changes: it is indexed once.

    Entities are canonical IRIs. A surface form means an entity if that was accepted more often than rejected,
    and never does if it was rejected more often. A local entity's name counts as accepted once.
    """

    accepted: Mapping[tuple[str, str], int] = field(default_factory=dict)  # by (surface form, entity)
    rejected: Mapping[tuple[str, str], int] = field(default_factory=dict)
    local_names: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by entity

    def rejects(self, spot: Spot, document: Document) -> bool:
        votes = self._votes.get(_key(spot, document))
        return votes is not None and votes[spot.senses[0].traits.entity] < 0

    @cached_property
    def _decisions(self) -> list[tuple[str, str, int]]:
        return [
            *((surface, iri, count) for (surface, iri), count in self.accepted.items()),
            *((surface, iri, -count) for (surface, iri), count in self.rejected.items()),
            *((name, iri, 1) for iri, names in self.local_names.items() for name in names),
        ]

    @cached_property
    def _votes(self) -> dict[str, Counter[str]]:
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for surface, iri, count in self._decisions:
            votes[key_of(surface)][entity_id(iri)] += count
        return dict(votes)

    @cached_property
    def _lower_case(self) -> set[tuple[str, str]]:
        """Only these match in lower case: to accept `Apple` says nothing about `apple`."""
        decisions = self._decisions
        return {
            (key_of(text), entity_id(iri)) for text, iri, count in decisions if count > 0 and text.islower()
        }

    @cached_property
    def _beginnings(self) -> set[str]:
        return {key[:at] for key in self._votes for at, sign in enumerate(key) if sign == " "}


def follow_guidance(
    guidance: Guidance, spots: list[Spot], document: Document, lexicon: Lexicon
) -> list[Spot]:
    """Take rejected senses from the spots, and add spots for what was accepted."""
    for spot in spots:
        if votes := guidance._votes.get(_key(spot, document)):
            spot.senses = tuple(sense for sense in spot.senses if votes[sense.traits.entity] >= 0)
    known = {(spot.first, spot.end): spot.senses for spot in spots}
    decided = []
    for first, last, end, key in _phrases(guidance, document):
        if senses := _accepted_senses(guidance, key, document, range(first, last + 1), lexicon):
            chosen = {sense.traits.entity for sense in senses}
            others = [sense for sense in known.get((first, end), ()) if sense.traits.entity not in chosen]
            decided.append(Spot(first, last, end, (*senses, *others), decided=True))
    # A longer name may cover what editors accepted, as "New York Times" covers "New York", if it is sure.
    taken = {at for spot in decided for at in range(spot.first, spot.last + 1)}
    return decided + [
        spot
        for spot in spots
        if spot.senses and (spot.margin() > _SURE or taken.isdisjoint(range(spot.first, spot.last + 1)))
    ]


def _key(spot: Spot, document: Document) -> str:
    return key_of(document.text[document.words[spot.first].start : spot.end])


def _phrases(guidance: Guidance, document: Document) -> Iterator[tuple[int, int, int, str]]:
    words = document.words
    for first in range(len(words)):
        beginning = ""
        for last, word in enumerate(words[first : first + MAX_WORDS], first):
            if last > first and word.gap is Gap.SENTENCE:
                break
            key = beginning + word.form.key
            if key in guidance._votes:
                yield first, last, word.end, key
            elif word.form.stems and key.endswith("s") and key[:-1] in guidance._votes:
                yield first, last, word.end - 2 * word.form.possessive, key[:-1]
            if key not in guidance._beginnings:
                break
            beginning = key + " "


def _accepted_senses(
    guidance: Guidance, key: str, document: Document, span: range, lexicon: Lexicon
) -> list[Sense]:
    words = [document.words[at] for at in span]
    if all(word.form.stop for word in words):
        return []
    lower = all(word.case is Case.LOWER for word in words)
    senses = []
    for entity, votes in guidance._votes[key].most_common():
        common = (key, entity) in guidance._lower_case
        if votes > 0 and (common or not lower):
            traits = lexicon.traits(entity) or traits_of(entity, {})
            local = not traits.fame and not traits.curated
            senses.append(
                Sense(traits, _ACCEPTED + log(votes), common if local else traits.sort is Sort.CONCEPT)
            )
    return senses
