"""The store as SPARQL servers elsewhere. Each holds the shared graphs, and those of some of the viewers."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Self
from zlib import crc32

from pyoxigraph import RdfFormat, parse

from linkedtv.accounts.database import Database
from linkedtv.batches import batches
from linkedtv.cluster.journal import EVERY_STORE, Journal, Updates
from linkedtv.cluster.settings import StoreAddress
from linkedtv.cluster.sparql_server import RefusedError, SparqlServer
from linkedtv.errors import UnavailableError
from linkedtv.graph.queries import Query
from linkedtv.graph.store import Change, Row, Store, as_trig
from linkedtv.graph.terms import Term, Triple
from linkedtv.graph.vocabulary import GRAPH
from linkedtv.locks import Lock, OuterLock, all_of, prepared

# Virtuoso fails near 5,000.
_MOST_TRIPLES = 1000
_VIEWER_GRAPH = re.compile(r"GRAPH <([^>]*/viewer/[0-9a-f]+)/(?:observations|stated|interests|profile)>")
_SHARED_GRAPH = re.compile(rf"GRAPH (?:graph:|<{GRAPH.address})(\w+)")


def share_of(viewer_iri: str, count: int) -> int:
    """Which of `count` stores or partitions a viewer belongs to. The same in every process and release."""
    return crc32(viewer_iri.rpartition("/")[2].encode()) % count


class OutsideStore(Store):
    """Each server has one writer at a time. Their locks are taken in the order of their numbers."""

    # Virtuoso takes 4,000, in a time that grows with their square.
    most_values = 250

    def __init__(self, addresses: Sequence[StoreAddress], database: Database) -> None:
        super().__init__()
        self.servers = [SparqlServer(address) for address in addresses]
        self._shared_from = self.servers[0]
        self._database = database
        self._journal = Journal(database)
        self._interrupted: set[int] = set()
        self._locks = [
            prepared(database.lock(f"store {number}"), partial(self._finish_journal, number))
            for number in range(len(addresses))
        ]
        self.writing = OuterLock(lambda: all_of(self._locks))
        self._seen_writes = self._graph_writes()

    def writing_for(self, viewer_iris: Iterable[str]) -> Lock:
        return self._holding(share_of(viewer, len(self.servers)) for viewer in viewer_iris)

    def select(self, question: Query) -> list[Row]:
        return self._in_parts(self._reader_of(question).select, question)

    def beside(self, graph: Term) -> Self:
        nearer = copy(self)
        nearer._shared_from = self._reader_of(f"GRAPH {graph}")
        return nearer

    def select_each(self, question: Query) -> list[Row]:
        return [row for server in self.servers for row in self._in_parts(server.select, question)]

    def construct(self, question: Query) -> list[Triple]:
        return list(dict.fromkeys(self._in_parts(self._reader_of(question).construct, question)))

    def apply(self, change: Change, *, sync: bool = False, derived: bool = False) -> None:
        """If it fails after it has begun, it is completed before the next write to the stores concerned."""
        # What a server cannot parse must be refused before any part is stored.
        deque(parse(as_trig(change.removed) + as_trig(change.added), RdfFormat.TRIG), 0)
        if not (updates := self._routed(change)):
            return
        numbers = sorted(updates.keys() - {EVERY_STORE})
        with self._holding(numbers):
            for number in self._interrupted.intersection(numbers):
                self._finish_journal(number)
            counts = self._count_writes(updates.get(EVERY_STORE, []))
            self._interrupted.update(numbers)
            self._journal.begin(updates)
            faults = []
            for number in numbers:
                try:
                    self._send(number, [*updates.get(EVERY_STORE, []), *updates[number]])
                except UnavailableError as error:
                    faults.append(error)
            if faults:
                raise faults[0]
            self._seen_writes |= {
                graph: count
                for graph, count in counts.items()
                if count == self._seen_writes.get(graph, 0) + 1
            }

    def bulk_add(self, graph: Term, triples: list[Triple]) -> None:
        for part in batches(triples, 10 * _MOST_TRIPLES):
            self.apply(Change().add(graph, part))

    def unfinished(self) -> list[int]:
        return self._journal.stores()

    def finish_interrupted(self) -> None:
        for number in self.unfinished():
            with self._locks[number]:
                pass

    def has_news(self) -> bool:
        """Whether a shared graph was written by another process, or by a change of ours that failed."""
        return self._graph_writes() != self._seen_writes

    @contextmanager
    def news(self) -> Iterator[set[Term]]:
        """Those graphs. They count as taken up once the block ends."""
        counts = self._graph_writes()
        if changed := {graph for graph, count in counts.items() if count != self._seen_writes.get(graph)}:
            # A write is counted before it is made, so wait for its end.
            with self._locks[0]:
                pass
        yield {GRAPH[name] for name in changed}
        self._seen_writes |= {graph: counts[graph] for graph in changed}

    def sync(self) -> None:
        """A server answers once a write is as safe as its own settings make it."""

    def close(self) -> None:
        for server in self.servers:
            server.close()

    def _holding(self, numbers: Iterable[int]) -> Lock:
        return all_of([self._locks[number] for number in sorted(set(numbers))])

    def _owner(self, text: str) -> int:
        found = _VIEWER_GRAPH.search(text)
        return share_of(found[1], len(self.servers)) if found else EVERY_STORE

    def _reader_of(self, text: str) -> SparqlServer:
        return self._shared_from if (owner := self._owner(text)) == EVERY_STORE else self.servers[owner]

    def _in_parts[Found](self, ask: Callable[[str], list[Found]], question: Query) -> list[Found]:
        found = [row for part in question.parts(self.most_values) for row in ask(part)]
        return list(dict.fromkeys(found)) if "\nSELECT DISTINCT" in f"\n{question}" else found

    def _routed(self, change: Change) -> Updates:
        """One operation a request, since some servers carry out only part of a longer one."""
        updates: Updates = defaultdict(list)
        for update in change.updates:
            updates[self._owner(update)] += update.parts(self.most_values)
        for verb, quads in (("DELETE", change.removed), ("INSERT", change.added)):
            by_store: defaultdict[int, list[tuple[Term, Triple]]] = defaultdict(list)
            for graph, lines in quads.items():
                by_store[self._owner(f"GRAPH {graph}")] += [(graph, line) for line in lines]
            for number, own in by_store.items():
                updates[number] += [
                    f"{verb} DATA {{\n{_block(part)}}}" for part in batches(own, _MOST_TRIPLES)
                ]
        updates = {number: texts for number, texts in updates.items() if texts}
        return {number: [] for number in range(len(self.servers)) if EVERY_STORE in updates} | updates

    def _send(self, number: int, updates: list[str]) -> None:
        try:
            for update in updates:
                self.servers[number].update(update)
        except RefusedError:
            # Kept in the journal, it would stop all later writes.
            self._journal.finish(number)
            raise
        self._journal.finish(number)
        self._interrupted.discard(number)

    def _finish_journal(self, number: int) -> None:
        if updates := self._journal.unfinished(number):
            self._send(number, updates)

    def _count_writes(self, updates: list[str]) -> dict[str, int]:
        """The audience model is left out: it is written for minutes, and has a mark of its own."""
        sql = (
            "INSERT INTO graph_writes VALUES (?, 1)"
            " ON CONFLICT (graph) DO UPDATE SET count = graph_writes.count + 1 RETURNING count"
        )
        names = {name for update in updates for name in _SHARED_GRAPH.findall(update)} - {"audience"}
        return {name: self._database.rows(sql, name)[0][0] for name in names}

    def _graph_writes(self) -> dict[str, int]:
        return dict(self._database.rows("SELECT graph, count FROM graph_writes"))


def _block(quads: list[tuple[Term, Triple]]) -> str:
    by_graph = defaultdict(list)
    for graph, line in quads:
        by_graph[graph].append(line)
    return as_trig(by_graph)
