"""People whom the knowledge base lacks. Their surnames must not pass for a town or a famous namesake."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from linkedtv.linking.languages import HONORIFICS, OFFICES, TITLES, looks_like_adjective
from linkedtv.linking.lexicon import Lexicon
from linkedtv.linking.senses import Phrase
from linkedtv.linking.spotting import Document
from linkedtv.linking.traits import Sort, Traits
from linkedtv.linking.words import Case, Gap, Word


def surnames_of_strangers(document: Document, taken: set[int], lexicon: Lexicon) -> Iterator[str]:
    """Their keys. `taken` holds the positions of the words that full names explain."""
    pairs = [
        (before, word)
        for at, (before, word) in enumerate(pairwise(document.words))
        if word.case is Case.CAPITAL and word.gap is Gap.SPACE and before.case
        if at not in taken and at + 1 not in taken
    ]
    counts = Counter((before.form.key, word.form.bare_key) for before, word in pairs)
    for before, word in pairs:
        namesake = _namesake(word, document, lexicon)
        famous = namesake is not None and namesake.curated
        if before.form.key in HONORIFICS:
            stranger = not (namesake and famous and namesake.sort is Sort.PERSON)
        elif is_given_name(before, lexicon) or word.start in document.surnames:
            stranger = True
        else:
            # Once, "Downtown Toronto" would pass for a person too.
            repeated = counts[before.form.key, word.form.bare_key] > 1
            plain = before.case is Case.CAPITAL and not famous
            stranger = (repeated or plain) and document.language.code == "en" and _is_unheard(before, lexicon)
        if stranger:
            yield word.form.bare_key


def is_given_name(word: Word, lexicon: Lexicon) -> bool:
    return not word.form.stop and word.form.key not in TITLES and lexicon.is_given_name(word.form.text)


def _namesake(word: Word, document: Document, lexicon: Lexicon) -> Traits | None:
    form = word.form
    surface = form.text[:-2] if form.possessive else form.text
    senses = lexicon.senses(Phrase(form.bare_key, surface, document.language.code, word.case, False))
    return senses[0].traits if senses else None


def _is_unheard(word: Word, lexicon: Lexicon) -> bool:
    """A capitalised word that no entry begins with is most likely a rare given name."""
    form = word.form
    ordinary = form.stop or form.key in TITLES or form.key in OFFICES or looks_like_adjective(form.key)
    return form.text.istitle() and not ordinary and lexicon.probe(form.bare_key) == ((), False)
