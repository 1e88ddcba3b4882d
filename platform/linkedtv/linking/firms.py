"""The names of firms, which run on beyond what an index lists: `Merrill Lynch and Co Inc`."""

from linkedtv.knowledge.names import LEGAL_FORMS, key_of, short_name
from linkedtv.linking.spotting import Document, Spot
from linkedtv.linking.traits import Sort, Traits
from linkedtv.linking.words import Case, Gap, Word

SPELT_OUT = {"co": "Company", "corp": "Corporation", "inc": "Incorporated", "ltd": "Limited"}
_LONGEST_TAIL = 4
# These name a branch of the firm before them.
_BRANCHES = frozenset(["capital", "group", "holding", "holdings", "international", "markets", "securities"])


def extend_firm(spot: Spot, document: Document) -> None:
    """Extend a name over its legal form, and that of a firm over the name of its branch."""
    words = document.words
    if not words[spot.last].case or spot.end < words[spot.last].end:
        return
    last = spot.last
    for at, word in enumerate(words[spot.last + 1 : spot.last + 1 + _LONGEST_TAIL], spot.last + 1):
        if is_legal_form(word):
            last = at
        elif word.gap is Gap.SPACE and word.form.key == "and" and _is_co(words[at + 1 : at + 2]):
            continue
        elif (last > spot.last and is_legal_form(words[last])) or not _may_name_branch(word, spot, document):
            break
        elif word.form.bare_key in _BRANCHES and last == at - 1:
            last = at
    if last > spot.last:
        spot.last, spot.end = last, words[last].end - 2 * words[last].form.possessive
        spot.adjust([_support_of_tail(sense.traits, words[last].form.bare_key) for sense in spot.senses])


def is_legal_form(word: Word) -> bool:
    if word.form.bare_key not in LEGAL_FORMS or word.gap > Gap.COMMA:
        return False
    return word.case is Case.CAPITAL or word.form.bare_key in ("corp", "inc", "ltd", "plc", "gmbh")


def fit_as_firm(traits: Traits, opening: str) -> float:
    """For a name with a legal form, whose first word has this key. `Rollins Inc` is not Rollins College."""
    if traits.sort is Sort.ORGANISATION:
        return -15.0 * (traits.public and "Corporation" not in traits.title)
    # With no type, only the title speaks for a firm: "Services Inc" is not Service, nor "Board Inc" Board (bridge).
    named = key_of(traits.title).partition(" ")[0] == opening and "(" not in traits.title
    return -2.0 if _is_untyped(traits) and named else -15.0


def ends_with_sentence(spot: Spot, document: Document) -> bool:
    """Whether the full stop after a legal form is that of the sentence, and so no part of the name."""
    word = document.words[spot.last]
    if document.text[spot.end - 1] != "." or word.form.text.count(".") > 1 or not is_legal_form(word):
        return False
    following = document.words[spot.last + 1 : spot.last + 2]
    return all(after.gap is Gap.SENTENCE or (after.case and after.gap <= Gap.LINE) for after in following)


def _is_untyped(traits: Traits) -> bool:
    return traits.sort is Sort.OTHER and not traits.curated


def _is_co(words: list[Word]) -> bool:
    return any(map(is_legal_form, words))


def _may_name_branch(word: Word, spot: Spot, document: Document) -> bool:
    """Only after the firm's own name: `Delta Dental Inc` is no branch of Delta Air Lines."""
    if word.case is not Case.CAPITAL or word.gap is not Gap.SPACE or word.form.stop:
        return False
    if any(sense.traits.curated and sense.traits.sort is not Sort.ORGANISATION for sense in spot.senses):
        return False
    key = document.words[spot.first].form.key
    several, branch = spot.first < spot.last, word.form.bare_key in _BRANCHES
    firms = [
        sense.traits
        for sense in spot.senses
        if sense.traits.sort is Sort.ORGANISATION or (several and branch and _is_untyped(sense.traits))
    ]
    # "Continental AG" has its legal form in its title because other firms are called Continental too.
    shorten = short_name if branch else str
    return document.language.code == "en" and any(
        several or (key == key_of(shorten(firm.title)) and not firm.qualifier) for firm in firms
    )


def _support_of_tail(traits: Traits, ending: str) -> float:
    """Most for a title with the same legal form."""
    if traits.sort is not Sort.ORGANISATION:
        return 1.0 if traits.sort is Sort.OTHER else 0.0
    own = key_of(traits.title).rpartition(" ")[2]
    return 5.0 if own in (ending, SPELT_OUT.get(ending, "").lower()) else 3.0 if own in LEGAL_FORMS else 2.0
