"""Reasons beyond the terms of the default sum, and how the reasons of several sums combine."""

from collections.abc import Iterable
from dataclasses import replace

from linkedtv.knowledge.concepts import Concepts
from linkedtv.profiles.profile import Profile
from linkedtv.recommend.reasons import Reason, fixed_labels


def scaled(reasons: Iterable[Reason], factor: float) -> list[Reason]:
    return [replace(reason, contribution=reason.contribution * factor) for reason in reasons]


def largest(reasons: list[Reason], count: int, lang: str) -> list[Reason]:
    """The `count` largest reasons, and all the others as one."""
    named = [reason for reason in reasons if reason.kind != "other" and reason.contribution]
    named.sort(key=lambda reason: -abs(reason.contribution))
    rest = named[count:] + [reason for reason in reasons if reason.kind == "other"]
    summed = Reason("other", fixed_labels(lang)["other"], sum(part.contribution for part in rest))
    return named[:count] + ([summed] if rest else [])


def block_reason(profile: Profile, row: int, concepts: Concepts, lang: str) -> Reason:
    """The blocked concept to which a vetoed item belongs most."""
    index, statements = profile.snapshot.index, profile.stated.statements
    columns, degrees = index.degrees_of(row)
    degree, concept = max(
        (degree, concept)
        for column, degree in zip(columns.tolist(), degrees.tolist(), strict=True)
        if (concept := index.concepts[column]) in statements and statements[concept].state == "blocked"
    )
    return Reason("blocked", concepts.labels([concept], lang)[concept], -1.0, concept, -1.0, degree)
