import json
import shutil
from contextlib import closing

import pytest
from click.testing import CliRunner
from rdflib import RDF, SH

from api_client import ApiClient
from linkedtv.cli.main import main
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from linkedtv.graph.embedded import EmbeddedStore
from linkedtv.graph.vocabulary import PREFIXES
from linkedtv.upkeep.check import violation_queries
from linkedtv.upkeep.shapes import load_shapes, shape_violations
from private_viewer import populate

BASE = "http://localhost:8000/id/"
OBSERVATIONS, INTERESTS = f"<{BASE}viewer/x/observations>", f"<{BASE}viewer/y/interests>"
DEFECTS = {
    "Part": ("graph:content", "a ma:MediaResource"),
    "Item": ("graph:drafts", 'a ma:MediaResource ; dct:identifier "i" ; dct:issued "soon"'),
    "Chapter": ("graph:content", 'a ltv:Chapter ; dct:identifier "c" ; ltv:start 0'),
    "Span": ("graph:content", f"ltv:shotOf <{BASE}item/opera> ; ltv:start 9 ; ltv:end 3"),
    "Annotation": ("graph:content", "a oa:Annotation ; ltv:degree 2"),
    "Observation": (OBSERVATIONS, "sosa:observedProperty ltv:play"),
    "Situation": (OBSERVATIONS, 'ltv:factor "free text"'),
    "Statement": (OBSERVATIONS, "ltv:state ltv:unsure"),
    "Interest": (INTERESTS, "ltv:interest 1.5"),
    "Profile": (INTERESTS, 'ltv:learnedFrom "one", "two"'),
    "Preference": (INTERESTS, 'wi:topic dbr:Opera ; wo:weight_value "high"'),
    "Rule": (INTERESTS, "ltv:conditionCount 2"),
    "Mapping": ("graph:mappings", 'ltv:mapsTo "Politik"@de'),
    "Link": ("graph:mappings", "ltv:linkDegree 1.2"),
    "InterestEntry": ("graph:ontology", "a ltv:Clue"),
    "Reach": ("graph:inferred", "ltv:concept dbr:Opera"),
    "Measures": ("graph:audience", "ltv:prior 1e0, 2e0"),
    "Neighbours": ("graph:audience", "ltv:item dbr:Opera"),
    "misplaced-viewer-data-violation.rq": ("graph:content", f"ltv:viewer <{BASE}viewer/x>"),
    "lost-whole-violation.rq": ("graph:content", "oa:hasTarget dbr:Nothing"),
    "lost-situation-violation.rq": (OBSERVATIONS, "ltv:context dbr:Nothing"),
}
# The query names another node than the one that is added.
FURTHER = {
    "published-draft-violation.rq": (
        f"{BASE}item/opera",
        "graph:drafts",
        f'<{BASE}item/opera> dct:identifier "opera"',
    ),
    "untyped-entity-violation.rq": ("urn:e", "graph:content", "<urn:a> oa:hasBody <urn:e>"),
    "missing-profile-violation.rq": (f"{BASE}viewer/x", OBSERVATIONS, f"<urn:o> ltv:viewer <{BASE}viewer/x>"),
    "baseless-interest-violation.rq": (f"{BASE}viewer/y", INTERESTS, f"<urn:i> ltv:viewer <{BASE}viewer/y>"),
}
CASES = FURTHER | {
    name: (f"urn:{name}", graph, f"<urn:{name}> {said}") for name, (graph, said) in DEFECTS.items()
}


@pytest.fixture(scope="module")
def defects(tmp_path_factory, empty_folder):
    folder = DataFolder(shutil.copytree(empty_folder, tmp_path_factory.mktemp("spoilt") / "data"))
    with closing(Engine(folder)) as engine:
        populate(ApiClient(engine))
        blocks = " ".join(f"GRAPH {graph} {{ {statements} }}" for _, graph, statements in CASES.values())
        engine.store.oxigraph.update(f"INSERT DATA {{ {blocks} }}", prefixes=PREFIXES)
        engine.database.rows("PRAGMA foreign_keys = OFF")
        engine.database.rows("INSERT INTO context_factors VALUES ('i', 'nobody', 'n', 'v')")
    result = CliRunner().invoke(main, ["--data", str(folder.path), "check", "--format", "json"])
    assert result.exit_code == 1
    return {(defect["check"], defect["subject"]) for defect in json.loads(result.stdout)["defects"]}


def test_every_check_has_a_case():
    shapes = {str(shape).rpartition("#")[2] for shape in load_shapes().subjects(RDF.type, SH.NodeShape)}
    assert shapes | set(violation_queries()) == CASES.keys()


@pytest.mark.parametrize("name", CASES)
def test_each_check_can_fail(defects, name):
    assert (name, CASES[name][0]) in defects


def test_the_accounts_are_checked_too(defects):
    assert {("accounts", "context_factors"), ("accounts", f"{BASE}viewer/x")} <= defects


@pytest.mark.parametrize("odd", ['"soon"^^xsd:dateTime', '"2024-05-01T18:00:00Z"', "dbr:Noon"])
def test_one_odd_node_among_many_alike_is_found(odd, tmp_path):
    store = EmbeddedStore(tmp_path)
    times = ['"2024-05-01T18:00:00Z"^^xsd:dateTime'] * 700
    times[350] = odd
    items = [
        f'<urn:{n}> a ma:MediaResource ; dct:identifier "{n}" ; dct:issued {time} .'
        for n, time in enumerate(times)
    ]
    store.oxigraph.update(f"INSERT DATA {{ GRAPH graph:content {{ {' '.join(items)} }} }}", prefixes=PREFIXES)
    assert [violation[:2] for violation in shape_violations(store)] == [("Item", "urn:350")]


def test_sound_data_has_no_defects(sample_api):
    populate(sample_api)
    assert sample_api("POST", "/check") == {"defects": [], "more": False}
