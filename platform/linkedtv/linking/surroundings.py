"""What the words beside a spot say: whether it is a mention at all, and of what sort of entity."""

import re

from linkedtv.knowledge.names import LEGAL_FORMS
from linkedtv.linking.firms import fit_as_firm, is_legal_form
from linkedtv.linking.languages import DATES, OFFICES, TITLES, Language
from linkedtv.linking.lexicon import Lexicon
from linkedtv.linking.senses import Sense
from linkedtv.linking.spotting import Document, Spot
from linkedtv.linking.traits import Sort
from linkedtv.linking.words import Case, Gap, Word

_PLACES = (Sort.PLACE, Sort.COUNTRY)
_END_OF_CREDIT = re.compile(r"(/\w+)*\) ?[-–—] ").match
# Not "bayerische", which often stands before a town.
_PLAIN_ADJECTIVE = re.compile(r"(?<!sch)e[mrs]?$").search
_BESIDE_NAMES = TITLES | OFFICES | DATES | LEGAL_FORMS


def doubt_of(spot: Spot, document: Document) -> float:
    """The fewer the words, the likelier that they match a name by chance."""
    if spot.first < spot.last:
        return 1.0 if spot.last - spot.first == 1 else 0.0
    # German capitalises every noun.
    return 2.5 if document.language.code == "en" else 3.5


def read_surroundings(spots: list[Spot], document: Document, lexicon: Lexicon) -> None:
    """Adjust spots that are in order and do not overlap."""
    words = document.words
    adjectives = {spot.last for spot in spots if spot.senses[0].traits.sort is Sort.COUNTRY}
    for spot in spots:
        if spot.decided:
            continue
        before = words[spot.first - 1] if words[spot.first].gap <= Gap.HYPHEN else None
        after = words[spot.last + 1] if spot.last + 1 < len(words) else None
        after = after if after and after.gap <= Gap.HYPHEN and spot.end == words[spot.last].end else None
        if is_legal_form(words[spot.last]):
            spot.adjust([fit_as_firm(sense.traits, words[spot.first].form.key) for sense in spot.senses])
        if after and _modifies(spot, after, document):
            spot.senses = tuple(sense._replace(common=True) for sense in spot.senses)
        if _is_credit(spot, document):
            spot.doubt += 20.0
        if spot.first == spot.last and not (before and before.form.key in document.language.articles):
            spot.adjust([-8.0 * _is_nickname(words[spot.first], sense) for sense in spot.senses])
        if before:
            spot.adjust([_fit_after(before, sense, spot, document) for sense in spot.senses])
        if words[spot.first].case or words[spot.last].case:
            apart = spot.first - 1 in adjectives or (before and before.form.possessive)
            left = None if apart else before
            spot.doubt += _fragment_doubt(spot, left, after, document, lexicon)


def _modifies(spot: Spot, after: Word, document: Document) -> bool:
    """In `U.S. firms` and `US-Firmen`, the abbreviation is an adjective, as `American` would be."""
    if spot.senses[0].traits.sort is not Sort.COUNTRY or not document.words[spot.last].form.text.isupper():
        return False
    if document.language.code == "de":
        return after.gap is Gap.HYPHEN
    return not after.form.stop and not after.form.key.endswith(("ed", "said", "says"))


def _is_nickname(word: Word, sense: Sense) -> bool:
    """A team is `the Texans`. Without the article, they are people."""
    return (
        sense.traits.team
        and word.form.key.endswith("s")
        and sense.traits.title.lower().endswith(f" {word.form.key}")
    )


def _is_credit(spot: Spot, document: Document) -> bool:
    """A report that opens with `Berlin (dpa) -` is not about the agency."""
    start = document.words[spot.first].start
    return document.text[start - 1 : start] == "(" and bool(_END_OF_CREDIT(document.text, spot.end))


def _fit_after(before: Word, sense: Sense, spot: Spot, document: Document) -> float:
    key, sort, language = before.form.key, sense.traits.sort, document.language
    if sort is Sort.CONCEPT:
        return -8.0 if key in language.before_verbs else -1.5 if key == "to" else 0.0
    if spot.first < spot.last:
        return 0.0
    if key in TITLES and before.case:
        return 1.0 if sort is Sort.PERSON else -2.0
    if key in language.before_places:
        return 1.5 if sort in _PLACES else 0.0
    return _fit_as_german_name(before, sense, spot, language) if language.code == "de" else 0.0


def _fit_as_german_name(before: Word, sense: Sense, spot: Spot, language: Language) -> float:
    """Towns and people go without articles and adjectives: `riesige Mengen` is not the town of Mengen."""
    form, traits = before.form, sense.traits
    if form.key in language.articles:
        if any(rival.traits.sort is Sort.CONCEPT for rival in spot.senses):
            return -8.0  # "die Halle"
        return 0.0 if traits.curated or traits.sort is Sort.ORGANISATION else -1.5
    described = not before.case and not form.stop and _PLAIN_ADJECTIVE(form.key)
    return -2.0 if described and not traits.curated and traits.sort is not Sort.ORGANISATION else 0.0


def _fragment_doubt(
    spot: Spot, before: Word | None, after: Word | None, document: Document, lexicon: Lexicon
) -> float:
    """A match inside a longer name that nothing is known of, as `Chad` in `Chad Campbell`, means nothing."""
    word, single = document.words[spot.first], spot.first == spot.last
    if single and lexicon.is_given_name(word.form.text):
        if after and _continues_name(after):
            return 12.0
        if not spot.senses[0].traits.curated:
            return 4.0
    if before and before.case and _continues_name(before, True) and lexicon.is_given_name(before.form.text):
        return 12.0 if single else 2.0
    if document.language.code == "de":
        return 0.0
    after = None if is_legal_form(document.words[spot.last]) else after
    inside = (before and _continues_name(before)) or (after and _continues_name(after))
    following = document.words[spot.last + 1 : spot.last + 3]
    if word.case is Case.CAPITAL and [other.form.text for other in following[:1]] == ["of"]:
        inside = inside or (single and following[-1].case is Case.CAPITAL and spot.senses[0].common)
    if not inside or (single and word.form.text.isupper()):
        return 0.0
    if spot.senses[0].common and spot.senses[0].traits.sort is Sort.COUNTRY:
        return 0.0
    return 9.0 if single or is_legal_form(document.words[spot.first + 1]) else 4.0


def _continues_name(word: Word, or_initial: bool = False) -> bool:
    form = word.form
    capital = word.case is Case.CAPITAL or (or_initial and word.case is Case.INITIAL)
    return capital and not (
        form.stop or form.key in _BESIDE_NAMES or (word.gap is Gap.HYPHEN and not or_initial)
    )
