"""A name of several words keeps its meaning where it recurs without its legal form or its quotation marks."""

from collections import defaultdict

from linkedtv.linking.firms import is_legal_form
from linkedtv.linking.senses import Sense
from linkedtv.linking.spotting import Document, Spot
from linkedtv.linking.traits import Sort
from linkedtv.linking.words import Gap, Word


def repeat_full_names(spots: list[Spot], document: Document) -> list[Spot]:
    """The spots, in order, with those inside such a repetition replaced by one for all of it."""
    full = [spot for spot in spots if spot.decided or (spot.first < spot.last and spot.margin() > 0)]
    names: defaultdict[str, dict[tuple[str, ...], Spot]] = defaultdict(dict)
    for spot in full:
        sense = spot.senses[0]
        if sense.traits.sort in (Sort.ORGANISATION, Sort.OTHER) and not sense.common:
            keys = _core_keys(document.words[spot.first : spot.last + 1])
            if len(keys) > 1:
                names[keys[0]].setdefault(keys, spot)
    if not names:
        return spots
    words, added = document.words, []
    taken = {at for spot in full for at in range(spot.first, spot.last + 1)}
    for first in document.capitals:
        for keys, source in names.get(words[first].form.bare_key, {}).items():
            span = range(first, first + len(keys))
            if taken.isdisjoint(span) and _spells(words[first : span.stop], keys):
                last = words[span[-1]]
                meant = Sense(source.senses[0].traits, source.margin(), common=False)
                added.append(Spot(first, span[-1], last.end - 2 * last.form.possessive, (meant,)))
                taken.update(span)
    covered = {at for spot in added for at in range(spot.first, spot.last + 1)}
    kept = [spot for spot in spots if covered.isdisjoint(range(spot.first, spot.last + 1))]
    return sorted(kept + added, key=lambda spot: spot.first)


def _core_keys(name: list[Word]) -> tuple[str, ...]:
    while name and (is_legal_form(name[-1]) or name[-1].form.key == "and"):
        name = name[:-1]
    return tuple(word.form.bare_key for word in name)


def _spells(words: list[Word], keys: tuple[str, ...]) -> bool:
    return (
        tuple(word.form.bare_key for word in words) == keys
        and bool(words[-1].case)
        and all(word.gap <= Gap.LINE for word in words[1:])
    )
