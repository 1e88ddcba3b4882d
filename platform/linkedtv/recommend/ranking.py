"""Rank items for a profile."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linkedtv.errors import InputError
from linkedtv.profiles.profile import Profile
from linkedtv.recommend.reasons import Reason
from linkedtv.recommend.scoring import Terms, score_of
from linkedtv.snapshots.cards import ListedItem, listed_fields
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Numbers

RECOMMENDED_FROM = 0.1
"""An item is marked as recommended once the viewer's own part of its total reaches this."""


@dataclass(frozen=True)
class Recommendation(ListedItem):
    score: float
    recommended: bool
    reasons: Sequence[Reason]
    explored: bool = False
    """Whether it has its place by lot, and not by its score."""


def rows_of_ids(index: Index, ids: Sequence[str], *, whole: bool = False) -> Numbers:
    """A programme stands for its chapters, unless it is wanted `whole`."""
    rows = []
    for place, item_id in enumerate(ids):
        if (row := index.row_of_id.get(item_id)) is None:
            raise InputError(f"{item_id!r} is not a published item or chapter", index=place)
        rows += [row] if whole else index.chapters_of.get(row, [row])
    return np.array(rows, dtype=np.intp)


def offered_rows(
    index: Index, profiles: Sequence[Profile], now: float, among: Numbers | None = None
) -> NDArray[np.bool_]:
    """Marks the items that have not expired, and that none of these viewers has seen or blocked."""
    offered = index.listed & (index.expires > now)
    if among is not None:
        offered &= np.bincount(among, minlength=len(offered)) > 0
    for profile in profiles:
        offered[profile.seen] = offered[profile.vetoed] = False
    return offered


def recommendations(
    index: Index, terms: Terms, rows: Numbers, explained: Sequence[Sequence[Reason]] | None
) -> list[Recommendation]:
    personal = terms.personal[rows]
    totals = personal + terms.audience[rows] + terms.recent[rows]
    return [
        Recommendation(
            **listed_fields(card),
            score=score_of(total),
            recommended=own >= RECOMMENDED_FROM and total > 0,
            reasons=why,
        )
        for card, total, own, why in zip(
            map(index.card, rows),
            totals.tolist(),
            personal.tolist(),
            explained or [()] * len(rows),
            strict=True,
        )
    ]
