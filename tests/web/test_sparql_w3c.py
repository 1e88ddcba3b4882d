"""The W3C's test manifests for the protocol, the graph store and the service description."""

import shutil
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

import pytest
import requests
from pyoxigraph import QueryBoolean, QueryResultsFormat, QuerySolutions, parse_query_results
from rdflib import RDF, RDFS, Graph, Namespace, URIRef
from rdflib.collection import Collection
from rdflib.compare import isomorphic

from running import Server

CNT = Namespace("http://www.w3.org/2011/content#")
HT = Namespace("http://www.w3.org/2011/http#")
MF = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
SD = Namespace("http://www.w3.org/ns/sparql-service-description#")
UT = Namespace("http://www.w3.org/2009/sparql/tests/test-update#")

STATUSES = {"OK": "200", "Created": "201", "NoContent": "204", "NotFound": "404"}


@pytest.fixture(scope="module")
def server(tmp_path_factory, empty_folder):
    with Server(shutil.copytree(empty_folder, tmp_path_factory.mktemp("w3c") / "data")) as server:
        yield server


class Manifest:
    def __init__(self, path):
        self.graph = Graph().parse(path)

    def listed(self, subject, predicate):
        head = self.graph.value(subject, predicate)
        return list(Collection(self.graph, head)) if head else []

    def entries(self):
        """Those of the list, and those that the list forgets."""
        return sorted(self.graph.subjects(MF.name, None))

    def headers(self, message):
        value = self.graph.value
        return {
            str(value(h, HT.fieldName)): str(value(h, HT.fieldValue))
            for h in self.listed(message, HT.headers)
        }

    def body(self, message):
        if (body := self.graph.value(message, HT.body)) is None:
            return None
        return str(self.graph.value(body, CNT.chars)).encode(
            self.graph.value(body, CNT.characterEncoding) or "utf-8"
        )

    def run(self, server, entry):
        server.http.post(f"{server.url}/sparql", data={"update": "DROP ALL"}).raise_for_status()
        for data in self.graph.objects(entry, UT.graphData):
            server.http.put(
                f"{server.url}/graph-store",
                Path(url2pathname(urlsplit(self.graph.value(data, UT.graph)).path)).read_bytes(),
                params={"graph": self.graph.value(data, RDFS.label)},
                headers={"Content-Type": "application/n-triples"},
            ).raise_for_status()
        location, steps = "", self.listed(self.graph.value(entry, MF.action), HT.requests)
        assert steps
        for step in steps:
            response, body = self.send(server, step, location)
            self.check(self.graph.value(step, HT.resp), response, body)
            location = response.getheader("Location", location)

    def send(self, server, step, location):
        """Not with `requests`, which would rewrite the percent-encoding that two tests are about."""
        path = self.graph.value(step, HT.absolutePath).replace("/sparql/", "/sparql", 1)
        path = path.replace("/gsp", "/graph-store", 1).replace("$LOCATION$", quote(location, safe=""))
        connection = HTTPConnection(urlsplit(server.url).netloc)
        headers = self.headers(step) | {"Authorization": f"Bearer {server.token}"}
        connection.request(str(self.graph.value(step, HT.methodName)), path, self.body(step), headers)
        response = connection.getresponse()
        body = response.read()
        connection.close()
        return response, body

    def check(self, expected, response, body):
        names = [status.fragment for status in self.graph.objects(expected, MF.expectedStatus)]
        allowed = tuple(STATUSES.get(name) or name.removeprefix("StatusCode")[0] for name in names)
        assert str(response.status).startswith(allowed), body
        for name, value in self.headers(expected).items():
            assert response.getheader(name) == value
        if self.graph.value(expected, MF.expectedLocation):
            assert response.getheader("Location")
        media_type = response.getheader("Content-Type", "").partition(";")[0]
        if turtle := self.body(expected):
            assert isomorphic(
                Graph().parse(data=turtle, format="turtle"), Graph().parse(data=body, format=media_type)
            )
        if (form := str(self.graph.value(expected, MF.expectedFormat))) == "RDF":
            Graph().parse(data=body, format=media_type)
        elif form in ("boolean", "tabular"):
            result = parse_query_results(body, QueryResultsFormat.from_media_type(media_type))
            assert isinstance(result, QueryBoolean if form == "boolean" else QuerySolutions)
            if (answer := self.graph.value(expected, MF.expectedBoolean)) is not None:
                assert bool(result) == answer.toPython()


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("protocol/manifest.ttl", 34),
        ("graph-store-protocol/manifest-direct.ttl", 5),
        ("graph-store-protocol/manifest-indirect.ttl", 9),
    ],
)
def test_every_entry_of_the_manifest_passes(server, shared_data, name, count):
    manifest = Manifest(shared_data / "w3c-sparql-protocol" / name)
    failures = {}
    for entry in manifest.entries():
        try:
            manifest.run(server, entry)
        except AssertionError as error:
            failures[entry.fragment] = str(error)
    assert failures == {}
    assert len(manifest.entries()) == count


def returns_rdf(description, _):
    return len(description) > 0


def has_endpoint_triple(description, endpoint):
    return (None, SD.endpoint, URIRef(endpoint)) in description


def conforms_to_schema(description, _):
    """Each term is one of the recommendation's, on a node of its domain and with a value of its range."""
    schema = {
        **dict.fromkeys((SD.endpoint, SD.supportedLanguage, SD.resultFormat, SD.feature), (SD.Service, None)),
        SD.defaultEntailmentRegime: (SD.Service, None),
        SD.defaultDataset: (SD.Service, SD.Dataset),
        SD.defaultGraph: (SD.Dataset, SD.Graph),
        SD.namedGraph: (SD.Dataset, SD.NamedGraph),
        SD.name: (SD.NamedGraph, None),
    }
    return all(
        (subject, RDF.type, domain) in description
        and isinstance(value, URIRef)
        and (kind is None or (value, RDF.type, kind) in description)
        for subject, predicate, value in description
        if predicate != RDF.type
        for domain, kind in [schema[predicate]]
    )


def test_the_service_description_passes_its_manifest(server, shared_data):
    """The manifest only names its tests, so each is a function above."""
    manifest = Manifest(shared_data / "w3c-sparql-protocol/service-description/manifest.ttl")
    response = requests.get(f"{server.url}/sparql")
    description = Graph().parse(data=response.text, format=response.headers["Content-Type"].partition(";")[0])
    checks = {
        check.__name__.replace("_", "-"): check
        for check in (returns_rdf, has_endpoint_triple, conforms_to_schema)
    }
    results = {
        entry.fragment: checks[entry.fragment](description, response.url) for entry in manifest.entries()
    }
    assert results == dict.fromkeys(checks, True)
