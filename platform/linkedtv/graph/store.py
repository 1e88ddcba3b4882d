"""What the engine asks of a store, and the batch of writes that it applies as a whole."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from threading import RLock
from typing import Any, Self

from linkedtv.graph.queries import Query, query
from linkedtv.graph.terms import Term, Triple
from linkedtv.locks import Lock

Row = tuple[Any, ...]
"""The lexical value of each selected variable, or None where it is unbound."""

_PREFIX = re.compile(r"^PREFIX .*\n", re.MULTILINE)


class Change:
    """Writes that happen together or not at all: first the updates, then removals, then additions."""

    def __init__(self) -> None:
        self.updates: list[Query] = []
        self.removed: defaultdict[Term, list[Triple]] = defaultdict(list)
        self.added: defaultdict[Term, list[Triple]] = defaultdict(list)

    def __bool__(self) -> bool:
        return bool(self.updates or self.removed or self.added)

    def run(self, update: Query) -> Change:
        self.updates.append(update)
        return self

    def add(self, graph: Term, triples: Iterable[Triple]) -> Change:
        self.added[graph].extend(triples)
        return self

    def remove(self, graph: Term, triples: Iterable[Triple]) -> Change:
        self.removed[graph].extend(triples)
        return self

    def forget(self, graph: Term, subjects: list[Term]) -> Change:
        """Remove all that `graph` says about the subjects."""
        return (
            self.run(query("graph/forget-subjects.ru", graph=graph, subject=subjects)) if subjects else self
        )

    def drop(self, *graphs: Term) -> Change:
        self.updates += [Query(f"DROP SILENT GRAPH {graph}") for graph in graphs]
        return self

    def as_update(self) -> str:
        steps: list[str] = [*self.updates]
        for verb, quads in (("DELETE", self.removed), ("INSERT", self.added)):
            if blocks := as_trig(quads):
                steps.append(f"{verb} DATA {{\n{blocks}}}")
        # pyoxigraph takes prefixes only before the first step.
        prefixes = dict.fromkeys(line for update in self.updates for line in _PREFIX.findall(update))
        steps[: len(self.updates)] = [_PREFIX.sub("", update) for update in self.updates]
        return "".join(prefixes) + " ;\n".join(steps)


def as_trig(quads: dict[Term, list[Triple]]) -> str:
    return "".join(
        f"GRAPH {graph} {{\n{chr(10).join(lines)}\n}}\n" for graph, lines in quads.items() if lines
    )


class Store(ABC):
    """A SPARQL store with one writer at a time."""

    most_values = 1_000_000
    """The rows that a query's VALUES may have. `select` splits a single longer list by itself."""

    def __init__(self) -> None:
        self.writing: Lock = RLock()
        """Hold it to keep a check and the write that depends on it together."""

    def writing_for(self, viewer_iris: Iterable[str]) -> Lock:
        """As much of `writing` as it takes to write these viewers' graphs, and no others."""
        return self.writing

    @abstractmethod
    def select(self, question: Query) -> list[Row]:
        """It may read the shared graphs and those of one viewer."""

    def beside(self, graph: Term) -> Self:
        """This store, for reading the shared graphs from where a viewer's graph is."""
        return self

    def select_each(self, question: Query) -> list[Row]:
        """For a question about all viewers: the rows of each store that they are spread over."""
        return self.select(question)

    @abstractmethod
    def construct(self, question: Query) -> list[Triple]: ...

    @abstractmethod
    def apply(self, change: Change, *, sync: bool = False, derived: bool = False) -> None:
        """A `derived` change is made again after a power cut, so it need not reach the disk soon."""

    @abstractmethod
    def sync(self) -> None:
        """Make all writes so far survive a power cut."""

    @abstractmethod
    def close(self) -> None: ...

    def triples(self, graph: Term) -> list[Triple]:
        return self.construct(query("graph/triples.rq", graph=graph))

    def described(self, graph: Term, subjects: list[Term]) -> set[str]:
        """Those of the subjects about which `graph` says anything."""
        return {row[0] for row in self.select(query("graph/described.rq", graph=graph, subject=subjects))}

    def bulk_add(self, graph: Term, triples: list[Triple]) -> None:
        """Add much derived data at once, without the promise of all or nothing."""
        self.apply(Change().add(graph, triples))

    def empty(self, graph: Term) -> None:
        """Remove a derived graph piece by piece, since one transaction would hold all of it in memory."""
        while self.select(query("graph/any-subject.rq", graph=graph)):
            self.apply(Change().run(query("graph/remove-some.ru", graph=graph)), sync=True)

    def replacing(self, graph: Term, triples: Iterable[Triple], change: Change) -> Change:
        """Extend `change` so that `graph` ends up as `triples`. Reading costs less than writing."""
        old, new = set(self.triples(graph)), set(triples)
        return change.remove(graph, old - new).add(graph, new - old)
