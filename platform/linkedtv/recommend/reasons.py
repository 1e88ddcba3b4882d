"""Split an item's total into the very terms that it is the sum of."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from linkedtv.knowledge.concepts import Concepts
from linkedtv.profiles.profile import Profile
from linkedtv.recommend.scoring import Terms
from linkedtv.snapshots.model import Numbers

Kind = Literal["concept", "rule", "similar", "audience", "recent", "blocked", "shared", "other"]

_FIXED_LABELS = {
    "en": {"audience": "Audience favourite", "recent": "Recent", "other": "Smaller reasons", "and": " and "},
    "de": {
        "audience": "Beim Publikum beliebt",
        "recent": "Aktuell",
        "other": "Kleinere Gründe",
        "and": " und ",
    },
}


def fixed_labels(lang: str) -> dict[str, str]:
    return _FIXED_LABELS.get(lang, _FIXED_LABELS["en"])


@dataclass(frozen=True)
class Reason:
    kind: Kind
    label: str
    contribution: float
    concept: str | None = None
    weight: float | None = None
    degree: float | None = None
    rule: str | None = None
    item: str | None = None
    """For `similar`: the item of the viewer's history whose audience also liked this one."""


class _Term(NamedTuple):
    contribution: float
    kind: Kind
    key: int | str = 0
    weight: float | None = None
    degree: float | None = None


def reasons_for(
    profile: Profile, terms: Terms, rows: Numbers, count: int, concepts: Concepts, lang: str
) -> list[list[Reason]]:
    """For each row its `count` largest terms, and all the others as one."""
    index, fit = profile.snapshot.index, profile.fit
    similar = profile.snapshot.audience.neighbours[fit.sources][:, rows].toarray().T * fit.source_weights
    largest = np.argsort(-np.abs(similar), axis=1, kind="stable")[:, :count]
    shown = []
    for row, from_sources, places in zip(rows.tolist(), similar, largest, strict=True):
        found = _content_terms(profile, row)
        sources = zip(from_sources[places].tolist(), fit.sources[places].tolist(), strict=True)
        found += [_Term(contribution, "similar", source) for contribution, source in sources]
        found += [_Term(float(terms.audience[row]), "audience"), _Term(float(terms.recent[row]), "recent")]
        found = sorted(
            (term for term in found if term.contribution), key=lambda term: -abs(term.contribution)
        )
        from_sources[places] = 0
        rest = sum(term.contribution for term in found[count:]) + float(from_sources.sum())
        shown.append(found[:count] + ([_Term(rest, "other")] if rest else []))
    columns = {int(term.key) for found in shown for term in found if term.kind == "concept"}
    columns.update(column for rule in profile.rules.values() for column in rule.concepts)
    labels = concepts.distinct_labels((index.concepts[column] for column in columns), lang)
    return [[_worded(term, profile, labels, lang) for term in found] for found in shown]


def _content_terms(profile: Profile, row: int) -> list[_Term]:
    index, weights = profile.snapshot.index, profile.weights
    columns, values = index.degrees_of(row)
    degrees, focus = dict(zip(columns.tolist(), values.tolist(), strict=True)), float(index.focus[row])
    found = [
        _Term(profile.forces[column] * degree * focus, "concept", column, weights[column], degree)
        for column, degree in degrees.items()
        if column in weights
    ]
    # Equal terms keep this order, which is the same in every process; that of the columns is not.
    found.sort(key=lambda term: index.concepts[int(term.key)])
    for name, rule in profile.rules.items():
        least = min(degrees.get(column, 0.0) for column in rule.concepts)
        found.append(_Term(rule.weight * least, "rule", name, rule.weight, least))
    return found


def _worded(term: _Term, profile: Profile, labels: dict[str, str], lang: str) -> Reason:
    index, words = profile.snapshot.index, fixed_labels(lang)
    if term.kind == "concept":
        concept = index.concepts[int(term.key)]
        return Reason("concept", labels[concept], term.contribution, concept, term.weight, term.degree)
    if term.kind == "rule":
        label = words["and"].join(
            labels[index.concepts[column]] for column in profile.rules[str(term.key)].concepts
        )
        return Reason("rule", label, term.contribution, None, term.weight, term.degree, rule=str(term.key))
    if term.kind == "similar":
        card = index.card(int(term.key))
        return Reason("similar", card.title or card.id, term.contribution, item=card.id)
    return Reason(term.kind, words[term.kind], term.contribution)
