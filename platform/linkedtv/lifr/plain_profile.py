"""The LinkedTV "plain profile": each preference with its time, weight, frequency, sign and context."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.events.context import Contexts
from linkedtv.events.interest import Interest
from linkedtv.graph.queries import query
from linkedtv.graph.terms import iris
from linkedtv.profiles.profile import Profile
from linkedtv.profiles.report import report


@dataclass(frozen=True)
class PlainPreference:
    timestamp: datetime | None
    """When the preference last showed in the history, or was stated."""
    preference: list[str]
    """One concept, or the concepts that a rule joins."""
    label: str
    weight: float
    frequency: int
    """How many items of the history, other than neutral ones, have it."""
    sign: Literal["positive", "negative"]
    context: dict[str, dict[str, int]]
    """How many of those were met in each context, such as {"company": {"alone": 2}}."""


@dataclass(frozen=True)
class PlainProfile:
    viewer: str
    preferences: list[PlainPreference]


def plain_profile(engine: Engine, viewer: Viewer, lang: str) -> PlainProfile:
    with engine.profiles.lock_of(viewer.iri):
        profile, interests = engine.profiles.get(viewer), engine.profiles.sources(viewer).interests
    described = report(viewer, profile, engine.concepts, lang)
    evidence = _Evidence(profile, interests, _words_by_situation(engine, viewer))
    preferences = [
        evidence.describe([each.concept], each.label, each.weight) for each in described.preferences
    ]
    for rule in described.rules:
        concepts, labels = zip(*((named.concept, named.label) for named in rule.concepts), strict=True)
        preferences.append(evidence.describe(list(concepts), " + ".join(labels), rule.weight))
    return PlainProfile(viewer.id, [preference for preference in preferences if preference.weight])


def _words_by_situation(engine: Engine, viewer: Viewer) -> dict[str, set[tuple[str, str]]]:
    words, found = Contexts(engine.database).words(viewer), defaultdict(set)
    for factor, situation in engine.store.select(
        query("events/situations.rq", observations=viewer.graphs.observations, factor=iris(words))
    ):
        found[situation].add(words[factor])
    return found


class _Evidence:
    def __init__(
        self, profile: Profile, interests: dict[str, Interest], words: dict[str, set[tuple[str, str]]]
    ) -> None:
        self._profile = profile
        history, items = profile.history, profile.snapshot.index.items
        telling = history.interest != 0
        self._rows, self._seconds = history.items[telling], history.seconds[telling]
        self._by_concept = profile.snapshot.index.degrees[self._rows].tocsc()
        self._words = [
            {pair for situation in interest.situations for pair in words.get(situation, ())}
            if interest
            else set()
            for interest in (interests.get(items[row]) for row in self._rows)
        ]

    def describe(self, concepts: list[str], label: str, weight: float) -> PlainPreference:
        columns, matrix = self._profile.snapshot.index.columns(concepts), self._by_concept
        held = Counter(
            entry
            for column in columns
            for entry in matrix.indices[matrix.indptr[column] : matrix.indptr[column + 1]].tolist()
        )
        entries = sorted(entry for entry, count in held.items() if count == len(concepts))
        times = [datetime.fromtimestamp(self._seconds[entry], UTC) for entry in entries[-1:]]
        if len(concepts) == 1 and (statement := self._profile.stated.statements.get(concepts[0])):
            times.append(statement.time)
        context: dict[str, dict[str, int]] = defaultdict(dict)
        for (name, value), count in sorted(
            Counter(pair for entry in entries for pair in self._words[entry]).items()
        ):
            context[name][value] = count
        sign: Literal["positive", "negative"] = "positive" if weight > 0 else "negative"
        return PlainPreference(
            max(times, default=None), concepts, label, abs(weight), len(entries), sign, context
        )
