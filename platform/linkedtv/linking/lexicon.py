"""The senses of a phrase, each with its strength before any context is known.

Strengths are log-odds: one more makes a sense e times as likely as a rival.
"""

import re
from collections import defaultdict
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from linkedtv.knowledge import layer as kinds
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.iris import title_of
from linkedtv.knowledge.layer import Name
from linkedtv.knowledge.names import key_of
from linkedtv.linking.languages import TITLES
from linkedtv.linking.traits import Sort, Traits, traits_of
from linkedtv.linking.words import Case

MAX_SENSES = 8
_MOST_NAMES = 200
_RARE_ANCHOR = 0.02
_SOURCE_STRENGTH = {
    kinds.CURATED: 6.0,
    kinds.FULL: 2.0,
    kinds.ALIAS: 1.0,
    kinds.CASELESS_ALIAS: 0.5,
    kinds.SHORT: 0.5,
    kinds.ANCHOR: -1.5,
}
_ADJECTIVES = {
    "en": re.compile(r"(an|ish|ese|i|ch|ic|ss|eek|ine|ot|on|er|ard)s?$").search,
    "de": re.compile(r"(sch(e[mnrs]?)?|er[ns]?|[st]en)$").search,
}
_DIRECTIONS = ("north", "south", "east", "west", "nord", "sud", "ost", "mitte")
_VERB_OR_ADVERB = ("ed", "ing", "ly")


class Phrase(NamedTuple):
    """Words of a text, as far as their senses depend on them."""

    key: str
    surface: str
    lang: str
    case: Case
    inflected: bool


class Sense(NamedTuple):
    traits: Traits
    strength: float
    common: bool  # the phrase is a common noun or an adjective, and no proper name


class Lexicon:
    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self.probe = lru_cache(200_000)(self._probe)
        self.senses = lru_cache(50_000)(self._senses)
        self.traits = lru_cache(30_000)(self._traits)
        self.is_given_name = lru_cache(20_000)(knowledge.is_given_name)

    def _probe(self, key: str) -> tuple[list[Name], bool]:
        """The names under a key that are worth weighing, and whether longer keys begin with it."""
        names, continues = self._knowledge.names(key)
        if len(names) > 1:
            least = _RARE_ANCHOR * sum(name.weight for name in names if name.source == kinds.ANCHOR) / 2
            names = [name for name in names if name.source != kinds.ANCHOR or name.weight >= least]
            names = sorted(names, key=lambda name: name.source == kinds.SHORT)[:_MOST_NAMES]
        return names, continues

    def _traits(self, entity: str) -> Traits | None:
        """None for a disambiguation page."""
        entity = self._knowledge.resolve(entity)
        facts = self._knowledge.facts(entity)
        if kinds.MEANING in facts or entity.endswith(("(disambiguation)", "name)", "(Begriffsklärung)")):
            return None
        return traits_of(entity, facts)

    def _senses(self, phrase: Phrase) -> tuple[Sense, ...]:
        names = [name for name in self.probe(phrase.key)[0] if _may_match(phrase, name)]
        shares = self._anchor_shares(phrase, names)
        best: dict[str, Sense] = {}
        for name in names:
            traits = self.traits(name.entity)
            if traits and (sense := _weigh(phrase, name, traits, shares.get(traits.entity, 0))):
                rival = best.get(traits.entity)
                if not rival or sense.strength > rival.strength:
                    best[traits.entity] = sense
        return tuple(sorted(best.values(), key=lambda sense: -sense.strength)[:MAX_SENSES])

    def _anchor_shares(self, phrase: Phrase, names: list[Name]) -> dict[str, float]:
        """How often Wikipedia's links with this text lead to each entity."""
        anchors = [name for name in names if name.source == kinds.ANCHOR]
        anchors = [name for name in anchors if name.lang == phrase.lang] or anchors
        total = max(1.0, sum(name.weight for name in anchors))
        shares: dict[str, float] = defaultdict(float)
        for name in anchors:
            shares[self._knowledge.resolve(name.entity)] += name.weight / total
        return shares


def _may_match(phrase: Phrase, name: Name) -> bool:
    """Tests of spelling alone, which spare looking the entity up."""
    if name.source == kinds.CASELESS_ALIAS:
        return not phrase.surface.endswith(("'s", "’s"))
    spelling = name.spelling or title_of(name.entity)
    if phrase.surface.endswith(("'s", "’s")) and not spelling.endswith(("'s", "’s")):
        return False
    if phrase.case is Case.NONE:
        return True
    if spelling.isupper() and " " not in spelling and not phrase.surface.rstrip("s").isupper():
        return spelling.lower() == phrase.key and len(spelling) > 3 and phrase.case is not Case.LOWER
    if phrase.case is Case.LOWER:
        return spelling[0].islower() or (spelling[1:].islower() and name.source < kinds.ANCHOR)
    return True


def _weigh(phrase: Phrase, name: Name, traits: Traits, share: float) -> Sense | None:
    spelling = name.spelling or title_of(name.entity)
    concept = traits.sort is Sort.CONCEPT
    fit = _fit_of_concept(phrase, name, traits) if concept else _fit_of_name(phrase, name, traits, spelling)
    if fit is None:
        return None
    if concept and phrase.case is Case.NONE:
        share = 0  # links to "Left" say nothing about "left"
    strength = _SOURCE_STRENGTH[name.source] + 0.4 * traits.fame + 3 * sqrt(share) + fit
    if name.source == kinds.CURATED:
        strength -= min(name.weight, 2) * 1.5
    elif len(phrase.key) < 3:
        strength -= 3
    if phrase.surface.isupper() and phrase.case is not Case.NONE and len(phrase.key) < 6:
        strength -= 0 if spelling.isupper() else 1 if name.source == kinds.CASELESS_ALIAS else 4
    return Sense(traits, strength, concept or _is_no_proper_name(phrase, traits))


def _fit_of_concept(phrase: Phrase, name: Name, traits: Traits) -> float | None:
    single = " " not in phrase.key
    if name.lang != phrase.lang or (phrase.lang == "de" and phrase.case is Case.LOWER and single):
        return None
    fit = 1.0 - 0.5 * phrase.inflected
    if phrase.lang == "en" and phrase.case is Case.CAPITAL and not phrase.surface.isupper():
        fit -= 4.0 if single else 2.5
    if single and name.source == kinds.SHORT:
        fit -= 2.0  # "order" hardly ever means Order_(biology)
    elif single and name.source in (kinds.ALIAS, kinds.CASELESS_ALIAS):
        fit -= _doubt_of_alias(phrase.key, traits.title.lower())
    return fit


def _doubt_of_alias(word: str, title: str) -> float:
    """Wikipedia redirects "long" to Longitude and "putting" to Golf, but also "homeopathic" to Homeopathy."""
    if len(word) > 6 and word[:6] == title[:6] and " " not in title:
        return 0.0
    return 0.5 if len(word) > 7 and not word.endswith(_VERB_OR_ADVERB) else 3.5


def _fit_of_name(phrase: Phrase, name: Name, traits: Traits, spelling: str) -> float | None:
    single = " " not in phrase.key
    curated = name.source == kinds.CURATED
    if phrase.case is Case.LOWER and not (spelling[0].islower() and (curated or not spelling.islower())):
        return None
    if (
        _ends_in_lower_case(phrase)
        and spelling.rpartition(" ")[2].istitle()
        and traits.sort is not Sort.PLACE
    ):
        return None
    if phrase.key in TITLES or phrase.key in _DIRECTIONS:
        return None
    if phrase.inflected and not _may_inflect(phrase, traits):
        return None
    fit = -1.0 * phrase.inflected
    if name.lang != phrase.lang and not (name.lang == "en" and name.source in (kinds.FULL, kinds.SHORT)):
        fit -= 1 if name.lang == "en" and not single else 2
    if phrase.case is Case.NONE:
        fit -= 1 if curated or (not single and traits.sort is not Sort.WORK) else 3
    return fit if curated else fit - _chance_of_accident(phrase, name, traits)


def _chance_of_accident(phrase: Phrase, name: Name, traits: Traits) -> float:
    """Almost any word or phrase is also the title of a song, or the name of something small."""
    if " " in phrase.key:
        qualified = name.source == kinds.SHORT and traits.qualifier
        return 1.5 * (traits.sort is Sort.WORK) + 1.0 * bool(qualified)
    chance = 1.5 * (phrase.case is Case.INITIAL) + 2.5 * (traits.sort in (Sort.WORK, Sort.VEHICLE))
    if name.source == kinds.FULL and name.lang == "de" and traits.sort in (Sort.PLACE, Sort.ORGANISATION):
        chance -= 1.5  # were it also a common noun, German Wikipedia would have qualified the title
    if traits.sort is Sort.OTHER and phrase.surface.istitle():
        chance += 1.5 if phrase.lang == "de" else 0.5
    return chance


def _may_inflect(phrase: Phrase, traits: Traits) -> bool:
    """Beyond the genitive, only adjectives, peoples and names of several words have endings."""
    if " " in phrase.key or traits.sort is Sort.COUNTRY or phrase.case is Case.LOWER:
        return True
    return (
        phrase.surface.endswith("s")
        and (phrase.lang == "de" or traits.curated)
        or (traits.sort is Sort.PLACE and traits.curated and phrase.lang == "de")
    )


def _ends_in_lower_case(phrase: Phrase) -> bool:
    return phrase.case is Case.CAPITAL and phrase.surface.rpartition(" ")[2].islower()


def _is_no_proper_name(phrase: Phrase, traits: Traits) -> bool:
    """`French`, `Germans` and `the Carter administration` point to a named thing without being its name."""
    if " " in phrase.key and _ends_in_lower_case(phrase):
        return traits.sort is not Sort.PLACE and phrase.key != key_of(traits.title)
    if traits.sort not in (Sort.COUNTRY, Sort.PLACE) or phrase.lang not in _ADJECTIVES:
        return False
    word = key_of(phrase.surface).rpartition(" ")[2]
    own = f"{key_of(traits.title)} {key_of(traits.german)}".split()
    return word not in own and word.removesuffix("s") not in own and bool(_ADJECTIVES[phrase.lang](word))
