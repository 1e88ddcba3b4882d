"""Standard clients, browsers and the command, against a running server."""

import csv
import json
import os
import shutil
import subprocess
from importlib.resources import files

import pytest
import requests
from click.testing import CliRunner
from pyoxigraph import QueryResultsFormat, parse_query_results
from rdflib import VOID, Graph, Literal, URIRef
from rdflib.plugins.stores.sparqlstore import SPARQLStore, SPARQLUpdateStore
from SPARQLWrapper import CSV, JSON, POST, SPARQLWrapper

from api_client import about
from linkedtv.cli.main import main
from running import Server

BASE = "https://data.example.org/tv/"
TITLE = URIRef("http://www.w3.org/ns/ma-ont#title")
TITLES = f"SELECT ?title {{ ?item <{TITLE}> ?title }} ORDER BY ?title"
CONSTRUCT = f"CONSTRUCT WHERE {{ ?item <{TITLE}> ?title }}"
ITEMS = {"köln": "Grüße aus Köln", "https://example.org/a?b=1%20#c": "=<script>alert(1)</script>"}
EXPECTED = sorted(ITEMS.values())
XML = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Bag rdf:about="urn:bag"/></rdf:RDF>'


@pytest.fixture(scope="module")
def server(tmp_path_factory, empty_folder):
    folder = shutil.copytree(empty_folder, tmp_path_factory.mktemp("clients") / "data")
    (folder / "format.json").write_text(
        json.dumps(json.loads((folder / "format.json").read_text()) | {"base": BASE})
    )
    with Server(folder) as server:
        server.api("POST", "/items", [about(name, "Germany", title=title) for name, title in ITEMS.items()])
        server.endpoint = f"{server.url}/sparql"
        yield server


def titles_in(graph):
    return sorted(map(str, graph.objects(None, TITLE)))


def run_query(server, *words, **options):
    return CliRunner().invoke(main, ["--data", str(server.folder), "query", *words], **options)


def test_sparqlwrapper(server):
    client = SPARQLWrapper(server.endpoint)
    client.setQuery(TITLES)
    assert [
        node.firstChild.data for node in client.queryAndConvert().getElementsByTagName("literal")
    ] == EXPECTED
    client.setQuery(CONSTRUCT)
    assert titles_in(client.queryAndConvert()) == EXPECTED
    client.setQuery(TITLES)
    client.setReturnFormat(CSV)
    assert client.queryAndConvert().decode().splitlines() == ["title", *EXPECTED]
    client.setReturnFormat(JSON)
    client.setMethod(POST)
    assert [row["title"]["value"] for row in client.queryAndConvert()["results"]["bindings"]] == EXPECTED


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflib_reads(server, method):
    graph = Graph(SPARQLStore(server.endpoint, method=method))
    assert titles_in(graph) == [str(row.title) for row in graph.query(TITLES)] == EXPECTED
    assert titles_in(graph.query(CONSTRUCT).graph) == EXPECTED
    assert titles_in(Graph(graph.store, URIRef("urn:linkedtv:graph:ontology"))) == []


def test_rdflib_writes(server):
    store = SPARQLUpdateStore(
        server.endpoint, server.endpoint, headers={"Authorization": f"Bearer {server.token}"}
    )
    graph, statement = Graph(store, URIRef("urn:notes")), (URIRef("urn:a"), URIRef("urn:b"), Literal("ü"))
    graph.add(statement)
    assert list(graph) == [statement]
    graph.remove((statement[0], None, None))
    assert len(graph) == 0


def test_comunica(server):
    if not (command := os.environ.get("LINKEDTV_TEST_COMUNICA")):
        pytest.skip("set LINKEDTV_TEST_COMUNICA to the comunica-sparql command of @comunica/query-sparql 3")
    # Without `sparql@`, it finds out from the service description what the address is.
    done = subprocess.run([command, server.endpoint, TITLES], capture_output=True, text=True, check=True)
    assert [row["title"].strip('"') for row in json.loads(done.stdout)] == EXPECTED


@pytest.mark.parametrize(
    "media_type",
    ["application/sparql-results+json", "application/sparql-results+xml", "text/tab-separated-values"],
)
def test_formats_of_a_table(server, media_type):
    response = requests.get(
        server.endpoint, {"query": TITLES}, headers={"Accept": f"text/csv;q=0.5, {media_type}"}
    )
    assert response.headers["Content-Type"].startswith(media_type)
    rows = parse_query_results(response.content, QueryResultsFormat.from_media_type(media_type))
    assert [row["title"].value for row in rows] == EXPECTED


@pytest.mark.parametrize(
    "media_type", ["text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json"]
)
def test_formats_of_a_graph_and_of_an_iri(server, media_type):
    def fetched(url, **params):
        response = requests.get(url, params, headers={"Accept": media_type})
        assert response.headers["Content-Type"].startswith(media_type)
        return Graph().parse(data=response.content, format=media_type)

    items = fetched(server.endpoint, query=CONSTRUCT)
    assert titles_in(items) == EXPECTED
    for item, _, title in items:
        described = fetched(item.replace("https://data.example.org", server.url))
        assert (item, TITLE, title) in described
        assert (None, URIRef("http://www.w3.org/ns/oa#hasTarget"), item) in described


def test_a_format_that_does_not_suit_the_query_is_refused(server):
    response = requests.get(server.endpoint, {"query": TITLES}, headers={"Accept": "text/turtle"})
    assert (response.status_code, "text/csv" in response.json()["error"]) == (406, True)
    as_json = requests.get(server.endpoint, {"query": CONSTRUCT}, headers={"Accept": "application/json"})
    assert titles_in(Graph().parse(data=as_json.text, format="json-ld")) == EXPECTED
    assert requests.get(server.endpoint, {"query": TITLES, "format": "csv"}).text.startswith("title\r\n")


def test_the_page_of_an_iri_keeps_text_as_text(server):
    address = f"{server.url}/tv/item/https%3A%2F%2Fexample.org%2Fa%3Fb%3D1%2520%23c"
    page = requests.get(address, headers={"Accept": "text/html,*/*;q=0.8"}).text
    assert "<h1>=&lt;script&gt;alert(1)&lt;/script&gt;</h1>" in page
    assert '<a href="http://dbpedia.org/resource/Germany">dbr:Germany</a>' in page
    assert requests.get(f"{server.url}/tv/item/none").status_code == 404


def test_any_origin_may_call_but_never_with_cookies(server):
    preflight = requests.options(server.endpoint, headers={"Origin": "https://elsewhere.example"})
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    for response in (preflight, requests.get(server.endpoint, {"query": "not SPARQL"})):
        assert response.headers["Access-Control-Allow-Origin"] == "*"
        assert "Access-Control-Allow-Credentials" not in response.headers


def test_void_counts_the_public_graphs_alone(server):
    void = Graph().parse(data=server.http.get(f"{server.url}/.well-known/void").text, format="turtle")
    content = server.http.get(f"{server.url}/graph-store", params={"graph": "urn:linkedtv:graph:content"})
    sizes = {str(graph).rpartition(":")[2]: int(size) for graph, size in void.subject_objects(VOID.triples)}
    assert sizes.keys() == {"ontology", "mappings", "content", "facts", "inferred"}
    assert sizes["content"] == len(Graph().parse(data=content.text, format="turtle"))


def test_the_graph_store_refuses_a_broken_body_and_keeps_the_graph(server):
    def put(media_type, body):
        return server.http.put(address, body, headers={"Content-Type": media_type}).status_code

    address = f"{server.url}/graph-store/bag"
    chain = {f"t{n}": f"t{n + 1}:x" for n in range(50_000)}
    assert put("application/rdf+xml", XML) == 201
    assert put("application/rdf+xml", XML.removesuffix("</rdf:RDF>")) == 400
    assert put("text/turtle", "<urn:a> <urn:b> 1 . <urn:a> <urn:b>") == 400
    assert put("application/ld+json", json.dumps({"@context": f"{server.url}/health", "@id": "urn:a"})) == 400
    assert put("application/ld+json", json.dumps({"@context": chain, "t0": 1})) == 413
    assert put("text/plain", "") == 415
    assert server.http.get(address).text.startswith("<urn:bag> a ")


def test_the_command_prints_each_format(server):
    assert list(csv.reader(run_query(server, TITLES, "--format", "csv").stdout.splitlines())) == [
        ["title"],
        [f"'{EXPECTED[0]}"],
        [EXPECTED[1]],
    ]
    assert json.loads(run_query(server, "-", "--format", "json", input=TITLES).stdout)["head"]["vars"] == [
        "title"
    ]
    assert titles_in(Graph().parse(data=run_query(server, CONSTRUCT).stdout, format="turtle")) == EXPECTED
    assert run_query(server, "ASK { GRAPH graph:system { ?s ltv:lastChange ?n } }").stdout == "true\n"
    assert (
        "dbr:Germany  Germany"
        in run_query(server, str(files("linkedtv.sparql") / "examples/frequent-entities.rq")).stdout
    )
    assert "Deutschland" in run_query(server, "DESCRIBE dbr:Germany").stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SELECT *\r\nWHERE { ?s foaf:name ?o }", "line 2, column 21: a prefix is not declared"),
        ("SELECT * { ?s ?p ?o", "a '{' is not closed"),
        ("SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o }", "add it to GROUP BY"),
        ("SELECT * { ?s ?p “Köln” }", "typographic quotes"),
        ("DELETE WHERE { ?s ?p ?o }", "this is an update"),
    ],
)
def test_the_command_explains_a_syntax_error(server, tmp_path, text, message):
    (path := tmp_path / "broken.rq").write_text(text, encoding="utf-16", newline="")
    done = run_query(server, str(path))
    assert (done.exit_code, f"{path}: line" in done.stderr, message in done.stderr) == (1, True, True), (
        done.stderr
    )


def test_the_command_names_a_missing_file(server):
    assert "missing.rq: cannot be read" in run_query(server, "missing.rq").stderr
