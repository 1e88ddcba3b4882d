"""How strongly a phrase suggests an entity, before any context is known.

Strengths are log-odds: one more makes a sense e times as likely as a rival.
"""

import re
from math import sqrt
from typing import NamedTuple
from unicodedata import normalize

from linkedtv.knowledge import layer as kinds
from linkedtv.knowledge.iris import title_of
from linkedtv.knowledge.layer import Name
from linkedtv.knowledge.names import LEGAL_FORMS, key_of
from linkedtv.linking.languages import DIRECTIONS, RANKS, TITLES
from linkedtv.linking.traits import WORK_QUALIFIER, Sort, Traits
from linkedtv.linking.words import Case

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
_ABSTRACT = re.compile(r"[A-Z][a-z]{3,}([st]ion(al)?|ment|ity|[tu]ry|ial|ism|[ae]nce|ure)").fullmatch
_SOLE_BEARER = 4.0
_UMLAUTS = re.compile("\u0308").findall
_POSSESSIVE = ("'s", "’s")
_NO_NOUN = ("ed", "ing", "ly", "ous", "ical", "ive", "able", "ible", "ful", "less")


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


def may_match(phrase: Phrase, name: Name) -> bool:
    """Tests of spelling alone, which spare looking the entity up."""
    possessive = phrase.surface.endswith(_POSSESSIVE)
    if name.source == kinds.CASELESS_ALIAS:
        return not possessive
    spelling = name.spelling or title_of(name.entity)
    if possessive and not spelling.endswith(_POSSESSIVE):
        return False
    # One word hardly ever means a song, nor does "order" mean Order_(biology).
    bare = name.source == kinds.SHORT and " " not in phrase.key
    if bare and (phrase.case is Case.LOWER or WORK_QUALIFIER.search(title_of(name.entity).rstrip(")"))):
        return False
    if phrase.case is Case.NONE:
        return True
    if spelling.isupper() and " " not in spelling and not phrase.surface.rstrip("s").isupper():
        return spelling.lower() == phrase.key and len(spelling) > 3 and phrase.case is not Case.LOWER
    if phrase.case is Case.LOWER:
        english = name.lang == "en" and spelling[1:].islower() and name.source < kinds.ANCHOR
        return spelling[0].islower() or english or (phrase.lang == "de" and " " in phrase.key)
    return True


def weigh(phrase: Phrase, name: Name, traits: Traits, share: float) -> Sense | None:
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
        strength -= 3.5
    if phrase.surface.isupper() and phrase.case is not Case.NONE and len(phrase.key) < 6:
        strength -= 0 if spelling.isupper() else 1 if name.source == kinds.CASELESS_ALIAS else 4
    return Sense(traits, strength, concept or _is_no_proper_name(phrase, traits))


def is_topic(name: Name) -> bool:
    """Whether a title is qualified by a field, as in `Consumption (economics)`, and not as a work or a place."""
    qualifier = title_of(name.entity).partition(" (")[2].rstrip(")")
    return qualifier.islower() and not WORK_QUALIFIER.search(qualifier)


def is_borrowed(phrase: Phrase, name: Name, sense: Sense) -> bool:
    """Whether a common word leads to a concept only as a redirect from another word."""
    redirect = name.source in (kinds.ALIAS, kinds.CASELESS_ALIAS) and sense.traits.sort is Sort.CONCEPT
    return redirect and " " not in phrase.key and phrase.key[:5] not in sense.traits.title.lower()


def as_sole_bearer(phrase: Phrase, name: Name, sense: Sense, selected: bool) -> Sense:
    """The exact label of one entity and of no other needs no fame, unless it may be an ordinary word."""
    traits = sense.traits
    exact = name.source == kinds.FULL and phrase.surface == (name.spelling or traits.title)
    if not exact or sense.common or phrase.case not in (Case.CAPITAL, Case.INITIAL) or len(phrase.key) < 4:
        return sense
    work = traits.sort is Sort.WORK
    if phrase.case is Case.CAPITAL and phrase.lang != "de":
        is_name = selected or not work
    else:
        # The capital says nothing here. Encyclopedias and titles of works are full of ordinary words.
        is_name = selected and not work and (traits.sort is not Sort.OTHER or not traits.german)
    if is_name:
        return sense._replace(strength=max(sense.strength, _SOLE_BEARER))
    return sense


def _fit_of_concept(phrase: Phrase, name: Name, traits: Traits) -> float | None:
    single = " " not in phrase.key
    if name.lang != phrase.lang or (phrase.lang == "de" and phrase.case is Case.LOWER and single):
        return None
    if phrase.lang == "de" and single and not _is_german_form(phrase, name.spelling or traits.title):
        return None
    fit = 1.0 - 0.5 * phrase.inflected
    if phrase.lang == "en" and phrase.case is Case.CAPITAL and not phrase.surface.isupper():
        fit -= 4.0 if single else 2.5
    if single and name.source == kinds.SHORT:
        fit -= 2.0
    elif single and name.source in (kinds.ALIAS, kinds.CASELESS_ALIAS, kinds.ANCHOR):
        fit -= _doubt_of_alias(phrase.key, traits.title.lower())
    return fit


def _is_german_form(phrase: Phrase, spelling: str) -> bool:
    """Keys are blind to umlauts, but `Bär` is not `Bar`. `Wälder` and `Kinder` are plurals; `Fischer` is none."""
    written, listed = (len(_UMLAUTS(normalize("NFD", text))) for text in (phrase.surface, spelling))
    if not phrase.inflected:
        return written == listed
    if phrase.surface.lower().removeprefix(spelling.lower()) in ("er", "ern"):
        return spelling.endswith(("d", "cht"))
    return written >= listed


def _doubt_of_alias(word: str, title: str) -> float:
    """Wikipedia redirects "long" to Longitude and "putting" to Golf, but also "homeopathic" to Homeopathy."""
    if len(word) > 6 and word[:6] == title[:6] and " " not in title:
        return 0.0
    return 6.0 if word.endswith(_NO_NOUN) else 0.5 if len(word) > 7 else 3.5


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
    if phrase.key in TITLES or phrase.key in DIRECTIONS:
        return None
    if phrase.inflected and not _may_inflect(phrase, traits):
        return None
    fit = -1.0 * phrase.inflected - _foreignness(phrase, name, traits)
    if phrase.case is Case.NONE:
        fit -= 1 if curated or (not single and traits.sort is not Sort.WORK) else 3
    return fit if curated else fit - _chance_of_accident(phrase, name, traits)


def _foreignness(phrase: Phrase, name: Name, traits: Traits) -> float:
    """English titles hold in any language. Other names of another language may be ordinary words here."""
    if name.lang == phrase.lang or (name.lang == "en" and name.source in (kinds.FULL, kinds.SHORT)):
        return 0.0
    if traits.sort is Sort.WORK and name.source != kinds.CURATED:
        return 4.0
    if (
        traits.sort is Sort.ORGANISATION
        and len(phrase.key) > 3
        and phrase.surface.isupper()
        and phrase.case is not Case.NONE
    ):
        return 0.0  # a long acronym is no ordinary word in any language
    if " " in phrase.key:
        return 1.0 if name.lang == "en" else 2.0
    return 6.0 if phrase.lang == "en" and phrase.case is not Case.CAPITAL else 2.0


def _chance_of_accident(phrase: Phrase, name: Name, traits: Traits) -> float:
    """Almost any word or phrase is also the title of a song, or the name of something small."""
    sort, shortened = traits.sort, name.source == kinds.SHORT
    if shortened and ", " in traits.title and sort not in (Sort.PLACE, Sort.PERSON):
        head = key_of(traits.title).removeprefix(phrase.key).strip()
        if not LEGAL_FORMS.issuperset(head.split()) and "(" not in traits.title:
            return 9.0  # "Oil" is not short for "Oil, Chemical and Atomic Workers"
    if " " in phrase.key:
        if sort is Sort.WORK:
            return 1.5 + 2.0 * shortened
        listed = (
            " and " in phrase.key and " and " not in key_of(traits.title) and sort is not Sort.ORGANISATION
        )
        return 8.0 * listed + bool(shortened and traits.qualifier and not traits.home)
    chance = 2.5 * (phrase.case is Case.INITIAL) + 2.5 * (sort in (Sort.WORK, Sort.VEHICLE))
    if name.source == kinds.FULL and name.lang == "de" and sort in (Sort.PLACE, Sort.ORGANISATION):
        # Were it also a common noun, German Wikipedia would have qualified the title.
        return chance / 2 - 1.5
    if sort is Sort.PERSON and name.source != kinds.FULL:
        return chance + 2.5  # news gives the full name first, of all but the most famous
    if sort is Sort.OTHER and phrase.surface.istitle():
        return chance + (1.5 if phrase.lang == "de" else 0.5)
    return chance + (name.source != kinds.FULL and (sort is Sort.PLACE or bool(traits.qualifier)))


def _may_inflect(phrase: Phrase, traits: Traits) -> bool:
    """Beyond the genitive, only adjectives, peoples and names of several words have endings."""
    if " " in phrase.key or traits.sort is Sort.COUNTRY or phrase.case is Case.LOWER:
        return True
    return (phrase.surface.endswith("s") and (phrase.lang == "de" or traits.curated)) or (
        traits.sort is Sort.PLACE and traits.curated and phrase.lang == "de"
    )


def _ends_in_lower_case(phrase: Phrase) -> bool:
    return phrase.case is Case.CAPITAL and phrase.surface.rpartition(" ")[2].islower()


def _is_no_proper_name(phrase: Phrase, traits: Traits) -> bool:
    """`French`, `Germans` and `the Carter administration` point to a named thing without being its name."""
    if phrase.inflected and phrase.lang == "en":
        return True  # "the Kennedys", "two Toyotas"
    if traits.sort is Sort.OTHER and not traits.curated and _ABSTRACT(traits.title):
        return True  # a page with no type, such as Deregulation
    if _is_office(phrase.key) and traits.sort is not Sort.PERSON:
        return True
    if " " in phrase.key and _ends_in_lower_case(phrase):
        return traits.sort is not Sort.PLACE and phrase.key != key_of(traits.title)
    if traits.sort not in (Sort.COUNTRY, Sort.PLACE) or phrase.lang not in _ADJECTIVES:
        return False
    word = key_of(phrase.surface).rpartition(" ")[2]
    own = f"{key_of(traits.title)} {key_of(traits.german)}".split()
    return word not in own and word.removesuffix("s") not in own and bool(_ADJECTIVES[phrase.lang](word))


def _is_office(key: str) -> bool:
    """`US President` and `Secretary of State` say what someone is, not who."""
    words = key.split()
    return words[-1] in TITLES - RANKS or (words[0] in TITLES and words[1:2] == ["of"])
