"""A viewer's derived data as graph data: their interests, and the profile learned from them."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime

import numpy as np

from linkedtv.accounts.viewers import Viewer
from linkedtv.events.interest import Interest
from linkedtv.graph.names import digest
from linkedtv.graph.nodes import nodes_of
from linkedtv.graph.queries import query
from linkedtv.graph.store import Store
from linkedtv.graph.terms import Term, Triple, boolean, describe, integer, iri, moment, number, text, triple
from linkedtv.graph.vocabulary import LTV, SOSA, WI, WO
from linkedtv.profiles.profile import Evidence, Profile
from linkedtv.profiles.stated import rule_iri
from linkedtv.snapshots.model import Numbers

LEADING = 20
"""So many preferences of each sign lead pages and exports, and are stored with their evidence.
The others share a node for each weight."""


def interest_node(viewer: Viewer, item: str) -> Term:
    return iri(f"{viewer.iri}/interest/{digest(item)}")


def interest_triples(viewer: Viewer, interests: Mapping[str, Interest]) -> list[Triple]:
    return [
        line
        for item, interest in interests.items()
        for line in describe(
            interest_node(viewer, item),
            (LTV.fragment, iri(item)),
            (LTV.interest, number(interest.value)),
            (LTV.implicit, None if interest.judged else boolean(True)),
            (LTV.viewer, iri(viewer.iri)),
            (SOSA.resultTime, moment(interest.time)),
            *((LTV.context, iri(situation)) for situation in interest.situations),
        )
    ]


def read_interests(store: Store, viewer: Viewer) -> dict[str, Interest]:
    nodes = nodes_of(store.select(query("profiles/stored-interests.rq", interests=viewer.graphs.interests)))
    return {
        node.one(LTV.fragment): Interest(
            node.number(LTV.interest),
            datetime.fromisoformat(node.one(SOSA.resultTime)),
            not node.one(LTV.implicit),
            tuple(sorted(node.all(LTV.context))),
        )
        for node in nodes.values()
    }


def profile_triples(viewer: Viewer, profile: Profile) -> list[Triple]:
    fit, index, subject = profile.fit, profile.snapshot.index, iri(viewer.iri)
    triples = describe(
        subject,
        (LTV.learnedFrom, text(profile.snapshot.version)),
        (LTV.priorWeight, number(fit.prior_weight)),
        (LTV.tasteWeight, number(fit.taste_weight)),
        (LTV.recencyWeight, number(profile.recency_weight)),
    )
    evidence = profile.evidence(_leading(profile))
    lesser = defaultdict(list)
    for column, weight in profile.learned.items():
        concept = index.concepts[column]
        if column in evidence:
            triples += _preference_triples(viewer, concept, [concept], weight, evidence[column])
        else:
            lesser[weight].append(concept)
    for weight, concepts in lesser.items():
        triples += _preference_triples(viewer, str(weight), concepts, weight, None)
    for row, weight in zip(fit.sources.tolist(), fit.source_weights.tolist(), strict=True):
        triples.append(triple(iri(index.items[row]), LTV.sourceWeight, number(weight)))
    for name, rule in profile.rules.items():
        node = iri(rule_iri(viewer, name))
        triples.append(triple(subject, LTV.rule, node))
        triples += describe(
            node,
            *((LTV.condition, iri(index.concepts[column])) for column in rule.concepts),
            (LTV.conditionCount, integer(len(rule.concepts))),
            (WO.weight_value, number(rule.weight)),
            (LTV.support, integer(rule.support)),
            (LTV.confidence, number(rule.confidence)),
        )
    return triples


def _leading(profile: Profile) -> Numbers:
    concepts = profile.snapshot.index.concepts
    ordered = sorted(profile.learned, key=lambda column: (-abs(profile.learned[column]), concepts[column]))
    liked = [column for column in ordered if profile.learned[column] > 0]
    disliked = [column for column in ordered if profile.learned[column] < 0]
    return np.array(liked[:LEADING] + disliked[:LEADING], dtype=np.intp)


def _preference_triples(
    viewer: Viewer, name: str, concepts: list[str], weight: float, evidence: Evidence | None
) -> list[Triple]:
    node = iri(f"{viewer.iri}/preference/{digest(name)}")
    triples = [triple(iri(viewer.iri), WI.preference, node)]
    triples += describe(
        node, *((WI.topic, iri(concept)) for concept in concepts), (WO.weight_value, number(weight))
    )
    if evidence:
        triples += describe(
            node,
            (LTV.evidenceSum, number(evidence.sum)),
            (LTV.frequency, integer(evidence.frequency)),
            (LTV.lastEvidence, moment(evidence.last)),
        )
    return triples
