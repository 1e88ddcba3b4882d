"""Surnames, acronyms and short forms mean what the full name in the same document means."""

from collections.abc import Iterator

from linkedtv.knowledge.names import LEGAL_FORMS, key_of
from linkedtv.linking.languages import TITLES, looks_like_adjective
from linkedtv.linking.lexicon import Lexicon
from linkedtv.linking.senses import Sense
from linkedtv.linking.spotting import Document, Spot
from linkedtv.linking.strangers import is_given_name, short_forms_of_strangers
from linkedtv.linking.traits import Sort, Traits
from linkedtv.linking.words import Case, Gap, Word

# The full name that each short form stands for, or None for a stranger's. Acronyms are in capitals.
Meanings = dict[str, Spot | None]
# How far a word's own senses fall behind the one that the document gave it.
_OVERRULED = 4.0


def resolve_short_forms(spots: list[Spot], document: Document, lexicon: Lexicon) -> list[Spot]:
    """The spots, with those of single words replaced where a full name explains the word."""
    full = [spot for spot in spots if spot.decided or (spot.first < spot.last and spot.margin() > 0)]
    taken = {at for spot in full for at in range(spot.first, spot.last + 1)}
    introduced = {
        spot.first: dict.fromkeys(_short_forms(spot, document, lexicon), spot)
        for spot in full
        if spot.first < spot.last and not spot.senses[0].common
    }
    # A headline's short form is explained by the first full name, and any other by the latest.
    meanings: Meanings = dict.fromkeys(short_forms_of_strangers(document, taken, lexicon))
    for forms in reversed(introduced.values()):
        meanings.update(forms)
    if not meanings:
        return spots
    by_word = {at: spot for spot in spots for at in range(spot.first, spot.last + 1)}
    for at, word in enumerate(document.words):
        if at in introduced:
            meanings.update(introduced[at])
        elif word.case and at not in taken and (short := _short_form(word, meanings, document)):
            source = meanings[short]
            if source and not _is_someone_else(at, source, document, lexicon):
                by_word[at] = _repetition(at, word, source, by_word.get(at))
            elif document.words[at - 1].form.key not in document.language.before_places:
                by_word.pop(at, None)
    return [
        spot
        for at, spot in sorted(by_word.items())
        if at == spot.first
        if at == spot.last or all(by_word.get(other) is spot for other in range(at, spot.last + 1))
    ]


def _repetition(at: int, word: Word, source: Spot, own: Spot | None) -> Spot:
    meant = Sense(source.senses[0].traits, source.margin(), common=False)
    rivals = [
        sense._replace(strength=meant.strength - _OVERRULED + sense.strength - own.senses[0].strength)
        for sense in (own.senses if own and own.first == own.last else ())
        if own and sense.traits.entity != meant.traits.entity
    ]
    return Spot(at, at, word.end - 2 * word.form.possessive, (meant, *rivals))


def _short_form(word: Word, meanings: Meanings, document: Document) -> str | None:
    form = word.form
    if form.stop:
        return None
    if form.bare_key.upper() in meanings and (form.text[:2].isupper() or word.case is Case.NONE):
        return form.bare_key.upper()
    if form.bare_key in meanings:
        return form.bare_key
    genitive = document.language.code == "de" and form.key.endswith("s") and form.key[:-1] in meanings
    return form.key[:-1] if genitive else None


def _short_forms(spot: Spot, document: Document, lexicon: Lexicon) -> Iterator[str]:
    words = document.words[spot.first : spot.last + 1]
    traits, last = spot.senses[0].traits, words[-1].form
    untyped_pair = traits.sort is Sort.OTHER and len(words) == 2 and not traits.curated
    if traits.sort is Sort.PERSON or (untyped_pair and is_given_name(words[0], lexicon)):
        genitive = last.key.endswith("s") and last.key not in key_of(traits.title).split()
        if words[-1].gap is not Gap.HYPHEN:
            yield last.key[:-1] if genitive else last.key
        if words[0].form.key not in TITLES and words[0].case is not Case.NONE:
            yield words[0].form.key
    elif traits.sort is Sort.VEHICLE and words[-1].case and last.text.isalpha():
        yield last.key
    elif core := [word for word in words if not word.form.stop and word.form.bare_key not in LEGAL_FORMS]:
        firm = last.bare_key in LEGAL_FORMS
        if traits.sort in (Sort.ORGANISATION, Sort.OTHER) and (
            (firm and len(core) == 1) or _stands_for(core[0], traits, firm, lexicon)
        ):
            yield core[0].form.key
        if traits.sort in (Sort.ORGANISATION, Sort.OTHER) and _is_called(core[-1], traits, lexicon):
            yield core[-1].form.key
        yield from _acronyms(spot, core, document)


def _acronyms(spot: Spot, core: list[Word], document: Document) -> Iterator[str]:
    """The initials of a name, and what it is given in brackets."""
    traits = spot.senses[0].traits
    initials = "".join(word.form.key[0] for word in core)
    if len(initials) > 2 and core[0].case is not Case.NONE:
        yield initials.upper()
    for word in document.words[spot.last + 1 : spot.last + 2]:
        bracketed = document.text[word.start - 1] + document.text[word.end : word.end + 1] == "()"
        related = word.form.key[0] in initials + traits.title[0].lower()
        if bracketed and related and word.form.text.isupper() and traits.sort is not Sort.PLACE:
            yield word.form.key.upper()


def _stands_for(word: Word, entity: Traits, firm: bool, lexicon: Lexicon) -> bool:
    """`Lehman` may stand for `Lehman Brothers`, but `Texas` does not for `Texas Instruments`."""
    key = word.form.key
    bearers = [traits for name in lexicon.probe(key)[0] if (traits := lexicon.traits(name.entity))]
    if not bearers:
        leads = entity.sort is Sort.ORGANISATION and key_of(entity.title).startswith(key)
        return leads and len(key) > 3 and not looks_like_adjective(key) and word.case is not Case.NONE
    rivals = [traits for traits in bearers if traits.entity != entity.entity]
    contested = any(rival.curated or rival.sort is Sort.CONCEPT for rival in rivals)
    return (len(rivals) < len(bearers) or (firm and not looks_like_adjective(key))) and not contested


def _is_called(word: Word, entity: Traits, lexicon: Lexicon) -> bool:
    """Whether the index lists the last word as a name of the whole: `Columbia` for `Space Shuttle Columbia`."""
    key = word.form.key
    return (
        key not in LEGAL_FORMS and bool(lexicon.probe(key)[0]) and _stands_for(word, entity, False, lexicon)
    )


def _is_someone_else(at: int, source: Spot, document: Document, lexicon: Lexicon) -> bool:
    """Whether the word is part of another name, as in `Michelle Obama` after `Barack Obama`."""
    word, before = document.words[at], document.words[at - 1]
    if word.gap is Gap.SPACE and before.case and is_given_name(before, lexicon):
        return before.form.key != document.words[source.first].form.key
    if word.form.possessive or (document.language.code == "de" and not is_given_name(word, lexicon)):
        return False
    return any(
        after.gap is Gap.SPACE and after.case is Case.CAPITAL and not after.form.stop
        for after in document.words[at + 1 : at + 2]
    )
