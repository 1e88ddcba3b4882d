"""What the audience does, in aggregates of five viewers or more."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

import numpy as np

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError
from linkedtv.graph.queries import query
from linkedtv.graph.terms import iri, iris
from linkedtv.profiles.keeper import Sources
from linkedtv.profiles.learning import history_of
from linkedtv.recommend.audience_fitting import MIN_VIEWERS
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Numbers

SAMPLED_PROFILES = 300
LEADING_TOPICS = 10
SAMPLED_VIEWINGS = 30
_TOPICS_KEPT_SECONDS = 60


@dataclass(frozen=True)
class Stretch:
    """A chapter or pseudo-shot. Its figures are withheld where too few viewers reacted."""

    title: str | None
    start: float
    end: float | None
    interest: float | None
    viewers: int | None


@dataclass(frozen=True)
class TopicShare:
    concept: str
    label: str
    share: float


def _parts(index: Index, item_id: str) -> list[int]:
    if (row := index.row_of_id.get(item_id)) is None:
        raise NotFoundError(f"{item_id!r} is not a published item or chapter")
    return sorted(index.chapters_of.get(row, [row]), key=lambda part: index.card(part).start or 0)


def chapter_timeline(engine: Engine, item_id: str) -> list[Stretch]:
    index = engine.snapshots.current.index
    cards = {index.items[row]: index.card(row) for row in _parts(index, item_id)}
    totals: defaultdict[str, float] = defaultdict(float)
    viewers: Counter[str] = Counter()
    question = query("dashboard/interest-by-fragment.rq", item=iris(cards))
    for item, total, count in engine.store.select_each(question):
        totals[item] += float(total)
        viewers[item] += int(count)
    figures = {
        item: (round(totals[item] / count, 3), count)
        for item, count in viewers.items()
        if count >= MIN_VIEWERS
    }
    return [
        Stretch(card.title or card.id, card.start or 0, card.end, *figures.get(item, (None, None)))
        for item, card in cards.items()
    ]


def shot_timeline(engine: Engine, item_id: str) -> list[Stretch]:
    """Interest by pseudo-shot is not stored, so it is derived here for a sample of the viewers."""
    index = engine.snapshots.current.index
    items = index.with_families(index.items[row] for row in _parts(index, item_id))
    # Each item that is asked about brings all shots of the programme, so ask only about those observed.
    observed = defaultdict(list)
    for observations, item in engine.store.select_each(query("events/observers.rq", item=iris(items))):
        observed[observations].append(item)
    values = defaultdict(list)
    for observations in sorted(observed)[:SAMPLED_VIEWINGS]:
        for shot, interest in engine.interest.of(iri(observations), observed[observations], "shots").items():
            start, end = map(float, shot.rpartition("#t=")[2].split(","))
            values[start, end].append(interest.value)
    return [
        Stretch(None, start, end, round(fmean(found), 3), len(found))
        for (start, end), found in sorted(values.items())
        if len(found) >= MIN_VIEWERS
    ]


class TopTopics:
    """The share of viewers who have each topic among their leading interests."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._shares: dict[str, float] = {}
        self._until = 0.0

    def top(self, count: int, lang: str) -> list[TopicShare]:
        if time.monotonic() > self._until:
            self._shares, self._until = self._count(), time.monotonic() + _TOPICS_KEPT_SECONDS
        shares = dict(sorted(self._shares.items(), key=lambda pair: (-pair[1], pair[0]))[:count])
        labels = self._engine.concepts.labels(shares, lang)
        return [TopicShare(concept, labels[concept], round(share, 3)) for concept, share in shares.items()]

    def _count(self) -> dict[str, float]:
        engine = self._engine
        index = engine.snapshots.current.index
        topics = index.columns(
            sorted(name for name, each in engine.concepts.classes().items() if each.is_topic)
        )
        sample = engine.viewers.sample(SAMPLED_PROFILES, tracked_only=True)
        viewers = Counter(
            topic
            for viewer in sample
            for topic in _leading_topics(viewer, engine.profiles.sources(viewer), index, topics)
        )
        return {topic: count / len(sample) for topic, count in viewers.items() if count >= MIN_VIEWERS}


def _leading_topics(viewer: Viewer, sources: Sources, index: Index, topics: Numbers) -> list[str]:
    """By what the viewer liked. Learned weights would not do: they leave out what everybody likes."""
    history, statements = history_of(sources.interests, index), sources.stated.statements
    sums = (history.interest @ index.degrees[history.items])[topics]
    private = frozenset() if viewer.consent.sensitive else index.sensitive
    liked = (index.concepts[topics[place]] for place in np.argsort(-sums, kind="stable") if sums[place] > 0)
    shown = (
        topic
        for topic in liked
        if topic not in private and (topic not in statements or (statements[topic].weight or 0) > 0)
    )
    return list(islice(shown, LEADING_TOPICS))
