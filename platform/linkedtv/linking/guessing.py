"""Full names that nothing has matched: other spellings are tried, and then their IRI is guessed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter

from linkedtv.knowledge.iris import DBR, GERMAN, entity_id
from linkedtv.knowledge.names import key_of
from linkedtv.linking.firms import SPELT_OUT, fit_as_firm, is_legal_form
from linkedtv.linking.lexicon import Lexicon
from linkedtv.linking.senses import Phrase, Sense
from linkedtv.linking.shapes import Shape, find_shapes
from linkedtv.linking.spotting import Document, Spot
from linkedtv.linking.traits import Sort, Traits
from linkedtv.linking.words import Case, Word

# Barely enough for a link.
_GUESS_STRENGTH = 0.1
_RESPELT_STRENGTH = 1.5
_FIRST, _LAST = attrgetter("first"), attrgetter("last")
_UMLAUT = re.compile(r"(?<=[aou])e(?=\S*$)").sub  # in the surname: "Michael" has none
_INITIAL = re.compile(r" \w\.(?= )").sub


def complete_full_names(spots: list[Spot], document: Document, lexicon: Lexicon, guess: bool) -> list[Spot]:
    """The spots, in order, with those inside such a name replaced by one for all of it."""
    added: list[Spot] = []
    replaced: set[int] = set()
    for shape in find_shapes(document, lexicon):
        inside = spots[
            bisect_left(spots, shape.first, key=_LAST) : bisect_right(spots, shape.last, key=_FIRST)
        ]
        if any(_explains(spot, shape) for spot in inside):
            continue
        words = document.words[shape.first : shape.last + 1]
        end = words[-1].end - 2 * words[-1].form.possessive
        name, core = (
            " ".join(document.text[words[0].start : to].split()) for to in (end, _core_end(words, end))
        )
        lang = document.language.code
        sense = _respelt(name, core, shape.sort, lang, lexicon)
        if sense := sense or (_guessed(name, core, shape.sort, lang, lexicon) if guess else None):
            added.append(Spot(shape.first, shape.last, end, (sense,)))
            replaced.update(spot.first for spot in inside)
    return (
        sorted(added + [spot for spot in spots if spot.first not in replaced], key=_FIRST) if added else spots
    )


def _explains(spot: Spot, shape: Shape) -> bool:
    """Whether the spot is the whole name, or too good a reading of its words to give up."""
    if spot.decided or spot.margin() <= 0:
        return spot.decided
    sense = spot.senses[0]
    if spot.first < shape.first or spot.last > shape.last:
        return True
    if sense.traits.sort is Sort.CONCEPT:
        return False
    if (spot.first, spot.last) == (shape.first, shape.last) or shape.sort is Sort.OTHER:
        return True
    place = sense.traits.sort in (Sort.PLACE, Sort.COUNTRY)
    return spot.first < spot.last and not sense.common and not place


def _core_end(words: list[Word], end: int) -> int:
    """Where the name ends without `and Co Inc`."""
    core = list(words)
    while len(core) > 1 and (is_legal_form(core[-1]) or core[-1].form.key == "and"):
        core.pop()
    return min(end, core[-1].end)


def _respelt(name: str, core: str, sort: Sort, lang: str, lexicon: Lexicon) -> Sense | None:
    for spelling in _spellings(name, core, sort):
        for sense in lexicon.senses(Phrase(key_of(spelling), spelling, lang, Case.CAPITAL, False)):
            traits = sense.traits
            fits = (
                fit_as_firm(traits, key_of(core).partition(" ")[0]) > -5
                if sort is Sort.ORGANISATION
                else traits.sort in (sort, Sort.OTHER)
            )
            if fits and not sense.common:
                return Sense(traits, _RESPELT_STRENGTH, common=False)
    return None


def _spellings(name: str, core: str, sort: Sort) -> Iterator[str]:
    if sort is Sort.PERSON:
        # Agencies write "Poehl" for "Pöhl", which the index has under "pohl".
        yield from (other for other in (_UMLAUT("", name), _INITIAL("", name)) if other != name)
    elif sort is Sort.ORGANISATION:
        head, _, form = name.rpartition(" ")
        yield f"{head} {SPELT_OUT.get(key_of(form), form)}"
        yield core


def _guessed(name: str, core: str, sort: Sort, lang: str, lexicon: Lexicon) -> Sense | None:
    """Wikipedia leaves out a legal form, but not after an acronym or where the bare name means something else."""
    titles = [core]
    if sort is Sort.ORGANISATION and " " not in core:
        if lexicon.is_noun(core):
            return None  # most likely the end of a longer name
        form = name.rpartition(" ")[2]
        full = f"{core} {SPELT_OUT[key_of(form)] if key_of(form) in ('co', 'corp') else form}"
        titles = [full] if core.isupper() else [core, full]
    edition = GERMAN[1:] if lang == "de" else DBR
    for title in titles:
        if not lexicon.probe(key_of(title))[0]:
            traits = Traits(entity_id(edition + title), sort, title=title)
            return Sense(traits, _GUESS_STRENGTH, common=False)
    return None
