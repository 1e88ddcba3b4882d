"""Against loopback servers that behave as the real services are documented to."""

import json
import re
from contextlib import ExitStack, closing
from threading import Thread

import pyoxigraph
import pytest
from werkzeug import Request, Response
from werkzeug.serving import make_server

from api_client import DBR, LUMO, ApiClient, about
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from linkedtv.live import manners

FACTS = """
@prefix dbr: <http://dbpedia.org/resource/> . @prefix dbo: <http://dbpedia.org/ontology/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
dbr:Ada_Sample a dbo:SoccerPlayer, dbo:Person, dbo:Animal ; rdfs:label "Ada S."@en, "Ада"@ru ;
    dbo:team dbr:FC_Bayern_Munich ; dbo:wikiPageWikiLink dbr:Opera .
dbr:Bo_Sample a dbo:Politician ; rdfs:label "Bo"@en .
dbr:Bo_Alias dbo:wikiPageRedirects dbr:Bo_Sample .
"""


class Services:
    def __init__(self):
        self.received, self.failures, self.max_rows, self.cut_by = [], [], 10_000, None
        self.store = pyoxigraph.Store()
        self.store.load(FACTS, pyoxigraph.RdfFormat.TURTLE)

    @Request.application
    def __call__(self, request):
        self.received.append(f"{request.path} {dict(request.values)}")
        if self.failures:
            return Response("<html>busy</html>", self.failures.pop(0), {"Retry-After": "0"})
        return getattr(self, request.path.rpartition("/")[2])(request.values)

    def annotate(self, values):
        found = [
            {
                "@URI": "http://dbpedia.org/resource/S%C3%A3o_Paulo",
                "@surfaceForm": match[0],
                "@offset": str(len(values["text"][: match.start()].encode("utf-16-le")) // 2),
                "@similarityScore": "0.99",
            }
            for match in re.finditer("Sampa", values["text"])
        ]
        return Response(json.dumps({"@text": values["text"]} | ({"Resources": found} if found else {})))

    def sparql(self, values):
        answer = json.loads(
            self.store.query(values["query"]).serialize(format=pyoxigraph.QueryResultsFormat.JSON)
        )
        rows = answer["results"]["bindings"]
        status, headers = self.cut_by if len(rows) > self.max_rows else (200, {})
        del rows[self.max_rows :]
        return Response(json.dumps(answer), status, headers, mimetype="application/sparql-results+json")

    def search(self, values):
        match = {"resource": [DBR + "Ada_Sample"], "label": ["<B>Ada</B> Sample"], "typeName": ["Athlete"]}
        return Response(json.dumps({"docs": [match]}) if values["format"] == "JSON_RAW" else "<xml/>")


@pytest.fixture
def services():
    server = make_server("127.0.0.1", 0, services := Services())
    Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}).start()
    services.url = f"http://127.0.0.1:{server.port}"
    yield services
    server.shutdown()


@pytest.fixture
def using(data, services, monkeypatch):
    monkeypatch.setattr(manners, "FIRST_WAIT_SECONDS", 0)
    with ExitStack() as opened:

        def open_api(setting, path):
            monkeypatch.setenv(f"LINKEDTV_{setting}", services.url + path)
            return ApiClient(opened.enter_context(closing(Engine(DataFolder(data)))))

        yield open_api


def test_spotlight_is_retried_cached_and_read_in_code_points(using, services):
    engine = using("SPOTLIGHT_URL", "/{lang}/annotate").engine
    services.failures = [403, 502]
    for _ in range(2):
        (mention,) = engine.link("😀😀 Sampa", "de")
        assert (mention.start, mention.end, mention.entity) == (3, 8, DBR + "São_Paulo")
    assert [request.split()[0] for request in services.received] == ["/de/annotate"] * 3
    assert engine.link("Nothing to find in Berlin.") == []


@pytest.mark.parametrize("status", [502, 200])
def test_an_outage_of_spotlight_loses_no_import_and_is_not_hammered(using, services, status):
    api = using("SPOTLIGHT_URL", "/annotate")
    services.failures = [status] * 100
    api(
        "POST",
        "/items",
        [{"id": str(number), "text": f"Angela Merkel, part {number}."} for number in range(5)],
    )
    assert api.engine.library.get("4").entities == {DBR + "Angela_Merkel"}
    assert len(services.received) == 3


def test_the_endpoint_types_what_the_index_lacks_and_hears_nothing_of_viewers_or_drafts(using, services):
    api = using("DBPEDIA_ENDPOINT", "/sparql")
    api(
        "POST",
        "/items",
        [about("a", "Ada_Sample", "Berlin"), about("b", "Bo_Alias"), about("d", "Secret", draft=True)],
    )
    api.react("viewer-7", "a")
    api("PUT", "/viewers/viewer-7/preferences", {"concept": DBR + "Private_hobby", "weight": 1})
    api("POST", "/items", about("again", "Ada_Sample"))
    assert api.weights("viewer-7").keys() & {LUMO + "Soccer", DBR + "Opera"} == {LUMO + "Soccer"}
    assert not any("nimal" in concept for concept in api.weights("viewer-7"))
    assert LUMO + "Politics" in api.engine.inference.reach([DBR + "Bo_Alias"])[DBR + "Bo_Alias"]
    (request,) = services.received
    assert not any(word in request for word in ("Berlin", "Secret", "viewer-7", "Private_hobby"))


@pytest.mark.parametrize(
    "sign", [(200, {"X-SPARQL-MaxRows": "4"}), (206, {}), (200, {"X-SQL-State": "S1TAT"})]
)
def test_a_cut_off_answer_is_never_used(using, services, sign):
    services.max_rows, services.cut_by = 4, sign
    api = using("DBPEDIA_ENDPOINT", "/sparql")
    api("POST", "/items", about("a", "Ada_Sample", "Bo_Sample"))
    assert [api.engine.knowledge.describe(DBR + name).known for name in ("Ada_Sample", "Bo_Sample")] == [
        False,
        True,
    ]


def test_after_an_outage_of_the_endpoint_a_rebuild_fetches_the_facts(using, services, monkeypatch):
    monkeypatch.setattr(manners, "_REST_SECONDS", 0)
    api = using("DBPEDIA_ENDPOINT", "/sparql")
    services.failures = [503, 500, 503]
    api("POST", "/items", about("a", "Bo_Sample"))
    api.react("v", "a")
    assert list(api.weights("v")) == [DBR + "Bo_Sample"]
    api.engine.rederive()
    assert LUMO + "Politics" in api.weights("v")


def test_lookup_fills_up_suggestions_and_its_outage_is_quiet(using, services):
    api = using("DBPEDIA_LOOKUP_URL", "/search")
    for _ in range(2):
        (found,) = api("GET", "/editing/entities", q="Ada Sam")["concepts"]
        assert (found["label"], found["type"]) == ("Ada Sample", "Athlete")
    assert api("GET", "/concepts", q="Ada Samp")["concepts"] == []
    assert len(services.received) == 1
    services.failures = [503] * 3
    assert api("GET", "/editing/entities", q="Bo Sam")["concepts"] == []
