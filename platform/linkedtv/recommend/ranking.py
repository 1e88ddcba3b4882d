"""Rank items for a profile."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from linkedtv.errors import InputError
from linkedtv.knowledge.concepts import Concepts
from linkedtv.profiles.profile import Profile
from linkedtv.recommend.index import Index
from linkedtv.recommend.model import Numbers
from linkedtv.recommend.reasons import Reason, reasons_for
from linkedtv.recommend.scoring import Terms, best_rows, score_of, terms_of

RECOMMENDED_FROM = 0.1
"""An item is marked as recommended once the viewer's own part of its total reaches this."""


@dataclass(frozen=True)
class Recommendation:
    id: str
    score: float
    recommended: bool
    reasons: list[Reason]
    title: str | None
    kind: str | None
    lang: str | None
    url: str | None
    image: str | None
    programme: str | None
    start: float | None
    end: float | None
    published: datetime | None


def rows_of_ids(index: Index, ids: Sequence[str]) -> Numbers:
    """A programme stands for its chapters."""
    rows = []
    for place, item_id in enumerate(ids):
        if (row := index.row_of_id.get(item_id)) is None:
            raise InputError(f"{item_id!r} is not a published item or chapter", index=place)
        rows += index.chapters_of.get(row, [row])
    return np.array(rows, dtype=np.intp)


def top_rows(profile: Profile, count: int, now: float, among: Numbers | None = None) -> tuple[Numbers, Terms]:
    """The best items that the viewer has not seen or blocked, and that have not expired."""
    index, terms = profile.snapshot.index, terms_of(profile, now)
    offered = index.listed & (index.expires > now)
    if among is not None:
        offered &= np.bincount(among, minlength=len(offered)) > 0
    offered[profile.seen] = offered[profile.vetoed] = False
    return best_rows(np.where(offered, terms.totals, -np.inf), count), terms


def presented(
    profile: Profile, terms: Terms, rows: Numbers, reasons: int, concepts: Concepts, lang: str
) -> list[Recommendation]:
    index = profile.snapshot.index
    explained = reasons_for(profile, terms, rows, reasons, concepts, lang) if reasons else [[] for _ in rows]
    personal = terms.personal[rows]
    totals = personal + terms.audience[rows] + terms.recent[rows]
    return [
        Recommendation(
            *(card.id, score_of(total), own >= RECOMMENDED_FROM and total > 0, why),
            *(card.title, card.kind, card.lang, card.url, card.image, card.programme, card.start, card.end),
            None if card.published is None else datetime.fromtimestamp(card.published, UTC),
        )
        for card, total, own, why in zip(
            map(index.card, rows), totals.tolist(), personal.tolist(), explained, strict=True
        )
    ]
