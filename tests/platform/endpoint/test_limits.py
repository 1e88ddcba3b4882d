"""No query harms the server, calls out, or outlives an erasure."""

import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from api_client import about
from linkedtv.endpoint.checkpoints import Checkpoints, discard_checkpoints
from linkedtv.graph.store import Change
from linkedtv.graph.terms import iri, triple
from sparql_client import RUNAWAY, SparqlClient

TRIPLE = "<urn:far> <urn:says> <urn:hello> ."


@pytest.fixture
def sparql(engine):
    return SparqlClient(engine)


@pytest.fixture
def neighbour():
    """Another endpoint on loopback, which notes its calls and answers once `open` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer("text/turtle", TRIPLE)

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.answer("text/tab-separated-values", "?word\n<urn:hello>\n")

        def answer(self, media_type, body):
            server.calls.append(self.path)
            server.open.wait()
            self.send_response(200)
            self.send_header("Content-Type", media_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.open, server.host = [], Event(), f"127.0.0.1:{server.server_port}"
        server.handle_error = lambda *_: None
        server.open.set()
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.open.set()
        server.shutdown()


def wait_for(condition):
    while not condition():
        time.sleep(0.01)


def test_a_runaway_query_is_stopped_and_the_next_is_answered(sparql, monkeypatch):
    monkeypatch.setenv("LINKEDTV_SPARQL_SECONDS", "1")
    response = sparql.query(RUNAWAY, "")
    assert response.status_code == 503
    assert "time limit of 1 s" in response.json["error"]
    assert sparql.holds("?s ?p ?o", "")


def test_memory_nesting_and_size_each_get_their_own_error(sparql, monkeypatch):
    monkeypatch.setenv("LINKEDTV_SPARQL_MEMORY_MB", "256")
    monkeypatch.setenv("LINKEDTV_SPARQL_STAFF_SECONDS", "300")
    monkeypatch.setenv("LINKEDTV_SPARQL_RESULT_MB", "0.1")
    doubling = "".join(f"BIND(CONCAT(?v{n}, ?v{n}) AS ?v{n + 1}) " for n in range(32))
    causes = {
        f'SELECT (STRLEN(?v32) AS ?n) {{ BIND("text" AS ?v0) {doubling} }}': "memory limit of 256 MB",
        "ASK " + "{" * 20_000 + "}" * 20_000: "nests too deeply",
        "SELECT * { ?s ?p ?o }": "result is larger than 104,857 bytes",
        "CONSTRUCT WHERE { ?s ?p ?o }": "result is larger than 104,857 bytes",
        "ASK {} #" + "x" * 2**20: "request is larger",
    }
    for text, cause in causes.items():
        response = sparql.query(text)
        assert (response.status_code, cause in response.json["error"]) == (413, True), response.text
    assert sparql.holds("?s ?p ?o")


def test_no_spelling_of_service_or_load_calls_out(sparql, neighbour, monkeypatch):
    monkeypatch.setenv("LINKEDTV_SPARQL_HOSTS", '["127.0.0.1"]')
    target = f"<http://{neighbour.host}/>"
    queries = [
        f"ASK {{ SERVICE {target} {{ ?s ?p ?o }} }}",
        f"ASK{{sErViCeSILENT{target}{{}}}}",
        f"ASK {{ SERVICE # comment\n {target} {{ }} }}",
        f"PREFIX : {target} ASK {{ SERVICE:x {{ }} }}",
        f"ASK {{ VALUES ?u {{ {target} }} SERVICE ?u {{ }} }}",
        f"ASK {{ FILTER(1<'>'||true) SERVICE {target} {{ }} FILTER('a') }}",
        f"ASK {{ VALUES ?x {{ '''a' }} SERVICE {target} {{ }} }}",
        f"ASK {{ OPTIONAL {{ ?s ?p trueSERVICE {target} {{ }} }} }}",
        f"ASK {{ \\u0053ERVICE {target} {{ }} }}",
    ]
    updates = [
        f"LOAD {target}",
        f"LOADSILENT{target}",
        f"INSERT {{ ?s ?p ?o }} WHERE {{ SERVICE {target} {{ }} }}",
    ]
    responses = [*map(sparql.query, queries), *map(sparql.update, updates)]
    assert {response.status_code for response in responses} == {400, 403}
    assert "sparql_hosts" in responses[0].json["error"]
    assert neighbour.calls == []


def test_the_words_are_free_where_they_are_no_keywords(sparql):
    text = 'PREFIX service: <urn:load:> SELECT ?service { BIND(CONCAT("SERVICE ", STR(service:a)) AS ?service) } # LOAD'
    assert sparql.rows(text) == [{"service": "SERVICE urn:load:a"}]


def test_an_allowed_host_is_called_once(sparql, neighbour, monkeypatch):
    monkeypatch.setenv("LINKEDTV_SPARQL_HOSTS", f'["{neighbour.host}"]')
    rows = sparql.rows(f"SELECT ?word {{ SERVICE <http://{neighbour.host}/ask> {{ ?s ?p ?word }} }}")
    assert rows == [{"word": "urn:hello"}]
    assert sparql.change(f"LOAD <http://{neighbour.host}/file> INTO GRAPH <urn:loaded>") == ["urn:loaded"]
    assert sparql.holds(f"GRAPH <urn:loaded> {{ {TRIPLE} }}")
    assert neighbour.calls == ["/ask", "/file"]


def test_the_public_fills_only_its_own_queue(sparql, neighbour, monkeypatch):
    monkeypatch.setenv("LINKEDTV_SPARQL_HOSTS", f'["{neighbour.host}"]')
    monkeypatch.setenv("LINKEDTV_SPARQL_SECONDS", "300")
    neighbour.open.clear()
    with ThreadPoolExecutor(7) as threads:
        held = [
            threads.submit(sparql.query, f"ASK {{ SERVICE <http://{neighbour.host}/> {{ }} }}", "")
            for _ in range(7)
        ]
        try:
            refused = next(as_completed(held)).result()
            assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
            sparql("POST", "/items", about("news", "Germany"))
            sparql.react("ann", "news")
            assert sparql.holds("?observation a sosa:Observation", sparql.token("analyst"))
        finally:
            neighbour.open.set()
    assert sorted(future.result().status_code for future in held) == [200] * 6 + [429]


def test_a_query_under_way_starts_again_when_checkpoints_are_discarded(
    sparql, engine, neighbour, monkeypatch
):
    monkeypatch.setenv("LINKEDTV_SPARQL_HOSTS", f'["{neighbour.host}"]')
    graph, folder = iri("urn:private"), engine.folder.cache / "checkpoints"
    engine.store.apply(Change().add(graph, [triple(graph, graph, graph)]))
    neighbour.open.clear()
    text = f"SELECT ?s {{ SERVICE <http://{neighbour.host}/> {{ }} OPTIONAL {{ GRAPH {graph} {{ ?s ?p ?o }} }} }}"
    with ThreadPoolExecutor(1) as threads:
        rows = threads.submit(sparql.rows, text)
        wait_for(lambda: neighbour.calls or rows.done())
        (old,) = folder.iterdir()
        engine.store.apply(Change().drop(graph))
        discard_checkpoints(engine)
        neighbour.open.set()
    assert not old.exists()
    assert rows.result() == [{}]


def test_one_checkpoint_serves_until_a_write_and_leftovers_go(engine):
    folder = engine.folder.cache / "checkpoints"
    (folder / "leftover").mkdir(parents=True)
    sparql = SparqlClient(engine)
    assert not folder.exists()
    assert not sparql.holds("<item/news> ?p ?o")
    (first,) = folder.iterdir()
    assert not sparql.holds("<item/news> ?p ?o", "")
    assert list(folder.iterdir()) == [first]
    sparql("POST", "/items", about("news", "Germany"))
    assert sparql.holds("<item/news> ?p ?o", "")
    engine.feature(Checkpoints).sweep()
    wait_for(lambda: not first.exists())
    (second,) = folder.iterdir()
    assert second != first
