"""How a viewer's leaning towards each broad topic has changed, by learning again from their earlier history."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.profiles.clusters import BroadTopics
from linkedtv.profiles.learning import learn
from linkedtv.profiles.profile import Profile

DATES = 7


@dataclass(frozen=True)
class Trend:
    dates: list[datetime]
    shares: dict[str, list[float]]
    """By topic, its signed share of all weight at each date. The topics that mattered most come first."""


def trend_of(engine: Engine, viewer: Viewer) -> Trend:
    """An item counts from the viewer's last reaction to it, and a statement from when it was last made."""
    sources, snapshot = engine.profiles.sources(viewer), engine.snapshots.current
    interests, stated = sources.interests, sources.stated
    times = [interest.time for interest in interests.values()]
    times += [statement.time for statement in stated.statements.values()]
    dates = _spread(times + [search.time for search in stated.searches])
    shares = []
    for date in dates:
        earlier = {item: interest for item, interest in interests.items() if interest.time <= date}
        statements = {
            concept: statement
            for concept, statement in stated.statements.items()
            if statement.time <= date or statement.state == "removed"
        }
        searches = tuple(search for search in stated.searches if search.time <= date)
        said = replace(stated, statements=statements, searches=searches)
        profile = learn(earlier, said, snapshot, viewer.consent.sensitive)
        shares.append(_shares(engine, profile))
    lines = {topic: [at.get(topic, 0.0) for at in shares] for topic in sorted(set().union(*shares))}
    return Trend(dates, dict(sorted(lines.items(), key=lambda line: -sum(map(abs, line[1])))))


def _spread(times: list[datetime]) -> list[datetime]:
    if not times:
        return []
    first, last = min(times), max(times)
    return sorted({first + (last - first) * step / (DATES - 1) for step in range(DATES)})


def _shares(engine: Engine, profile: Profile) -> dict[str, float]:
    weights = {profile.snapshot.index.concepts[column]: weight for column, weight in profile.weights.items()}
    whole = sum(map(abs, weights.values())) or 1
    shares: dict[str, float] = defaultdict(float)
    for concept, topic in engine.feature(BroadTopics).of(weights).items():
        if topic:
            shares[topic] += weights[concept] / whole
    return dict(shares)
