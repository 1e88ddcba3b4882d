"""Cut each viewer's history into an earlier part to learn from and a later part to predict."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from linkedtv.engine import Engine
from linkedtv.events.interest import Interest
from linkedtv.graph.names import digest
from linkedtv.operation.progress import tracked
from linkedtv.profiles.stated import Stated
from linkedtv.snapshots.index import Index

Split = Literal["viewer", "global"]


@dataclass(frozen=True)
class Trial:
    """One viewer. Both parts are by item, oldest first, and `stated` is what they had said by the cut."""

    earlier: dict[str, Interest]
    later: dict[str, Interest]
    stated: Stated
    sensitive: bool


def trials_of(engine: Engine, index: Index, split: Split, held_out: float) -> list[Trial]:
    viewers = [viewer for viewer in engine.viewers.all() if viewer.consent.tracking]
    sources = [engine.profiles.sources(viewer) for viewer in tracked("Reading histories", viewers)]
    histories = [
        _in_order(viewer.id, source.interests, index) for viewer, source in zip(viewers, sources, strict=True)
    ]
    trials = []
    for viewer, source, history, cut in zip(
        viewers, sources, histories, _cuts(histories, split, held_out), strict=True
    ):
        stated = _stated_before(source.stated, history[cut][1].time) if history[cut:] else source.stated
        trials.append(Trial(dict(history[:cut]), dict(history[cut:]), stated, viewer.consent.sensitive))
    return trials


def _in_order(viewer_id: str, interests: dict[str, Interest], index: Index) -> list[tuple[str, Interest]]:
    """A hash orders equal times, since the order of ids often follows age or popularity."""
    return sorted(
        ((item, interest) for item, interest in interests.items() if item in index.row_of),
        key=lambda entry: (entry[1].time, digest(viewer_id, index.card(index.row_of[entry[0]]).id)),
    )


def _cuts(histories: list[list[tuple[str, Interest]]], split: Split, held_out: float) -> list[int]:
    def kept(count: int) -> int:
        return int(count * (1 - held_out) + 1e-9)

    times = sorted(interest.time for history in histories for _, interest in history)
    if split == "viewer" or not times:
        return [kept(len(history)) for history in histories]
    moment = times[kept(len(times))]
    return [sum(interest.time < moment for _, interest in history) for history in histories]


def _stated_before(stated: Stated, moment: datetime) -> Stated:
    """A discarded rule has no time, so it may stem from later and is left out."""
    statements = {concept: said for concept, said in stated.statements.items() if said.time < moment}
    return Stated(statements, frozenset())
