"""Surnames, acronyms and short forms mean what the full name in the same document means."""

import re
from collections.abc import Iterator
from itertools import pairwise

from linkedtv.knowledge.layer import CURATED
from linkedtv.knowledge.names import LEGAL_FORMS, key_of
from linkedtv.linking.languages import HONORIFICS, OFFICES, TITLES
from linkedtv.linking.lexicon import Lexicon, Phrase, Sense
from linkedtv.linking.spotting import Document, Spot
from linkedtv.linking.traits import Sort, Traits
from linkedtv.linking.words import Case, Gap, Word

_is_adjective = re.compile(r"(al|an|ern|ic|ed|ish|ese|ive|[ie]sche[mnrs]?|ale[mnrs]?)$").search


def resolve_short_forms(spots: list[Spot], document: Document, lexicon: Lexicon) -> list[Spot]:
    """The spots, with those of single words replaced where a full name explains the word."""
    words = document.words
    full = [spot for spot in spots if spot.decided or (spot.first < spot.last and spot.margin() > 0)]
    taken = {at for spot in full for at in range(spot.first, spot.last + 1)}
    meanings: dict[str, Spot | None] = dict.fromkeys(_strangers(document, taken, lexicon))
    for spot in reversed(full):
        if not spot.senses[0].common:
            meanings |= dict.fromkeys(_short_forms(spot, document, lexicon), spot)
    replaced: dict[int, Spot | None] = {}
    for at, word in enumerate(words):
        if word.case and at not in taken and (short := _match(word, meanings, document)):
            source = meanings[short]
            if source and not _is_someone_else(at, source, document, lexicon):
                sense = Sense(source.senses[0].traits, source.margin(), common=False)
                replaced[at] = Spot(at, at, word.end - 2 * word.form.possessive, (sense,))
            elif not (at and words[at - 1].form.key in document.language.before_places):
                replaced[at] = None
    kept = [spot for spot in spots if replaced.keys().isdisjoint(range(spot.first, spot.last + 1))]
    return sorted([*kept, *filter(None, replaced.values())], key=lambda spot: spot.first)


def _match(word: Word, meanings: dict[str, Spot | None], document: Document) -> str | None:
    form = word.form
    genitive = form.possessive or (document.language.code == "de" and form.key.endswith("s"))
    if form.stop:
        return None
    return (
        form.key
        if form.key in meanings
        else form.key[:-1]
        if genitive and form.key[:-1] in meanings
        else None
    )


def _short_forms(spot: Spot, document: Document, lexicon: Lexicon) -> Iterator[str]:
    words = document.words[spot.first : spot.last + 1]
    traits = spot.senses[0].traits
    given = lexicon.is_given_name(words[0].form.text)
    if traits.sort is Sort.PERSON or (
        traits.sort is Sort.OTHER and given and len(words) == 2 and not traits.curated
    ):
        surname = words[-1].form
        genitive = surname.key.endswith("s") and not traits.title.partition(" (")[0].endswith("s")
        yield surname.key[:-1] if genitive or surname.possessive else surname.key
        if words[0].form.key not in TITLES:
            yield words[0].form.key
        return
    if traits.sort is Sort.VEHICLE and words[-1].case and words[-1].form.text.isalpha():
        yield words[-1].form.key
    core = [word for word in words if not word.form.stop and word.form.key not in LEGAL_FORMS]
    if traits.sort in (Sort.ORGANISATION, Sort.OTHER) and core:
        firm = words[-1].form.key in LEGAL_FORMS
        if (firm and len(core) == 1) or _is_distinctive(core[0], traits, lexicon):
            yield core[0].form.key
    initials = "".join(word.form.key[0] for word in core)
    if len(initials) > 2 and any(word.form.text == initials.upper() for word in document.words):
        yield initials
    for word in document.words[spot.last + 1 : spot.last + 2]:
        bracketed = document.text[word.start - 1] + document.text[word.end : word.end + 1] == "()"
        if bracketed and word.form.text.isupper() and traits.sort is not Sort.PLACE:
            if word.form.key[0] in initials + traits.title[0].lower():
                yield word.form.key


def _is_distinctive(word: Word, entity: Traits, lexicon: Lexicon) -> bool:
    """`Lehman` may stand for `Lehman Brothers`, but `Texas` does not for `Texas Instruments`."""
    bearers = [traits for name in lexicon.probe(word.form.key)[0] if (traits := lexicon.traits(name.entity))]
    if not bearers:
        leads = entity.sort is Sort.ORGANISATION and key_of(entity.title).startswith(word.form.key)
        return leads and len(word.form.key) > 3 and not _is_adjective(word.form.key)
    rivals = [traits for traits in bearers if traits.entity != entity.entity]
    return len(rivals) < len(bearers) and not any(
        rival.curated or rival.sort is Sort.CONCEPT for rival in rivals
    )


def _strangers(document: Document, taken: set[int], lexicon: Lexicon) -> Iterator[str]:
    """The surnames of people whom the knowledge base lacks. They must not pass for a namesake."""
    for at, (before, word) in enumerate(pairwise(document.words), 1):
        if word.case is not Case.CAPITAL or word.gap is not Gap.SPACE or not before.case or at in taken:
            continue
        key = word.form.key[:-1] if word.form.possessive else word.form.key
        personal = _is_given_name(before, lexicon) or before.form.key in HONORIFICS
        curated = any(name.source == CURATED for name in lexicon.probe(key)[0])
        if at - 1 in taken or (before.form.key in HONORIFICS and _names_person(word, lexicon)):
            continue
        if personal or (not curated and _is_rare_name(before, document, lexicon)):
            yield key


def _names_person(word: Word, lexicon: Lexicon) -> bool:
    senses = lexicon.senses(Phrase(word.form.key, word.form.text, "en", word.case, inflected=False))
    return bool(senses) and senses[0].traits.sort is Sort.PERSON and senses[0].traits.curated


def _is_rare_name(word: Word, document: Document, lexicon: Lexicon) -> bool:
    """In English, a capitalised word that no entry begins with is most likely a foreign given name."""
    unheard = lexicon.probe(word.form.key) == ([], False) and word.form.key not in TITLES | OFFICES
    plain = word.case is Case.CAPITAL and word.form.text.istitle() and not word.form.stop
    return document.language.code == "en" and plain and unheard and not _is_adjective(word.form.key)


def _is_someone_else(at: int, source: Spot, document: Document, lexicon: Lexicon) -> bool:
    words = document.words
    if words[at].gap is Gap.SPACE and words[at - 1].case and _is_given_name(words[at - 1], lexicon):
        return words[at - 1].form.key != words[source.first].form.key
    after = words[at + 1] if at + 1 < len(words) else None
    longer = after and after.gap is Gap.SPACE and after.case is Case.CAPITAL and not after.form.stop
    nouns_follow = document.language.code == "de" and not _is_given_name(words[at], lexicon)
    return bool(longer) and not nouns_follow and not words[at].form.possessive


def _is_given_name(word: Word, lexicon: Lexicon) -> bool:
    return not word.form.stop and word.form.key not in TITLES and lexicon.is_given_name(word.form.text)
