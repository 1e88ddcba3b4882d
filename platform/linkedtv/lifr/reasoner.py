"""Fuzzy forward reasoning as LiFR does it: AND is the minimum, OR the maximum, and weights multiply."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import combinations, count

from linkedtv.errors import InputError
from linkedtv.lifr.krss import Form, Term, degree_of

CLASH_DEGREE = 0.5

_Step = tuple[int, str, float]  # a node, an individual, and its degree there


@dataclass(frozen=True)
class Model:
    """The degree of each derived (concept, individual). A placeholder's degree is negative."""

    degrees: dict[tuple[str, str], float]
    refuted: bool


def reason(statements: Iterable[Form], source: str = "KRSS") -> Model:
    """Derive all that follows. A disjoint pair refutes when both sides hold and either reaches 0.5."""
    network = _Network()
    for statement in statements:
        try:
            network.add(statement)
        except ValueError as error:
            raise InputError(f"{source}, line {statement.line}: {error}; rewrite or remove it") from error
    return network.model()


class _Network:
    """Each name, and each compound concept where it is written, is a node that passes degrees on."""

    def __init__(self) -> None:
        self._new_node = count().__next__
        self._named: dict[str, int] = defaultdict(self._new_node)
        self._weights: dict[int, float] = {}
        self._implied: dict[int, list[int]] = defaultdict(list)
        self._operands_needed: dict[int, int] = {}
        # These cross a role: SOME from its object back to its subject, ALL forwards.
        self._crossings: dict[int, list[tuple[str, bool, int]]] = defaultdict(list)
        self._disjoint: list[tuple[int, int]] = []
        self._role_parents: dict[str, list[str]] = defaultdict(list)
        self._related: list[tuple[str, str, str, float]] = []
        self._asserted: list[_Step] = []

    def add(self, statement: Form) -> None:
        first, *rest = statement.arguments
        match statement.operator:
            case "IMPLIES":
                self._implied[self._condition(first)].append(self._consequence(rest[0]))
            case "EQUIVALENT":
                self._implied[self._condition(first)].append(self._consequence(rest[0]))
                self._implied[self._condition(rest[0])].append(self._consequence(first))
            case "DISJOINT":
                self._disjoint += combinations(map(self._condition, statement.arguments), 2)
            case "WEIGHT":
                self._weights[self._condition(first)] = degree_of(statement)
            case "INSTANCE":
                self._asserted.append((self._consequence(rest[0]), str(first), degree_of(statement)))
            case "RELATED":
                self._related.append((str(rest[1]), str(first), str(rest[0]), degree_of(statement)))
            case "ROLE":
                self._add_role(str(first), list(map(str, rest)))

    def _add_role(self, role: str, options: list[str]) -> None:
        for option, parent in zip(options[::2], options[1::2], strict=True):
            if option.upper() != ":PARENT":
                raise ValueError(f"the reasoner knows :PARENT of a role, but not {option}")
            self._role_parents[role].append(parent)

    def _condition(self, concept: Term) -> int:
        if isinstance(concept, str):
            if concept in ("TOP", "BOTTOM"):
                raise ValueError(f"the reasoner cannot use {concept} here")
            return self._named[concept]
        node = self._new_node()
        if concept.operator == "SOME":
            role, filler = concept.arguments
            self._crossings[self._condition(filler)].append((str(role), False, node))
        elif concept.operator in ("AND", "OR"):
            for operand in concept.arguments:
                self._implied[self._condition(operand)].append(node)
            if concept.operator == "AND":
                self._operands_needed[node] = len(concept.arguments)
        else:
            raise ValueError(f"the reasoner cannot use {concept.operator} as a condition")
        return node

    def _consequence(self, concept: Term) -> int:
        """TOP, OR and SOME name no certain new fact, so their nodes lead nowhere."""
        if isinstance(concept, str):
            return self._new_node() if concept == "TOP" else self._condition(concept)
        node = self._new_node()
        if concept.operator == "AND":
            self._implied[node] += [self._consequence(operand) for operand in concept.arguments]
        elif concept.operator == "ALL":
            role, filler = concept.arguments
            self._crossings[node].append((str(role), True, self._consequence(filler)))
        elif concept.operator == "NOT":
            self._disjoint.append((node, self._condition(concept.arguments[0])))
        return node

    def model(self) -> Model:
        members = self._propagate()
        refuted = any(
            min(degree, other) > 0 and max(degree, other) >= CLASH_DEGREE
            for left, right in self._disjoint
            for individual, degree in members[left].items()
            for other in [members[right].get(individual, 0.0)]
        )
        degrees = {
            (name, individual): degree
            for name, node in self._named.items()
            for individual, degree in members[node].items()
        }
        return Model(degrees, refuted)

    def _propagate(self) -> dict[int, dict[str, float]]:
        """No step raises a degree, so with the strongest first, each fact is settled once."""
        neighbours = self._neighbours()
        members: dict[int, dict[str, float]] = defaultdict(dict)
        operands_seen: Counter[tuple[int, str]] = Counter()
        queue: list[tuple[bool, float, _Step]] = []

        def offer(node: int, individual: str, degree: float) -> None:
            if degree := degree * self._weights.get(node, 1.0):
                heappush(queue, (degree < 0, -abs(degree), (node, individual, degree)))

        for step in self._asserted:
            offer(*step)
        while queue:
            node, individual, degree = heappop(queue)[2]
            # The operand that comes last is the least, and so the degree of an AND.
            operands_seen[node, individual] += 1
            if operands_seen[node, individual] != self._operands_needed.get(node, 1):
                continue
            members[node][individual] = degree
            for implied in self._implied[node]:
                offer(implied, individual, degree)
            for role, forwards, target in self._crossings[node]:
                for neighbour, strength in neighbours[role, forwards, individual]:
                    offer(target, neighbour, min(degree, strength))
        return members

    def _neighbours(self) -> dict[tuple[str, bool, str], list[tuple[str, float]]]:
        neighbours = defaultdict(list)
        for stated, subject, target, degree in self._related:
            for role in self._roles_from(stated) if degree else ():
                neighbours[role, True, subject].append((target, degree))
                neighbours[role, False, target].append((subject, degree))
        return neighbours

    def _roles_from(self, role: str) -> Iterator[str]:
        waiting, seen = [role], set()
        while waiting:
            if (role := waiting.pop()) not in seen:
                seen.add(role)
                waiting += self._role_parents[role]
                yield role
