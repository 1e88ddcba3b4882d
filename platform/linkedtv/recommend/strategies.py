"""The ways to give every item a total, each with the reasons that add up to it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from linkedtv.knowledge.concepts import Concepts
from linkedtv.lifr.matching import match
from linkedtv.lifr.profile import strongest
from linkedtv.profiles.learning import learn
from linkedtv.profiles.profile import Profile
from linkedtv.profiles.stated import Stated
from linkedtv.recommend.explaining import largest, scaled
from linkedtv.recommend.options import Strategy
from linkedtv.recommend.reasons import Reason, fixed_labels, reasons_for
from linkedtv.recommend.scoring import Terms, terms_of
from linkedtv.snapshots.model import Floats, Numbers

Explain = Callable[[Numbers, int, Concepts, str], list[list[Reason]]]
"""For each row, so many named reasons and the rest as one, worded in a language."""


class Scores(NamedTuple):
    terms: Terms
    explain: Explain


def scores_of(profile: Profile, now: float, strategy: Strategy = "default", share: float = 1.0) -> Scores:
    """`share` of the strategy's total, and the remainder of what a newcomer would get."""
    if strategy == "popular" or share == 0:
        return _popular(profile, now)
    if strategy == "lifr":
        own = _lifr(profile)
        return own if share == 1 else _blended(own, own.explain, share, profile, now)
    own = _summed(profile, terms_of(profile, now))
    if share == 1:
        return own
    nothing = np.zeros(len(profile.snapshot.index.items))
    personal = _summed(profile, Terms(own.terms.personal, nothing, nothing))
    return _blended(own, personal.explain, share, profile, now)


def _summed(profile: Profile, terms: Terms) -> Scores:
    return Scores(terms, partial(reasons_for, profile, terms))


def _newcomer(profile: Profile) -> Profile:
    return learn({}, Stated({}, frozenset()), profile.snapshot, False)


def _popular(profile: Profile, now: float) -> Scores:
    newcomer = _newcomer(profile)
    return _summed(newcomer, terms_of(newcomer, now))


def _blended(own: Scores, explain_personal: Explain, share: float, profile: Profile, now: float) -> Scores:
    newcomer = _newcomer(profile)
    popular = terms_of(newcomer, now)
    audience = share * own.terms.audience + (1 - share) * popular.audience
    recent = share * own.terms.recent + (1 - share) * popular.recent

    def explain(rows: Numbers, count: int, concepts: Concepts, lang: str) -> list[list[Reason]]:
        common = reasons_for(newcomer, Terms(popular.personal, audience, recent), rows, 2, concepts, lang)
        return [
            largest(scaled(personal, share) + shared, count, lang)
            for personal, shared in zip(explain_personal(rows, count, concepts, lang), common, strict=True)
        ]

    return Scores(Terms(share * own.terms.personal, audience, recent), explain)


def _lifr(profile: Profile) -> Scores:
    rules = [(rule.concepts, rule.weight) for rule in profile.rules.values()]
    totals = match(profile.snapshot.index.catalogue, profile.weights, rules)
    nothing = np.zeros(len(totals))
    return Scores(Terms(totals, nothing, nothing), partial(_lifr_reasons, profile, totals))


def _lifr_reasons(
    profile: Profile, totals: Floats, rows: Numbers, count: int, concepts: Concepts, lang: str
) -> list[list[Reason]]:
    """The strongest interest that holds, and the disinterest that takes the total down from there."""
    index = profile.snapshot.index
    weights = dict(strongest(profile.weights.items()))
    preferences: list[tuple[str | None, tuple[int, ...], float]]
    preferences = [(None, (column,), weight) for column, weight in weights.items()]
    preferences += [
        (name, profile.rules[name].concepts, weight)
        for name, weight in strongest((name, rule.weight) for name, rule in profile.rules.items())
    ]
    labels = concepts.labels(
        (index.concepts[column] for _, parts, _ in preferences for column in parts), lang
    )

    def reason(place: int, degree: float, contribution: float) -> Reason:
        rule, parts, weight = preferences[place]
        names = [index.concepts[column] for column in parts]
        label = fixed_labels(lang)["and"].join(labels[name] for name in names)
        if rule:
            return Reason("rule", label, contribution, None, weight, degree, rule)
        return Reason("concept", label, contribution, names[0], weight, degree)

    def reasons_of(row: int) -> list[Reason]:
        columns, values = index.degrees_of(row)
        held = dict(zip(columns.tolist(), values.tolist(), strict=True))
        degrees = [
            min(held.get(column, 0.0) * (abs(weights.get(column, 1.0)) if rule else 1) for column in parts)
            for rule, parts, _ in preferences
        ]
        values = np.array([0.0, *(weight for _, _, weight in preferences)]) * [0.0, *degrees]
        best, worst, interest = int(values.argmax()) - 1, int(values.argmin()) - 1, float(values.max())
        sides = ((best, interest), (worst, float(totals[row]) - interest))
        return [reason(place, degrees[place], part) for place, part in sides if place >= 0]

    return [largest(reasons_of(row), count, lang) for row in rows.tolist()]
