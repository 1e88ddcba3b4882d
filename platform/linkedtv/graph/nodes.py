"""Read result rows of subject, predicate and value as nodes with properties."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from linkedtv.graph.store import Row
from linkedtv.graph.terms import Term, address_of


class Node:
    def __init__(self) -> None:
        self.properties: defaultdict[str, list[str]] = defaultdict(list)

    def all(self, predicate: Term) -> list[str]:
        return self.properties.get(address_of(predicate), [])

    def one(self, predicate: Term) -> Any:
        return min(self.all(predicate), default=None)

    def number(self, predicate: Term) -> Any:
        value = self.one(predicate)
        return None if value is None else float(value)


def nodes_of(rows: Iterable[Row]) -> dict[str, Node]:
    nodes: defaultdict[str, Node] = defaultdict(Node)
    for subject, predicate, value in rows:
        nodes[subject].properties[predicate].append(value)
    return dict(nodes)
