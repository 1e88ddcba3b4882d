"""What a viewer says about their own profile. It is a source of truth, and wins over what is learned."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from linkedtv.accounts.viewers import Viewer
from linkedtv.graph.names import digest
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import describe, iri, moment, number, triple
from linkedtv.graph.vocabulary import LTV, PROV, WI, WO

State = Literal["stated", "blocked", "removed"]


@dataclass(frozen=True)
class Statement:
    """A block has the weight -1. A removal has none: it bars the evidence from before its time."""

    state: State
    weight: float | None
    time: datetime


@dataclass(frozen=True)
class Search:
    id: str
    words: str
    concepts: tuple[str, ...]
    time: datetime


@dataclass(frozen=True)
class Stated:
    statements: dict[str, Statement]
    discarded_rules: frozenset[str]
    searches: tuple[Search, ...] = ()
    """Newest first. They are the viewer's own words too, but only evidence."""

    def concepts(self, state: State) -> list[str]:
        return [concept for concept, statement in self.statements.items() if statement.state == state]


def rule_id(concepts: Iterable[str]) -> str:
    return digest(*sorted(concepts))


def rule_iri(viewer: Viewer, rule: str) -> str:
    return f"{viewer.iri}/rule/{rule}"


def read_stated(store: Store, viewer: Viewer) -> Stated:
    statements = {
        concept: Statement(
            state.removeprefix(LTV.address), weight and float(weight), datetime.fromisoformat(time)
        )
        for concept, state, weight, time in store.select(
            query("profiles/stated.rq", stated=viewer.graphs.stated)
        )
    }
    discarded = store.select(query("profiles/discarded-rules.rq", stated=viewer.graphs.stated))
    return Stated(statements, frozenset(row[0].rpartition("/")[2] for row in discarded))


def stating(viewer: Viewer, statements: dict[str, Statement | None]) -> Change:
    """The change that records the statements; None takes one back."""
    nodes = {concept: iri(f"{viewer.iri}/statement/{digest(concept)}") for concept in statements}
    change = Change().forget(viewer.graphs.stated, list(nodes.values()))
    for concept, statement in statements.items():
        if statement:
            triples = describe(
                nodes[concept],
                (LTV.viewer, iri(viewer.iri)),
                (WI.topic, iri(concept)),
                (LTV.state, LTV[statement.state]),
                (WO.weight_value, None if statement.weight is None else number(statement.weight)),
                (PROV.generatedAtTime, moment(statement.time)),
            )
            change.add(viewer.graphs.stated, triples)
    return change


def discarding(viewer: Viewer, rule: str, discarded: bool) -> Change:
    triples = [triple(iri(viewer.iri), LTV.discarded, iri(rule_iri(viewer, rule)))]
    return (
        Change().add(viewer.graphs.stated, triples)
        if discarded
        else Change().remove(viewer.graphs.stated, triples)
    )
