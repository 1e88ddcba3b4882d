"""Names that their shape gives away, whether or not anything is known of them."""

from collections.abc import Iterator
from typing import NamedTuple

from linkedtv.knowledge.names import LEGAL_FORMS
from linkedtv.linking.firms import is_legal_form
from linkedtv.linking.languages import BODIES, DATES, DIRECTIONS, OFFICES, PARTICLES, TITLES
from linkedtv.linking.lexicon import Lexicon
from linkedtv.linking.spotting import MAX_WORDS, Document
from linkedtv.linking.traits import Sort
from linkedtv.linking.words import Case, Gap, Word

_CAPITALS = (Case.CAPITAL, Case.INITIAL)
# The others open the names of many firms.
_ROLES = (TITLES | OFFICES) - {"general", "foreign", "finance", "defence", "defense", "interior"}
_NO_SURNAMES = BODIES | DIRECTIONS | {"jr", "sr"}
_AFTER_PEOPLE = {"administration"}
_LOWER_IN_NAMES = PARTICLES | LEGAL_FORMS | {"and", "of"}
_QUOTES = ("«»", "»«", "„“", '""')


class Shape(NamedTuple):
    first: int
    last: int
    sort: Sort


def find_shapes(document: Document, lexicon: Lexicon) -> Iterator[Shape]:
    """Full names of people, firms and bodies, and in German those in quotation marks. In order, and not overlapping."""
    for run in _runs(document, lexicon):
        whole = 1 < len(run) <= MAX_WORDS and not _may_be_cut(run, document.words)
        if whole and (shape := _shape(run, document, lexicon)):
            yield shape


def _runs(document: Document, lexicon: Lexicon) -> Iterator[range]:
    """Capitalised words in a row, with the small words that a name may hold."""
    words, end = document.words, 0
    for first in document.capitals:
        if end <= first < len(words) - 1 and _may_follow(words[first + 1]) and _is_part(words[first]):
            end = first + 1
            while end - first <= MAX_WORDS and (step := _step(words[end - 1], words[end : end + 3], lexicon)):
                end += step
            yield range(first, end)


def _may_follow(word: Word) -> bool:
    return bool(word.case) or word.form.key in _LOWER_IN_NAMES


def _is_part(word: Word) -> bool:
    form = word.form
    return word.case in _CAPITALS and (not form.stop or form.key == "first") and form.key not in DATES


def _step(last: Word, following: list[Word], lexicon: Lexicon) -> int:
    """How many of the following words continue the name."""
    if not following or last.form.possessive:
        return 0
    word = following[0]
    if not _may_follow(word):
        return 0
    if is_legal_form(word):
        return 1
    if word.gap > Gap.HYPHEN:
        return 0
    initial = word.case is Case.CAPITAL and len(word.form.text) == 2 and word.form.text.endswith(".")
    if _is_part(word) or initial or (word.gap is Gap.HYPHEN and word.form.text in PARTICLES):
        return int(not is_legal_form(last))
    if len(following) < 2 or following[1].gap > Gap.HYPHEN or not _is_part(following[1]):
        return 0
    if word.form.key != "and":
        return 2 * (word.form.text in PARTICLES or (word.form.key == "of" and last.form.key in BODIES))
    # "Oil and Gas Ltd" is one firm, and "Texaco and Pennzoil Co" are two.
    trade = any(map(is_legal_form, following[2:])) and lexicon.is_noun(following[1].form.text)
    return 2 * (not is_legal_form(last) and (word.form.text == "&" or is_legal_form(following[1]) or trade))


def _may_be_cut(run: range, words: list[Word]) -> bool:
    """A name may go on after a hyphen, as in `Kwok Ka-ki`. A line break may lie inside it, or end a heading."""
    after = words[run.stop : run.stop + 1]
    if after and after[0].gap is Gap.HYPHEN and not is_legal_form(words[run[-1]]):
        return True
    ends = [at for at in (run.start, run.stop) if 0 < at < len(words) and words[at].gap is Gap.LINE]
    return any(_is_part(words[at - 1]) and _is_part(words[at]) for at in ends)


def _shape(run: range, document: Document, lexicon: Lexicon) -> Shape | None:
    words, last = document.words, run[-1]
    first = max([run[0], *(at + 1 for at in run[:-1] if words[at].form.key in _ROLES)])
    if first == last or words[last].form.key in TITLES:
        return None
    german = document.language.code == "de"
    if is_legal_form(words[last]):
        # German capitalises the nouns before a firm's name too, so its beginning is unknown.
        unclear = german or not _is_part(words[first]) or _may_be_tail(first, words)
        return None if unclear else Shape(first, last, Sort.ORGANISATION)
    if not german and _is_body(words[run.start : run.stop], lexicon) and not _may_be_tail(run.start, words):
        return Shape(run.start, last, Sort.ORGANISATION)
    # In German, a role that is no title may stand before the name: "Umweltschützer Uwe Franke".
    for at in range(first, last if german else min(last, first + 1 + (words[first].case is Case.INITIAL))):
        if _is_personal(words[at : run.stop], lexicon):
            return Shape(at, last, Sort.PERSON)
    start, end = words[first].start, words[last].end
    quoted = document.text[start - 1 : start] + document.text[end : end + 1] in _QUOTES
    return Shape(first, last, Sort.OTHER) if german and quoted else None


def _may_be_tail(first: int, words: list[Word]) -> bool:
    """`Hongkong and Shanghai Banking Corp` may be one name, unlike `Acme Inc and Shanghai Banking Corp`."""
    if first < 2 or words[first - 1].form.key != "and" or words[first - 1].gap > Gap.LINE:
        return False
    return _is_part(words[first - 2]) and not is_legal_form(words[first - 2])


def _is_body(name: list[Word], lexicon: Lexicon) -> bool:
    """`Valdoria Grain Exchange` is one body, while many countries have a `Grain Exchange`."""
    keys = [word.form.bare_key for word in name]
    head = keys.index("of") - 1 if "of" in keys else len(keys) - 1
    if keys[head] not in BODIES - _AFTER_PEOPLE or name[0].case is not Case.CAPITAL:
        return False
    # Two words are often part of a name, and a long tail runs on into the next one.
    if head < 2 or len(keys) - head > 4 or _ROLES.intersection(keys):
        return False
    if lexicon.probe(" ".join(keys))[0]:
        return False  # known, and already judged to mean none of its bearers here
    own = [word.form.text for word in name if word.form.bare_key not in BODIES]
    return any(text.istitle() and not lexicon.is_noun(text) for text in own)


def _is_personal(name: list[Word], lexicon: Lexicon) -> bool:
    """One or two given names and a surname, with at most initials, particles and hyphenated parts between them."""
    given, surname = name[0], name[-1].form
    spelt = [word for word in name if word.case and len(word.form.key) > 1 and word.gap is not Gap.HYPHEN]
    return (
        len(spelt) in (2, 3)
        and spelt[0] is given
        and name[-1].case is Case.CAPITAL
        and not (surname.text.isupper() or surname.bare_key in _NO_SURNAMES)
        and all(lexicon.is_given_name(word.form.text) for word in spelt[:-1])
    )
