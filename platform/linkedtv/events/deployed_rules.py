"""Learned interest rules as graph data, and the interest that they give."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from linkedtv.batches import grouped_batches
from linkedtv.events.classifier import Condition, InterestRule, window_at
from linkedtv.events.observations import ACTION_TERMS
from linkedtv.events.table import ACTION_NAMES
from linkedtv.events.viewings import Viewings
from linkedtv.graph.nodes import Node, nodes_of
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import Triple, describe, integer, iri, iris, number, triple
from linkedtv.graph.vocabulary import GRAPH, LTV

_NO_VALUE = -1


def are_deployed(store: Store) -> bool:
    return bool(store.described(GRAPH.system, [LTV.deployedRules]))


def read_rules(store: Store) -> list[InterestRule]:
    nodes = _nodes(store)
    rules = sorted(
        (node for node in nodes.values() if node.one(LTV.rank)), key=lambda node: node.number(LTV.rank)
    )
    return [
        InterestRule(
            tuple(_condition(nodes[name]) for name in sorted(rule.all(LTV.condition))),
            int(rule.number(LTV.change)),
            int(rule.number(LTV.support)),
            rule.number(LTV.confidence),
        )
        for rule in rules
    ]


def replacing_rules(store: Store, rules: Sequence[InterestRule], change: Change) -> Change:
    """With no rules, the table's clues count again."""
    change.forget(GRAPH.system, [LTV.deployedRules, *iris(_nodes(store))])
    for rank, rule in enumerate(rules, 1):
        change.add(GRAPH.system, _rule_triples(rank, rule))
    return change


def learned_interest(store: Store, viewings: Viewings, fragments: Iterable[str]) -> dict[str, float]:
    """For each fragment, the mean over those of its pseudo-shots that hold a clue."""
    windows = {
        fragment: [window_at(order.clues, place) for place in places if place in order.clues]
        for fragment in fragments
        for order, places in [viewings.locate(fragment)]
    }
    distinct = list({window for own in windows.values() for window in own})
    rows = [
        (
            integer(place),
            integer(condition.offset),
            ACTION_TERMS[condition.action],
            integer(_NO_VALUE if condition.value is None else int(condition.value)),
        )
        for place, window in enumerate(distinct)
        for condition in window
    ]
    interest = {
        distinct[int(place)]: float(value)
        for batch in grouped_batches(rows, store.most_values)
        for place, value in store.select(query("events/learned-interest.rq", window=batch))
    }
    return {
        fragment: round(fmean(interest.get(window, 0) for window in own), 6) if own else 0.0
        for fragment, own in windows.items()
    }


def _nodes(store: Store) -> dict[str, Node]:
    return nodes_of(store.select(query("events/deployed-rules.rq")))


def _condition(node: Node) -> Condition:
    return Condition(int(node.number(LTV.offset)), ACTION_NAMES[node.one(LTV.action)], node.number(LTV.value))


def _rule_triples(rank: int, rule: InterestRule) -> list[Triple]:
    address = f"urn:linkedtv:interest-rule:{rank}"
    conditions = {iri(f"{address}:{place}"): condition for place, condition in enumerate(rule.conditions)}
    triples = describe(
        iri(address),
        (LTV.rank, integer(rank)),
        (LTV.change, number(rule.interest)),
        (LTV.support, integer(rule.support)),
        (LTV.confidence, number(rule.confidence)),
        *((LTV.condition, node) for node in conditions),
    )
    for node, condition in conditions.items():
        triples += describe(
            node,
            (LTV.offset, integer(condition.offset)),
            (LTV.action, ACTION_TERMS[condition.action]),
            (LTV.value, None if condition.value is None else integer(int(condition.value))),
        )
    return [triple(LTV.deployedRules, LTV.entry, iri(address)), *triples]
