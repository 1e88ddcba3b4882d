"""Finding the runs of words that the lexicon has senses for."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import exp

from linkedtv.knowledge.names import LEGAL_FORMS
from linkedtv.linking.languages import DATES, RANKS, TITLES, Language
from linkedtv.linking.lexicon import Lexicon, Phrase, Sense
from linkedtv.linking.traits import Sort
from linkedtv.linking.words import Case, Gap, Word

MAX_WORDS = 10
_NEVER_ALONE = DATES | LEGAL_FORMS - {"company", "corporation", "spa"}


@dataclass(frozen=True)
class Document:
    text: str
    language: Language
    words: list[Word]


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


def find_spots(document: Document, lexicon: Lexicon) -> Iterator[Spot]:
    """Every spot, overlapping or not."""
    words, probe = document.words, lexicon.probe
    for first, word in enumerate(words):
        if word.form.stop and (
            word.case in (Case.LOWER, Case.NONE) or word.form.key in document.language.articles
        ):
            continue
        beginnings = [""]
        for last in range(first, min(first + MAX_WORDS, len(words))):
            form = words[last].form
            if last > first and words[last].gap > Gap.COMMA:
                break
            if not form.stop or (last > first and words[last].case is Case.CAPITAL):
                yield from _spots_of(document, lexicon, first, last, beginnings)
            beginnings = [
                f"{beginning}{key} "
                for beginning in beginnings
                for key in form.inner_keys
                if probe(beginning + key)[1]
            ]
            if not beginnings:
                break


def keep_longest(spots: list[Spot], size: int) -> list[Spot]:
    """Of spots that overlap, the editors' stays, or else the longer, or else the stronger."""
    taken = bytearray(size)
    kept = []
    for spot in sorted(spots, key=lambda spot: (not spot.decided, spot.first - spot.last, -spot.margin())):
        if not any(taken[spot.first : spot.last + 1]):
            taken[spot.first : spot.last + 1] = b"\1" * (spot.last + 1 - spot.first)
            kept.append(spot)
    return sorted(kept, key=lambda spot: spot.first)


def _spots_of(
    document: Document, lexicon: Lexicon, first: int, last: int, beginnings: list[str]
) -> Iterator[Spot]:
    word = document.words[last]
    form = word.form
    if first == last and (len(form.key) < 2 or form.key in _NEVER_ALONE or form.key.isdigit()):
        return
    for ending in (form.key, *form.stems):
        for beginning in beginnings:
            if not lexicon.probe(beginning + ending)[0]:
                continue
            end = word.end - 2 if form.possessive and ending != form.key else word.end
            surface = document.text[document.words[first].start : end]
            inflected = ending != form.key and not form.possessive
            case = word.case if first == last else _case_of(document.words[first : last + 1])
            senses = lexicon.senses(
                Phrase(beginning + ending, surface, document.language.code, case, inflected)
            )
            if first < last:
                senses = tuple(
                    sense for sense in senses if _may_span(sense, document.words[first : last + 1])
                )
            if senses:
                yield Spot(first, last, end, senses)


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
        return sort in (Sort.ORGANISATION, Sort.OTHER, Sort.WORK) and not sense.common
    # In "President Obama", the name is "Obama".
    return not (sort is Sort.PERSON and opening in TITLES and opening not in RANKS)
