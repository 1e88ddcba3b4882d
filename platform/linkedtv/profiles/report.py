"""A profile as its owner reads it."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from linkedtv.accounts.viewers import Viewer
from linkedtv.batches import batches
from linkedtv.graph.queries import query
from linkedtv.graph.store import Store
from linkedtv.graph.terms import iri, number
from linkedtv.knowledge.concepts import Concepts
from linkedtv.profiles.profile import Evidence, Profile
from linkedtv.profiles.searches import searches_by_concept


@dataclass(frozen=True)
class Preference:
    concept: str
    label: str
    weight: float
    source: Literal["learned", "stated", "blocked"]
    learned: float | None
    """The learned weight, also where a statement overrides it."""
    evidence: Evidence | None
    searches: int = 0
    """How many of the viewer's searches count for it."""


@dataclass(frozen=True)
class NamedConcept:
    concept: str
    label: str


@dataclass(frozen=True)
class Rule:
    id: str
    concepts: list[NamedConcept]
    weight: float
    support: int
    confidence: float


@dataclass(frozen=True)
class ProfileReport:
    viewer: str
    preferences: list[Preference]
    """The strongest interest first, and the strongest disinterest last."""
    rules: list[Rule]
    removed: list[NamedConcept]


@dataclass(frozen=True)
class EvidenceItem:
    id: str
    title: str | None
    interest: float
    degree: float
    time: datetime


def report(viewer: Viewer, profile: Profile, concepts: Concepts, lang: str = "en") -> ProfileReport:
    index, statements = profile.snapshot.index, profile.stated.statements
    learned = {index.concepts[column]: weight for column, weight in profile.learned.items()}
    conditions = {
        name: [index.concepts[column] for column in rule.concepts] for name, rule in profile.rules.items()
    }
    labels = concepts.distinct_labels(
        [*learned, *statements, *(concept for names in conditions.values() for concept in names)], lang
    )
    evidence = {
        index.concepts[column]: found for column, found in profile.evidence(profile.weight_arrays[0]).items()
    }
    preferences = {
        concept: Preference(concept, labels[concept], weight, "learned", weight, evidence.get(concept))
        for concept, weight in learned.items()
    }
    for concept, statement in statements.items():
        if statement.state != "removed" and statement.weight is not None:
            preferences[concept] = Preference(
                concept,
                labels[concept],
                statement.weight,
                statement.state,
                learned.get(concept),
                evidence.get(concept),
            )
    for concept, searches in searches_by_concept(profile.stated).items():
        if concept in preferences:
            preferences[concept] = replace(preferences[concept], searches=len(searches))
    rules = [
        Rule(
            name,
            [NamedConcept(concept, labels[concept]) for concept in conditions[name]],
            rule.weight,
            rule.support,
            rule.confidence,
        )
        for name, rule in profile.rules.items()
    ]
    removed = [
        NamedConcept(concept, labels[concept])
        for concept in profile.stated.concepts("removed")
        if concept not in learned
    ]
    ordered = sorted(
        preferences.values(),
        key=lambda preference: (-preference.weight, preference.label, preference.concept),
    )
    return ProfileReport(viewer.id, ordered, rules, removed)


def evidence_items(store: Store, profile: Profile, viewer: Viewer, concept: str) -> list[EvidenceItem]:
    """The items behind one preference, newest first. The viewer's interests must be stored."""
    index, seen = profile.snapshot.index, profile.history.items
    degrees = index.degrees[seen][:, index.columns([concept])].sum(axis=1)
    holding = [
        (iri(index.items[row]), number(degree)) for row, degree in zip(seen, degrees, strict=True) if degree
    ]
    found = [
        EvidenceItem(
            card.id, card.title, float(interest), round(float(degree), 4), datetime.fromisoformat(time)
        )
        for part in batches(holding, store.most_values)
        for item, interest, degree, time in store.select(
            query("profiles/evidence.rq", interests=viewer.graphs.interests, item=part)
        )
        for card in [index.card(index.row_of[item])]
    ]
    return sorted(found, key=lambda item: (-item.time.timestamp(), item.id))
