"""The whole pipeline on outside stores gives the answers of the embedded one."""

import shutil
from contextlib import closing

import pytest

from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from outside_engines import folder_with
from private_viewer import DRAFT_TITLE, PATH, VIEWER, populate
from sparql_client import SparqlClient
from whole_pipeline import VIEWERS, differences, tell_story

SETUPS = {
    "oxigraph": (["oxigraph"], False),
    "virtuoso": (["virtuoso"], False),
    "two stores and postgres": (["oxigraph", "oxigraph"], True),
}


@pytest.fixture(scope="module")
def embedded_answers(tmp_path_factory, empty_folder):
    folder = DataFolder(shutil.copytree(empty_folder, tmp_path_factory.mktemp("embedded") / "data"))
    with closing(Engine(folder)) as engine:
        return tell_story(SparqlClient(engine))


@pytest.fixture(params=SETUPS)
def folder(request, engines, tmp_path):
    kinds, with_postgres = SETUPS[request.param]
    accounts = {"accounts_url": engines.accounts_url()} if with_postgres else {}
    return folder_with(tmp_path / "data", engines.stores(*kinds), **accounts)


@pytest.fixture
def api(folder):
    with closing(Engine(folder)) as engine:
        yield SparqlClient(engine)


def test_the_answers_are_those_of_the_embedded_store(folder, embedded_answers):
    with closing(Engine(folder)) as engine:
        api = SparqlClient(engine)
        assert differences(tell_story(api), embedded_answers) == []
        lists = list(map(api.scores, VIEWERS[3:]))
    assert not folder.store.exists()

    # A process without the index on its disk reads all of it from the stores.
    shutil.rmtree(folder.cache)
    with closing(Engine(folder)) as engine:
        assert differences(list(map(SparqlClient(engine).scores, VIEWERS[3:])), lists) == []


def test_sparql_reaches_the_store_only_for_those_who_may_see_all_of_it(api):
    own, analyst = populate(api), api.token("analyst")
    api("POST", "/profiles/settle")
    stores = [f"# store {number + 1}\n" for number in range(len(api.engine.outside.servers))]
    count = "SELECT (COUNT(*) AS ?n) { ?observation a sosa:Observation }"
    assert sum(int(api.rows(store + count, analyst)[0]["n"]) for store in stores) == 5
    assert api.query(count, analyst).status_code == (200 if len(stores) == 1 else 400)
    titles = stores[0] + "SELECT ?title FROM graph:drafts { ?item ma:title ?title }"
    assert api.query(titles, analyst, "text/csv").text.split() == ["title", DRAFT_TITLE]
    assert DRAFT_TITLE in api.query(stores[0] + "CONSTRUCT WHERE { ?item ma:title ?title }", analyst).text
    assert api.query(stores[0] + "ASK { ?item ma:title 'none' }", analyst).json["boolean"] is False

    for token in ("", own, api.token("editor")):
        assert api.query(stores[0] + count, token).status_code == 403
    for beyond_the_standard in (
        "DEFINE sql:log-enable 3 ASK {}",
        "INSERT DATA { GRAPH <urn:x:g> { <urn:x:a> <urn:x:b> 1 } }",
        "SELECT (<bif:length>('a') AS ?n) {}",
        "PREFIX x: <bif:> ASK { ?s ?p ?o FILTER(false || EXISTS { ?s ?p ?o FILTER(x:length(?o)) }) }",
    ):
        assert api.query(stores[0] + beyond_the_standard, analyst).status_code == 400, beyond_the_standard
    assert api.update("DROP ALL").status_code == 409

    def resolves(address, token):
        return api.open("GET", address.removeprefix("http://localhost:8000"), token).status_code == 200

    names, viewer, other = api.engine.names, *(api.engine.viewers.get(name).iri for name in (VIEWER, "other"))
    addresses = [names.item("opera"), names.item("draft"), f"{viewer}/observations", f"{other}/observations"]
    assert [resolves(address, "") for address in addresses] == [True, False, False, False]
    assert [resolves(address, own) for address in addresses] == [True, False, True, False]
    assert [resolves(address, analyst) for address in addresses] == [True] * 4
    assert (
        "urn:linkedtv:graph:content"
        in api.open("GET", "/sparql", "", {"Accept": "application/n-triples"}).text
    )
    assert (
        "void#triples" in api.open("GET", "/.well-known/void", "", {"Accept": "application/n-triples"}).text
    )

    assert "the-old-mill" in str(api("GET", f"{PATH}/export"))
    api("DELETE", PATH)
    left = f"ASK {{ GRAPH ?graph {{ ?s ?p ?o }} FILTER(STRSTARTS(STR(?graph), '{viewer}')) }}"
    assert not any(api.query(store + left).json["boolean"] for store in stores)
    assert not api.engine.database.rows("SELECT * FROM backlog WHERE viewer = ?", viewer)
