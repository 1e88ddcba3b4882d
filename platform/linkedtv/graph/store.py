"""What the engine asks of a store, and the batch of writes that it applies as a whole."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from threading import RLock
from typing import Any

from linkedtv.graph.queries import Query, query
from linkedtv.graph.terms import Term, Triple

Row = tuple[Any, ...]
"""The lexical value of each selected variable, or None where it is unbound."""

_MOST_UNSYNCED_QUADS = 200_000
_PREFIX = re.compile(r"^PREFIX .*\n", re.MULTILINE)


class Change:
    """Writes that happen together or not at all: first the updates, then removals, then additions."""

    def __init__(self) -> None:
        self.updates: list[Query] = []
        self.removed: defaultdict[Term, list[Triple]] = defaultdict(list)
        self.added: defaultdict[Term, list[Triple]] = defaultdict(list)

    def run(self, update: Query) -> "Change":
        self.updates.append(update)
        return self

    def add(self, graph: Term, triples: Iterable[Triple]) -> "Change":
        self.added[graph].extend(triples)
        return self

    def remove(self, graph: Term, triples: Iterable[Triple]) -> "Change":
        self.removed[graph].extend(triples)
        return self

    def forget(self, graph: Term, subjects: list[Term]) -> "Change":
        """Remove all that `graph` says about the subjects."""
        return (
            self.run(query("graph/forget-subjects.ru", graph=graph, subject=subjects)) if subjects else self
        )

    def drop(self, *graphs: Term) -> "Change":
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

    def __init__(self) -> None:
        self.writing = RLock()
        """Hold it to keep a check and the write that depends on it together."""
        self.write_count = 0
        self._sources_unsynced = False
        self._unsynced_quads = 0

    @abstractmethod
    def select(self, question: Query) -> list[Row]: ...

    @abstractmethod
    def construct(self, question: Query) -> list[Triple]: ...

    @abstractmethod
    def _write(self, change: Change) -> None: ...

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

    def apply(self, change: Change, *, sync: bool = False, derived: bool = False) -> None:
        """A `derived` change is made again after a power cut, so it need not reach the disk soon."""
        with self.writing:
            self._write(change)
            self.write_count += 1
            self._sources_unsynced |= not derived
            self._unsynced_quads += sum(map(len, (*change.added.values(), *change.removed.values())))
            # Until a sync they stay in memory, where the store would let them grow to gigabytes.
            if sync := sync or self._unsynced_quads > _MOST_UNSYNCED_QUADS:
                self._unsynced_quads = 0
        if sync:
            self.sync()

    def sync_sources(self) -> None:
        """Each sync leaves files that the store must merge later, which costs as much as the writes did."""
        with self.writing:
            needed, self._sources_unsynced = self._sources_unsynced, False
            self._unsynced_quads = 0 if needed else self._unsynced_quads
        if needed:
            self.sync()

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
