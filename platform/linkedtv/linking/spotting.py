"""Finding the runs of words that the lexicon has senses for."""

from dataclasses import dataclass, field
from functools import cached_property
from math import exp

from linkedtv.knowledge.names import key_of
from linkedtv.linking.languages import RANKS, TITLES, Language
from linkedtv.linking.lexicon import Lexicon
from linkedtv.linking.senses import Phrase, Sense
from linkedtv.linking.traits import Sort
from linkedtv.linking.words import Case, Gap, Word

MAX_WORDS = 10
_WIDEST_GAP, _WIDEST_GAP_IN_NOUN = Gap.COMMA, Gap.LINE
_WITH_COMMAS = (Sort.ORGANISATION, Sort.OTHER, Sort.WORK)
_JOINERS = frozenset(["of", "and", "on", "the", "der", "des", "und"])


@dataclass(frozen=True)
class Document:
    text: str
    language: Language
    words: list[Word]
    surnames: set[int] = field(default_factory=set)  # their offsets, where a pipeline found people

    @cached_property
    def capitals(self) -> list[int]:
        """The positions of the words that have one. Most steps need to visit no others."""
        cases = (Case.CAPITAL, Case.INITIAL)
        return [at for at, word in enumerate(self.words) if word.case in cases]


@dataclass(slots=True)
class Spot:
    """Words that may be a mention. `doubt` is the strength of the rival reading: that they are none."""

    first: int
    last: int
    end: int
    senses: tuple[Sense, ...]  # the strongest first
    doubt: float = 0.0
    decided: bool = False  # by editors, so that context changes nothing

    def confidences(self) -> list[float]:
        if len(self.senses) == 1:
            return [1 / (1 + exp(self.doubt - self.senses[0].strength))]
        top = max(self.doubt, self.senses[0].strength)
        odds = [exp(sense.strength - top) for sense in self.senses]
        total = sum(odds) + exp(self.doubt - top)
        return [value / total for value in odds]

    def margin(self) -> float:
        return self.senses[0].strength - self.doubt

    def adjust(self, changes: list[float]) -> None:
        if any(changes):
            pairs = zip(self.senses, changes, strict=True)
            senses = [Sense(sense.traits, sense.strength + change, sense.common) for sense, change in pairs]
            self.senses = tuple(sorted(senses, key=lambda sense: -sense.strength))


def find_spots(document: Document, lexicon: Lexicon) -> list[Spot]:
    """Every spot, overlapping or not."""
    spots: list[Spot] = []
    capitals, lang = (Case.CAPITAL, Case.INITIAL), document.language.code
    for at, word in enumerate(document.words):
        form = word.form
        if form.stop and (word.case not in capitals or form.key in document.language.articles):
            continue
        if not word.case and form.key[0].isdigit() and not _opens_name(document.words[at + 1 : at + 2]):
            continue
        readings, beginnings = lexicon.alone(form, word.case, lang)
        for cut, senses in readings:
            spots.append(Spot(at, at, word.end - cut, senses))
        if form.bare_key in ("ministry", "department") and word.gap is Gap.SPACE:
            spots += _ministries(document, lexicon, at)
        if beginnings:
            spots += _longer_spots(document, lexicon, at, beginnings)
    return spots


def keep_longest(spots: list[Spot], size: int) -> list[Spot]:
    """Of spots that overlap, the longer stays, or else the stronger."""
    taken = bytearray(size)
    kept = []
    for spot in sorted(spots, key=lambda spot: (spot.first - spot.last, -spot.margin())):
        if not any(taken[spot.first : spot.last + 1]):
            taken[spot.first : spot.last + 1] = b"\1" * (spot.last + 1 - spot.first)
            kept.append(spot)
    return sorted(kept, key=lambda spot: spot.first)


def _ministries(document: Document, lexicon: Lexicon, last: int) -> list[Spot]:
    """News says `Finance Ministry`, where Wikipedia has a `Ministry of Finance` for each country."""
    subject, word = document.words[last - 1 : last + 1]
    name, first = f"{word.form.bare_key.title()} of {subject.form.text}", last - 1
    american = (
        first > 0 and subject.gap is Gap.SPACE and document.words[first - 1].form.text in ("U.S.", "US")
    )
    if american:
        name, first = f"United States {name}", first - 1
    elif word.form.bare_key == "department" and not (subject.case and word.case):
        return []
    senses = lexicon.senses(Phrase(key_of(name), name, "en", Case.CAPITAL, False))
    national = tuple(sense for sense in senses if american or sense.traits.home)
    return [Spot(first, last, word.end - 2 * word.form.possessive, national)] if national else []


def _opens_name(following: list[Word]) -> bool:
    return any(word.case for word in following)


def _longer_spots(
    document: Document, lexicon: Lexicon, first: int, beginnings: tuple[str, ...]
) -> list[Spot]:
    spots = []
    opening = document.words[first]
    for last, word in enumerate(document.words[first + 1 : first + MAX_WORDS], first + 1):
        form = word.form
        if word.gap > _WIDEST_GAP or not (opening.case or word.case or _may_continue_noun(word)):
            break
        keys, beginnings = lexicon.advance(beginnings, form)
        for key, stemmed in keys if not form.stop or word.case is Case.CAPITAL else ():
            words = document.words[first : last + 1]
            end = word.end - 2 * (stemmed and form.possessive)
            surface = document.text[opening.start : end]
            phrase = Phrase(key, surface, document.language.code, _case_of(words), stemmed > form.possessive)
            if senses := tuple(sense for sense in lexicon.senses(phrase) if _may_span(sense, words)):
                spots.append(Spot(first, last, end, senses))
        if not beginnings:
            break
    return spots


def _may_continue_noun(word: Word) -> bool:
    """Most pairs of lower-case words are no phrase, and this spares looking them up."""
    form = word.form
    if word.gap > _WIDEST_GAP_IN_NOUN:
        return False
    return bool(word.gap) or (form.key in _JOINERS if form.stop else not form.key[0].isdigit())


def _case_of(words: list[Word]) -> Case:
    cases = {word.case for word in words}
    if Case.NONE in cases or len(cases) == 1:
        return max(cases)
    if Case.CAPITAL in cases:
        return Case.CAPITAL
    # "Climate change is ..." opens with a concept, and "Bank robbers" is no name.
    return Case.LOWER


def _may_span(sense: Sense, words: list[Word]) -> bool:
    sort, opening = sense.traits.sort, words[0].form.key
    if any(word.gap is Gap.COMMA for word in words[1:]):
        # A firm may have a comma in its name. "Augusta, Georgia" is two mentions.
        firm = sort is Sort.ORGANISATION and not sense.traits.public
        return not sense.common and (firm or (sort in _WITH_COMMAS and "," in sense.traits.title))
    # In "President Obama", the name is "Obama".
    return not (sort is Sort.PERSON and opening in TITLES and opening not in RANKS)
