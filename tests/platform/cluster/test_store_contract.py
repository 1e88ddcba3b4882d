"""What the engine relies on, of every kind of store."""

from contextlib import closing
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st

from linkedtv.accounts.sqlite import SqliteDatabase
from linkedtv.cluster.settings import StoreAddress
from linkedtv.cluster.store import OutsideStore, share_of
from linkedtv.errors import UnavailableError
from linkedtv.graph.changes import ChangeLog, read_mark, write_mark
from linkedtv.graph.embedded import EmbeddedStore
from linkedtv.graph.names import ViewerGraphs
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change
from linkedtv.graph.terms import Triple, boolean, integer, iri, moment, number, text, triple
from linkedtv.graph.vocabulary import GRAPH, LTV, SOSA
from stage_cases import CASES, Case

KINDS = {
    "embedded": (),
    "oxigraph": ("oxigraph",),
    "virtuoso": ("virtuoso",),
    "both": ("virtuoso", "oxigraph"),
}
ONE, OTHER, SUBJECT, SAYS = (iri(f"urn:x:{name}") for name in ("one", "other", "subject", "says"))
VIEWERS = [f"http://localhost:8000/id/viewer/{key:024x}" for key in range(8)]


def outside(addresses, database):
    return OutsideStore([StoreAddress(**address) for address in addresses], database)


def numbered(count):
    return [triple(iri(f"urn:x:{place}"), SAYS, integer(place)) for place in range(count)]


@pytest.fixture
def database(tmp_path):
    with closing(SqliteDatabase(tmp_path / "accounts")) as database:
        yield database


@pytest.fixture(params=KINDS)
def store(request, engines, tmp_path, database):
    kinds = KINDS[request.param]
    opened = outside(engines.stores(*kinds), database) if kinds else EmbeddedStore(tmp_path / "store")
    with closing(opened):
        yield opened


@given(
    words=st.text(st.characters(codec="utf-8") | st.sampled_from('"\\\n{}^<>$?#;')),
    value=st.floats(-1e12, 1e12).filter(lambda value: abs(value) > 1e-30),
    time=st.datetimes(datetime(1900, 1, 1), datetime(2200, 1, 1), timezones=st.just(UTC)),
)
def test_values_come_back_as_they_went_in_and_can_be_removed_as_read(store, words, value, time):
    terms = {"plain": text(words), "tagged": text(words, "de"), "number": number(value), "time": moment(time)}
    store.apply(
        Change().add(ONE, [triple(SUBJECT, iri(f"urn:x:{name}"), term) for name, term in terms.items()])
    )
    read = {
        row[1].removeprefix("urn:x:"): row[2]
        for row in store.select(query("accounts/whole-graph.rq", graph=ONE))
    }
    assert (read["plain"], read["tagged"]) == (words, words)
    assert (float(read["number"]), datetime.fromisoformat(read["time"])) == (value, time)
    store.apply(Change().remove(ONE, store.triples(ONE)))
    assert store.triples(ONE) == []


def test_a_change_runs_its_updates_then_its_removals_then_its_additions(store):
    old, new = (triple(SUBJECT, SAYS, boolean(value)) for value in (False, True))
    store.apply(Change().add(ONE, [old]).add(OTHER, [old]))
    store.apply(Change().add(ONE, [new]).remove(ONE, [new]).forget(ONE, [SUBJECT]).drop(iri("urn:x:absent")))
    assert (store.triples(ONE), store.triples(OTHER)) == ([new], [old])


def test_large_changes_and_long_lists(store):
    lines = numbered(6000)
    subjects = [iri(f"urn:x:{place}") for place in range(1000, 7000)]
    store.apply(Change().add(ONE, lines))
    store.bulk_add(OTHER, lines)
    assert len(store.described(ONE, subjects)) == 5000
    assert store.described(ONE, []) == set()
    store.apply(Change().forget(ONE, subjects))
    assert set(store.triples(ONE)) == set(lines[:1000])
    store.apply(store.replacing(OTHER, lines[10:] + numbered(1), Change()))
    assert len(store.triples(OTHER)) == 5991
    store.empty(OTHER)
    assert store.triples(OTHER) == []


def test_marks_and_the_sequence_of_changes(store):
    assert read_mark(store, LTV.training) is None
    for value in ("first", "", "last"):
        store.apply(write_mark(Change(), LTV.training, text(value)))
        assert store.select(query("graph/mark.rq", name=LTV.training)) == [(value,)]
    for items in (["urn:x:a"], ["urn:x:b"], None):
        ChangeLog(store).commit(Change(), items)
    changes = ChangeLog(store)
    assert (changes.last, changes.between(1, 2), changes.between(1, 3)) == (3, ["urn:x:b"], None)


def test_each_viewer_is_found_by_themselves_and_among_all(store):
    change, seen = Change(), triple(SUBJECT, SOSA.hasFeatureOfInterest, ONE)
    for viewer in VIEWERS:
        change.add(ViewerGraphs.of(viewer).observations, [seen])
    store.apply(change)
    store.apply(Change().drop(*ViewerGraphs.of(VIEWERS[0]).all))
    assert [store.triples(ViewerGraphs.of(viewer).observations) for viewer in VIEWERS] == [[]] + [[seen]] * 7
    observers = store.select_each(query("events/observers.rq", item=[ONE]))
    assert sorted(row[0] for row in observers) == [f"{viewer}/observations" for viewer in VIEWERS[1:]]


def test_nothing_is_stored_of_a_change_that_is_malformed_at_its_end(store):
    with pytest.raises(SyntaxError):
        store.apply(Change().add(ONE, [*numbered(2500), Triple("<urn:x:a> <urn:x:b> <urn:x:%zz> .")]))
    assert store.triples(ONE) == []


@pytest.mark.parametrize("case", [case for case in CASES if case.in_store], ids=lambda case: case.name)
def test_the_stage_queries_give_the_expected_rows(store, case: Case):
    assert case.rows_from(store) == case.expected


def test_viewers_are_spread_and_the_shared_graphs_are_on_each_store(engines, database):
    store, line = outside(engines.stores("oxigraph", "oxigraph"), database), triple(SUBJECT, SAYS, ONE)
    change = Change().add(GRAPH.content, [line])
    for viewer in VIEWERS:
        change.add(ViewerGraphs.of(viewer).stated, [line])
    store.apply(change)
    held = [
        {row[0] for row in server.select("SELECT ?g { GRAPH ?g { ?s ?p ?o } }")} for server in store.servers
    ]
    assert held[0] & held[1] == {GRAPH.content[1:-1]}
    assert len(held[0] | held[1]) == 9 and min(map(len, held)) > 1
    # Stored data depends on this never changing.
    assert [share_of(viewer, 4) for viewer in VIEWERS] == [3, 1, 3, 1, 2, 0, 2, 0]


class Gate(ThreadingHTTPServer):
    """Passes `updates` updates on to a store and fails the rest, and adds `headers` to its answers."""

    def __init__(self, address):
        self.updates, self.headers = 10**9, {}
        gate = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                gate.updates -= self.path == "/update"
                if self.path == "/update" and gate.updates < 0:
                    return self.send_error(502)
                answer = requests.post(address[self.path[1:]], body, headers=dict(self.headers))
                self.send_response(answer.status_code)
                for name, value in gate.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                return self.wfile.write(answer.content)

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.address = {name: f"http://127.0.0.1:{self.server_port}/{name}" for name in address}
        Thread(target=self.serve_forever, args=[0.05], daemon=True).start()


@pytest.fixture
def gated(engines):
    first, second = engines.stores("oxigraph", "oxigraph")
    gate = Gate(second)
    yield gate, [first, gate.address]
    gate.shutdown()
    gate.server_close()


@pytest.mark.parametrize("passed", [0, 1, 3])
def test_a_change_that_is_cut_short_is_completed_before_the_next_even_by_another_process(
    gated, database, passed
):
    (gate, addresses), lines = gated, numbered(2500)
    store = outside(addresses, database)
    store.apply(Change().add(ONE, [triple(SUBJECT, SAYS, ONE)]))
    gate.updates = passed
    with pytest.raises(UnavailableError, match="answered 502"):
        store.apply(Change().forget(ONE, [SUBJECT]).add(ONE, lines))
    with pytest.raises(UnavailableError):
        store.apply(Change().add(OTHER, lines[:1]))
    gate.updates = 10**9
    successor = outside(addresses, database)
    successor.apply(Change().remove(ONE, lines[-1:]))
    for server in successor.servers:
        assert set(server.construct(query("graph/triples.rq", graph=ONE))) == set(lines[:-1])
        assert server.construct(query("graph/triples.rq", graph=OTHER)) == []
    assert database.rows("SELECT * FROM journal") == []


def test_a_result_that_the_store_cut_off_is_not_taken_for_whole(gated, database):
    gate, addresses = gated
    gate.headers = {"X-SPARQL-MaxRows": "10000"}
    with pytest.raises(UnavailableError, match="cut a result off"):
        outside(addresses[1:], database).triples(ONE)
