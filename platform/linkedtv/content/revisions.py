"""Whether a file revises a stored item, or is another that only shares its name."""

from collections.abc import Sequence
from itertools import pairwise

from linkedtv.content.library import Library
from linkedtv.content.model import Item
from linkedtv.knowledge.names import key_of

# Correcting every sixth word keeps two thirds of the pairs. Two bulletins share their greetings and little else.
LEAST_KEPT = 0.6


def first_stranger(library: Library, items: Sequence[Item]) -> int | None:
    """The position of the first item whose id belongs to a stored item that it does not revise."""
    stored = library.documents(item.id for item in items)
    strangers = (
        at for at, item in enumerate(items) if item.id in stored and not revises(item, stored[item.id].item)
    )
    return next(strangers, None)


def revises(new: Item, old: Item) -> bool:
    """Whether most pairs of neighbouring words survive. Times, case, punctuation and added text do not count."""
    old_pairs = set(pairwise(["", *key_of(next(filter(None, _texts(old)), "")).split()]))
    new_pairs = {pair for text in _texts(new) for pair in pairwise(["", *key_of(text).split()])}
    return len(old_pairs & new_pairs) >= LEAST_KEPT * len(old_pairs)


def _texts(item: Item) -> list[str]:
    """The most telling first."""
    return [
        " ".join(cue.text for cue in item.cues),
        item.text or "",
        " ".join(f"{chapter.title or ''} {chapter.text or ''}" for chapter in item.chapters),
        item.title or "",
    ]
