"""People and bodies that the knowledge base lacks. Their short forms must not pass for a namesake."""

from collections import Counter
from collections.abc import Iterator

from linkedtv.knowledge.layer import CURATED
from linkedtv.linking.firms import is_legal_form
from linkedtv.linking.languages import DIRECTIONS, HONORIFICS, OFFICES, TITLES, looks_like_adjective
from linkedtv.linking.lexicon import Lexicon
from linkedtv.linking.senses import Phrase
from linkedtv.linking.spotting import Document
from linkedtv.linking.traits import Sort, Traits
from linkedtv.linking.words import Case, Gap, Word

_MOST_JOINERS = 2
_NO_GIVEN_NAMES = TITLES | OFFICES | DIRECTIONS | {"downtown", "greater", "new", "old"}


def short_forms_of_strangers(document: Document, taken: set[int], lexicon: Lexicon) -> Iterator[str]:
    """Their keys, acronyms in capitals. `taken` holds the positions of the words that full names explain."""
    yield from _surnames(document, taken, lexicon)
    if document.language.code != "en":
        return
    for run in _unexplained_runs(document, taken):
        core = [word for word in run if not is_legal_form(word)]
        namesake = _namesake(core[0], document, lexicon) if 0 < len(core) < len(run) else None
        # "Siemens Nixdorf AG" leaves "Siemens" its meaning.
        if namesake and not namesake.curated and namesake.sort not in (Sort.ORGANISATION, Sort.OTHER):
            yield core[0].form.key
        initials = "".join(word.form.key[0] for word in core)
        if len(initials) > 2 and not _is_curated(initials, lexicon):
            yield initials.upper()


def _unexplained_runs(document: Document, taken: set[int]) -> Iterator[list[Word]]:
    """Capitalised words in a row, with `of` and `and` between them left out."""
    run: list[Word] = []
    words, end = document.words, 0
    for at in document.capitals:
        if words[at].form.stop or at in taken:
            continue
        joined = at - end <= _MOST_JOINERS and words[at].gap <= Gap.LINE
        if run and not (joined and all(map(_is_joiner, words[end:at]))):
            yield run
            run = []
        run.append(words[at])
        end = at + 1
    yield run


def _is_joiner(word: Word) -> bool:
    return word.gap <= Gap.LINE and word.form.key in ("of", "and", "for")


def _surnames(document: Document, taken: set[int], lexicon: Lexicon) -> Iterator[str]:
    words = document.words
    pairs = [
        (words[at - 1], words[at])
        for at in document.capitals
        if at and words[at - 1].case and words[at].case is Case.CAPITAL and words[at].gap is Gap.SPACE
        if at - 1 not in taken and at not in taken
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
            rare = repeated or (plain and not lexicon.probe(before.form.bare_key)[1])
            stranger = rare and document.language.code == "en" and _is_unheard(before, lexicon)
        if stranger:
            yield word.form.bare_key


def is_given_name(word: Word, lexicon: Lexicon) -> bool:
    return not word.form.stop and word.form.key not in TITLES and lexicon.is_given_name(word.form.text)


def _is_curated(key: str, lexicon: Lexicon) -> bool:
    return any(name.source == CURATED for name in lexicon.probe(key)[0])


def _namesake(word: Word, document: Document, lexicon: Lexicon) -> Traits | None:
    form = word.form
    surface = form.text[:-2] if form.possessive else form.text
    senses = lexicon.senses(Phrase(form.bare_key, surface, document.language.code, word.case, False))
    return senses[0].traits if senses else None


def _is_unheard(word: Word, lexicon: Lexicon) -> bool:
    """A capitalised word that names nothing is most likely a rare given name."""
    form = word.form
    ordinary = form.stop or form.key in _NO_GIVEN_NAMES or looks_like_adjective(form.key)
    return form.text.istitle() and not ordinary and not lexicon.probe(form.bare_key)[0]
