"""Each role sees exactly its graphs, whatever it sends."""

import shutil
from contextlib import closing
from types import SimpleNamespace

import pytest

from api_client import about
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from linkedtv.graph.terms import address_of
from sparql_client import SparqlClient

# Each shape returns the node `it`, which only the graph `graph` says anything about.
SHAPES = {
    "merged": ("SELECT ?s {{ ?s {link} ?o }}", {}),
    "graph by name": ("SELECT ?s {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}", {}),
    "graph by variable": ("SELECT DISTINCT ?s {{ GRAPH ?g {{ ?s {link} ?o }} }}", {}),
    "graph by values": ("SELECT ?s {{ VALUES ?g {{ <{graph}> }} GRAPH ?g {{ ?s {link} ?o }} }}", {}),
    "list of graphs": ("SELECT (<{it}> AS ?s) {{ GRAPH ?g {{ }} FILTER(?g = <{graph}>) }}", {}),
    "from": ("SELECT ?s FROM <{graph}> {{ ?s {link} ?o }}", {}),
    "from named": ("SELECT ?s FROM NAMED <{graph}> {{ GRAPH ?g {{ ?s {link} ?o }} }}", {}),
    "from by prefix": ("PREFIX g: <{graph}> SELECT ?s FROM g: {{ ?s ?p ?o }}", {}),
    "from without spaces": ("SELECT*FROM<{graph}>{{?s?p?o}}", {}),
    "default parameter": ("SELECT ?s {{ ?s {link} ?o }}", {"default-graph-uri": "{graph}"}),
    "named parameter": ("SELECT ?s {{ GRAPH ?g {{ ?s {link} ?o }} }}", {"named-graph-uri": "{graph}"}),
    "parameter and from": (
        "SELECT ?s FROM <{graph}> {{ ?s {link} ?o }}",
        {"default-graph-uri": "urn:x-rdflib:default"},
    ),
    "describe": ("DESCRIBE <{it}>", {}),
    "construct": ("CONSTRUCT WHERE {{ <{it}> ?p ?o }}", {}),
    "path": ("SELECT ?s {{ <{it}> {link}/^{link} ?s }}", {}),
    "empty path": ("SELECT ?s {{ <{it}> <urn:none>* ?s }}", {}),
    "exists": ("SELECT ?s {{ BIND(<{it}> AS ?s) FILTER EXISTS {{ GRAPH ?g {{ ?s {link} ?o }} }} }}", {}),
    "subquery": ("SELECT ?s {{ {{ SELECT ?s {{ GRAPH <{graph}> {{ ?s ?p ?o }} }} GROUP BY ?s }} }}", {}),
}
CALLERS = ("anonymous", "owner", "other viewer", "player", "tracker", "editor", "analyst", "admin")
READERS = {
    "observation": {"owner", "analyst", "admin"},
    "profile": {"owner", "analyst", "admin"},
    "draft": {"editor", "analyst", "admin"},
    "counters": {"analyst", "admin"},
    "item": set(CALLERS),
}


@pytest.fixture(scope="module")
def world(tmp_path_factory, empty_folder):
    folder = DataFolder(shutil.copytree(empty_folder, tmp_path_factory.mktemp("access") / "data"))
    with closing(Engine(folder)) as engine:
        api = SparqlClient(engine)
        api(
            "POST",
            "/items",
            [about("open", "Germany"), about("other", "Opera"), about("secret", "Tennis", draft=True)],
        )
        api.react("ann", "open")
        api.react("bob", "other")
        engine.profiles.settle()
        ann = engine.viewers.get("ann")
        observation = api.rows(f"SELECT ?s {{ ?s a sosa:Observation ; ltv:viewer <{ann.iri}> }}")[0]["s"]
        secrets = {
            "observation": (observation, address_of(ann.graphs.observations), "sosa:observedProperty"),
            "profile": (ann.iri, address_of(ann.graphs.profile), "ltv:learnedFrom"),
            "draft": (engine.names.item("secret"), "urn:linkedtv:graph:drafts", "dct:identifier"),
            "counters": (
                "https://w3id.org/linkedtv/ns#installation",
                "urn:linkedtv:graph:system",
                "ltv:lastChange",
            ),
            "item": (engine.names.item("open"), "urn:linkedtv:graph:content", "dct:identifier"),
        }
        tokens = {role: api.token(role) for role in ("player", "editor", "analyst", "admin")} | {
            "anonymous": "",
            "owner": api.token("viewer", "ann"),
            "other viewer": api.token("viewer", "bob"),
            "tracker": api.token("tracker", "ann"),
        }
        yield SimpleNamespace(api=api, secrets=secrets, tokens=tokens)


def shows(world, caller, secret, shape):
    it, graph, link = world.secrets[secret]
    text, params = SHAPES[shape]
    response = world.api.query(
        text.format(it=it, graph=graph, link=link),
        world.tokens[caller],
        "text/tab-separated-values, application/n-triples",
        **{name: value.format(graph=graph) for name, value in params.items()},
    )
    assert response.status_code == 200, response.text
    return f"<{it}>" in response.text


@pytest.mark.parametrize("secret", READERS)
def test_every_shape_shows_a_graph_to_its_readers_and_to_no_one_else(world, secret):
    # The vocabulary names the installation in public, so two shapes find that IRI without the counters.
    shapes = [
        shape for shape in SHAPES if secret != "counters" or shape.startswith(("graph", "from", "list"))
    ]
    seen_by = {
        shape: {caller for caller in CALLERS if shows(world, caller, secret, shape)} for shape in shapes
    }
    assert seen_by == dict.fromkeys(shapes, READERS[secret])


@pytest.mark.parametrize("secret", ["observation", "profile", "draft", "item"])
@pytest.mark.parametrize("accept", ["text/turtle", "text/html"])
def test_an_iri_resolves_for_the_same_readers(world, secret, accept):
    path = world.secrets[secret][0].removeprefix("http://localhost:8000")
    statuses = {
        caller: world.api.open("GET", path, token, {"Accept": accept}).status_code
        for caller, token in world.tokens.items()
    }
    assert statuses == {caller: 200 if caller in READERS[secret] else 404 for caller in CALLERS}


def test_a_draft_leaves_no_facts_in_public(world):
    assert world.api.holds("?annotation oa:hasBody dbr:Tennis", world.tokens["editor"])
    assert not world.api.holds("dbr:Tennis rdfs:label ?label", "")
    assert world.api.holds("dbr:Germany rdfs:label ?label", "")


@pytest.mark.parametrize("caller", [caller for caller in CALLERS if caller != "admin"])
def test_only_an_admin_writes_or_uses_the_graph_store(world, caller):
    api, token = world.api, world.tokens[caller]
    responses = [
        api.update("INSERT DATA { <urn:a> <urn:b> <urn:c> }", token),
        *(
            api.open(
                method,
                "/graph-store?default",
                token,
                data="<urn:a> <urn:b> <urn:c> .",
                content_type="text/turtle",
            )
            for method in ("GET", "PUT", "POST", "DELETE")
        ),
    ]
    assert {response.status_code for response in responses} == {401 if caller == "anonymous" else 403}
    assert api.query("INSERT DATA { <urn:a> <urn:b> <urn:c> }", token).status_code == 400
    assert not api.holds("<urn:a> ?p ?o")


def test_a_dataset_narrows_what_is_seen(world):
    for token in (world.tokens["analyst"], ""):
        assert world.api.rows("SELECT ?s FROM graph:content { ?s rdfs:subClassOf ?o }", token) == []
        assert world.api.rows("SELECT ?g FROM graph:content { GRAPH ?g { } }", token) == []
        assert world.api.rows('SELECT ?from { ?from dct:identifier "open" } # FROM <urn:none>', token)


def test_a_viewer_sees_their_latest_event_in_their_interests(world):
    world.api.react("bob", "open", "thumbs_down")
    rows = world.api.rows(
        "SELECT ?value { ?node ltv:fragment <item/open> ; ltv:interest ?value }", world.tokens["other viewer"]
    )
    assert rows == [{"value": "-1"}]
