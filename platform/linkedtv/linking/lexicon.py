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
_ADJECTIVE = re.compile(r"(an|ish|ese|i|ch|ic|ss|eek|ine|ot|on|isch(e[mnrs]?)?|sche[mnrs]?|er|ern|ers)s?$").search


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
    strength = _SOURCE_STRENGTH[name.source] + 0.4 * traits.fame + 3 * sqrt(share)
    if name.source == kinds.CURATED:
        strength -= min(name.weight, 2) * 1.5
    elif name.source == kinds.FULL and traits.qualifier and name.lang == "en":
        strength -= 1  # Wikipedia gives the bare title to the main meaning
    if phrase.surface.isupper() and phrase.case is not Case.NONE and len(phrase.key) < 6:
        strength -= 0 if spelling.isupper() or name.source == kinds.CASELESS_ALIAS else 4
    concept = traits.sort is Sort.CONCEPT
    fit = _fit_of_concept(phrase, name) if concept else _fit_of_name(phrase, name, traits, spelling)
    if fit is None:
        return None
    return Sense(traits, strength + fit, concept or _is_adjective(phrase, traits))


def _fit_of_concept(phrase: Phrase, name: Name) -> float | None:
    if name.lang != phrase.lang or (phrase.lang == "de" and phrase.case is Case.LOWER and " " not in phrase.key):
        return None
    fit = 1.0 - 0.5 * phrase.inflected
    if phrase.lang == "en" and phrase.case is Case.CAPITAL and not phrase.surface.isupper():
        fit -= 2.5
    return fit


def _fit_of_name(phrase: Phrase, name: Name, traits: Traits, spelling: str) -> float | None:
    single = " " not in phrase.key
    curated = name.source == kinds.CURATED
    if phrase.case is Case.LOWER and not (spelling[0].islower() and (curated or not spelling.islower())):
        return None
    fit = 0.0
    if phrase.inflected:
        fit -= 1 if phrase.lang == "de" and (phrase.surface.endswith("s") or not single or curated) else 3
    if name.lang != phrase.lang and not (name.lang == "en" and name.source in (kinds.FULL, kinds.SHORT)):
        fit -= 1 if name.lang == "en" and not single else 2
    if traits.sort is Sort.WORK and not curated:
        fit -= 2.5 if single else 1.5
    if phrase.case is Case.NONE:
        fit -= 1 if curated else 2.5
    elif phrase.case is Case.INITIAL and single and not curated:
        fit -= 1.5
    return fit


def _is_adjective(phrase: Phrase, traits: Traits) -> bool:
    """`French` and `Germans` point to a country without being its name."""
    return (
        traits.sort is Sort.COUNTRY
        and not phrase.surface.isupper()
        and phrase.lang == "en"
        and bool(_ADJECTIVE(phrase.key))
        and phrase.key not in key_of(traits.title).replace("republic of ", "").split(" and ")
        and not phrase.key.endswith("britain")
    )
