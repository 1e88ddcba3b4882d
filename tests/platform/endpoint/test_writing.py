"""An admin's write changes what is derived from it, or is refused whole."""

import shutil
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Store

from api_client import DBR, LUMO, about
from linkedtv.endpoint.jobs import Limits, UpdateJob
from linkedtv.endpoint.trials import try_write
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from sparql_client import SparqlClient

THUMBS_UP = "<https://w3id.org/linkedtv/interest/default/thumbs_up>"
MAPPING = "INSERT DATA { GRAPH graph:mappings { dbr:Zorbing_xyz ltv:mapsTo lumo:Tennis } }"


@pytest.fixture(scope="module")
def watched_folder(tmp_path_factory, empty_folder):
    folder = DataFolder(shutil.copytree(empty_folder, tmp_path_factory.mktemp("watched") / "data"))
    with closing(Engine(folder)) as engine:
        api = SparqlClient(engine)
        topics = {
            "liked": "Tennis",
            "similar": "Tennis",
            "unknown": "Zorbing_xyz",
            "opera": "Opera",
            "bank": "Bank",
        }
        api("POST", "/items", [about(name, entity, title=name) for name, entity in topics.items()])
        api.react("ann", "liked")
    return folder.path


@pytest.fixture
def data(tmp_path, watched_folder):
    return shutil.copytree(watched_folder, tmp_path / "data")


@pytest.fixture
def sparql(engine):
    return SparqlClient(engine)


def test_a_new_mapping_changes_recommendations(sparql):
    before = sparql.scores("ann")
    assert sparql.change(MAPPING) == ["urn:linkedtv:graph:mappings"]
    after = sparql.scores("ann")
    assert before["unknown"] <= max(before["opera"], before["bank"])
    assert after["unknown"] > max(after["opera"], after["bank"], before["unknown"])
    assert sparql.holds("dbr:Zorbing_xyz ltv:reach/ltv:concept lumo:Tennis", "")


def test_a_change_of_the_interest_table_changes_recommendations(sparql):
    assert sparql.scores("ann")["similar"] > 0
    sparql.change(
        f"WITH graph:ontology DELETE {{ {THUMBS_UP} ltv:change ?old }} INSERT {{ {THUMBS_UP} ltv:change -1.0 }}"
        f" WHERE {{ {THUMBS_UP} ltv:change ?old }}"
    )
    assert sparql.scores("ann")["similar"] < 0


def test_a_change_of_content_reaches_the_index(sparql):
    sparql.change(
        "DELETE { GRAPH ?g { ?note oa:hasBody dbr:Opera } } INSERT { GRAPH ?g { ?note oa:hasBody dbr:Tennis } }"
        " WHERE { GRAPH ?g { ?note oa:hasBody dbr:Opera } }"
    )
    scores = sparql.scores("ann")
    assert scores["opera"] == pytest.approx(scores["similar"])


def test_a_change_of_a_viewers_graphs_reaches_their_profile(sparql, engine):
    graphs = engine.viewers.get("ann").graphs
    assert sparql.weights("ann")[DBR + "Tennis"] > 0
    sparql.change(
        f"DROP GRAPH {graphs.observations} ; INSERT DATA {{ GRAPH {graphs.stated} {{ <statement> wi:topic lumo:Opera ;"
        ' ltv:state ltv:stated ; wo:weight_value 0.5 ; prov:generatedAtTime "2024-01-01T00:00:00Z"^^xsd:dateTime } }'
    )
    assert sparql.weights("ann") == {LUMO + "Opera": 0.5}


def test_a_change_of_the_audience_model_is_served(sparql, engine):
    sparql.change("INSERT DATA { GRAPH graph:audience { <item/bank> ltv:prior 0.75 } }")
    snapshot = engine.snapshots.current
    assert snapshot.audience.prior[snapshot.index.row_of_id["bank"]] == 0.75


def test_the_next_start_finishes_what_a_crash_cut_short(data, monkeypatch):
    with closing(Engine(DataFolder(data))) as engine:
        before = SparqlClient(engine).scores("ann")["unknown"]
        monkeypatch.setattr(engine, "rederive", lambda: None)
        SparqlClient(engine).change(MAPPING)
    with closing(Engine(DataFolder(data))) as engine:
        assert SparqlClient(engine).scores("ann")["unknown"] > before


def test_other_graphs_cost_no_derivation_and_all_spares_ours(sparql, engine):
    scores, last_change = sparql.scores("ann"), engine.changes.last
    sparql.change("INSERT DATA { <urn:a> <urn:b> [ <urn:c> 1 ] . GRAPH <urn:mine> { <urn:a> <urn:b> 2 } }")
    sparql.change(
        "PREFIX u: <urn:> CREATE GRAPH u:mine2 ; PREFIX v: <urn:> INSERT { ?node u:c 3 } WHERE { v:a v:b ?node }"
    )
    assert sparql.holds("<urn:a> <urn:b> 2, [ <urn:c> 1, 3 ]")
    assert not sparql.holds("<urn:a> ?p ?o", "")
    assert set(sparql.change("DROP ALL")) == {None, "urn:mine", "urn:mine2"}
    assert not sparql.holds("<urn:a> ?p ?o")
    assert (sparql.scores("ann"), engine.changes.last) == (pytest.approx(scores), last_change)


def test_what_cannot_be_supported_is_refused_whole_with_its_cause(sparql, engine):
    graphs = engine.viewers.get("ann").graphs
    inserted = {
        "graph:system { ltv:installation ltv:lastChange 99 }": "own counters",
        "graph:inferred { dbr:Opera ltv:inClass lumo:Tennis }": "is derived",
        "graph:facts { dbr:Opera a dbo:Sport }": "kb import",
        f"{graphs.profile} {{ <a> <b> 1 }}": "is derived",
        f"{graphs.observations} {{ <a> <b> 1 }}": "checks consent",
        "<viewer/nobody/observations> { <a> <b> 1 }": "reserves",
        "graph:mappings { dbr:Opera ltv:mapsTo [] }": "blank nodes",
        'graph:mappings { dbr:Opera ltv:mapsTo "Tennis" }': "must be an IRI",
        'graph:mappings { dbo:genre ltv:linkDegree "high" }': "from 0 to 1",
        'graph:content { <item/bank> dct:issued "yesterday" }': "xsd:dateTime",
        'graph:content { <elsewhere> a ma:MediaResource ; dct:identifier "bank" }': "its IRI must be",
        'graph:content { <item/bank> dct:language "?" }': "could not read",
        "graph:ontology { ltv:defaultTable ltv:entry <e> . <e> a ltv:Clue ; ltv:action ltv:stop }": "is missing",
        "<urn:mine> { <a> <b> <<( <a> <b> <c> )>> }": "triple terms",
    }
    causes = {f"INSERT DATA {{ GRAPH {quads} }}": cause for quads, cause in inserted.items()} | {
        "DELETE WHERE { GRAPH ?g { ?s ltv:lastChange ?o } }": "own counters",
        "MOVE GRAPH graph:system TO <urn:mine>": "own counters",
        "DROP GRAPH <urn:missing>": "does not exist",
        "INSERT DATA { <a> <b> " + "<<( <a> <b> " * 20_000 + "1" + " )>>" * 20_000 + " }": "nests too deeply",
    }
    count = engine.store.write_count
    for text, cause in causes.items():
        response = sparql.update(f"INSERT DATA {{ <urn:also> <urn:this> 1 }} ; {text}")
        assert 400 <= response.status_code < 500 and cause in response.json["error"], (
            text[:99],
            response.text,
        )
    assert engine.store.write_count == count


_GRAPHS = st.sampled_from(["<urn:g>", "g:h", "<urn:new>"])
_PLACES = st.one_of(st.just("DEFAULT"), _GRAPHS, _GRAPHS.map("GRAPH {}".format))
_NUMBERS = st.integers(0, 3)
_OPERATIONS = st.one_of(
    st.builds(
        "{} DATA {{ GRAPH {} {{ g:s g:p {} }} g:s g:p 2 }}".format,
        st.sampled_from(["INSERT", "delete"]),
        _GRAPHS,
        _NUMBERS,
    ),
    st.builds("{} SILENT {} TO {}".format, st.sampled_from(["ADD", "MOVE", "COPY"]), _PLACES, _PLACES),
    st.builds("{} SILENT GRAPH {}".format, st.sampled_from(["CLEAR", "DROP", "CREATE"]), _GRAPHS),
    st.builds(
        "WITH {} DELETE {{ ?s ?p ?o }} INSERT {{ ?s ?p {} }} WHERE {{ ?s ?p ?o FILTER(?o<2) }}".format,
        _GRAPHS,
        _NUMBERS,
    ),
    st.builds(
        "DELETE WHERE {{ GRAPH {} {{ ?s ?p {} }} }}".format, st.one_of(_GRAPHS, st.just("?g")), _NUMBERS
    ),
    st.sampled_from(["CLEAR NAMED", "DROP ALL", "CLEAR DEFAULT"]),
)


@settings(max_examples=15)
@given(st.lists(_OPERATIONS, min_size=1, max_size=3))
def test_the_reported_edits_are_what_the_update_does(tmp_path_factory, operations):
    path, text = tmp_path_factory.mktemp("trial"), "PREFIX g: <urn:> " + " ; ".join(operations)
    start = (
        "PREFIX g: <urn:> INSERT DATA { g:s g:p 0 GRAPH g:g { g:s g:p 0, 1, 2 } GRAPH g:h { g:s g:p 1, 3 } }"
    )
    Store(path).update(start)
    expected, patched = Store(), Store()
    expected.update(f"{start} ; {' ; '.join(operations)}")
    patched.update(start)
    for edit in try_write(path, UpdateJob(text, "urn:base/"), Limits(1, 0, 10**6)):
        if not edit.exists:
            patched.update(f"DROP GRAPH <{edit.graph}>")
        for verb, lines in (("DELETE", edit.removed), ("INSERT", edit.added)):
            triples = " ".join(lines)
            quads = f"GRAPH <{edit.graph}> {{ {triples} }}" if edit.graph else triples
            patched.update(f"{verb} DATA {{ {quads} }}")
    assert set(patched) == set(expected)
