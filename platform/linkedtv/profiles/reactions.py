"""What a viewer did with given items and chapters, and where that leaves their thumbs, stars and bookmarks."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.events.table import ACTION_NAMES
from linkedtv.graph.queries import query
from linkedtv.graph.terms import iris
from linkedtv.snapshots.cards import Card
from linkedtv.snapshots.index import Index

Act = tuple[str, float | None]
"""An action with its value."""

_JUDGEMENTS = ("thumbs_up", "thumbs_down", "stars", "reject", "rate")


@dataclass
class Reactions:
    acts: list[Act] = field(default_factory=list)
    """Oldest first."""

    @property
    def judgement(self) -> Act | None:
        return self._latest(_JUDGEMENTS)

    @property
    def bookmarked(self) -> bool:
        latest = self._latest(("bookmark", "unbookmark"))
        return latest is not None and latest[0] == "bookmark"

    def _latest(self, actions: tuple[str, ...]) -> Act | None:
        return next((act for act in reversed(self.acts) if act[0] in actions), None)


def reactions_to(engine: Engine, viewer: Viewer, items: Iterable[str]) -> dict[str, Reactions]:
    """By id, for these IRIs with their programmes and fellow chapters. The latest to be reacted to comes last."""
    index = engine.snapshots.current.index
    family = index.with_families(items) & index.row_of.keys()
    rows = engine.store.select(
        query("events/actions.rq", observations=viewer.graphs.observations, item=iris(family))
    )
    rows.sort(key=lambda row: (datetime.fromisoformat(row[5]), datetime.fromisoformat(row[6])))
    found: dict[str, Reactions] = defaultdict(Reactions)
    for item, action, value, position, *_ in rows:
        card = _card_at(index, index.row_of[item], float(position or -1))
        found[card.id] = reactions = found.pop(card.id, Reactions())
        reactions.acts.append((ACTION_NAMES.get(action) or str(action), float(value) if value else None))
    return found


def bookmarks(engine: Engine, viewer: Viewer) -> list[Card]:
    """Newest first."""
    index = engine.snapshots.current.index
    rows = engine.store.select(query("profiles/bookmarked-items.rq", observations=viewer.graphs.observations))
    found = reactions_to(engine, viewer, (row[0] for row in rows))
    kept = [item_id for item_id in reversed(found) if found[item_id].bookmarked]
    return [index.card(index.row_of_id[item_id]) for item_id in kept if item_id in index.row_of_id]


def _card_at(index: Index, row: int, position: float) -> Card:
    chapters = map(index.card, index.chapters_of.get(row, ()))
    holding = (card for card in chapters if (card.start or 0) <= position < (card.end or float("inf")))
    return next(holding, index.card(row))
