"""Each example query gives the answer that the sample data calls for."""

import shutil
from collections import Counter
from contextlib import closing
from importlib.resources import files

import pytest

from api_client import DBR, LUMO
from linkedtv.cli.sample_data import sample_items, sample_viewers
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from linkedtv.graph.queries import source_of
from sparql_client import SparqlClient

NAMES = sorted(
    path.name.removesuffix(".rq") for path in files("linkedtv.sparql").joinpath("examples").iterdir()
)
FOOTBALL = {"north-london-derby", "clasico-draw", "milan-derby", "copa-warm-up"}


@pytest.fixture(scope="module")
def sparql(tmp_path_factory, sample_folder):
    with closing(
        Engine(DataFolder(shutil.copytree(sample_folder, tmp_path_factory.mktemp("examples") / "data")))
    ) as engine:
        client = SparqlClient(engine)
        client("POST", "/items", {"id": "bare", "chapters": [{"id": "wordless", "start": 0, "end": 9}]})
        yield client


def column(rows, name):
    """With only the last part of each IRI."""
    return [row[name].rpartition("/")[2].removeprefix("ns#") for row in rows]


def reactions(*kinds):
    return Counter(item for viewer in sample_viewers() for kind in kinds for item in viewer[kind])


def among(rows, **cells):
    return any(cells.items() <= row.items() for row in rows)


EXPECTED = {
    "actions": lambda rows: (
        dict(zip(column(rows, "action"), column(rows, "times"), strict=True))["thumbs_up"]
        == str(reactions("likes").total())
    ),
    "best-liked-items": lambda rows: reactions("likes", "watched")[column(rows, "item")[0]] >= 2,
    "chapters-lacking-annotations": lambda rows: (
        column(rows, "chapter")[0] == "wordless"
        and [row["annotations"] == "0" for row in rows[:2]] == [True, False]
    ),
    "doubtful-links": lambda rows: len(rows) == 20 and all(0 < float(row["confidence"]) < 1 for row in rows),
    "entity-types": lambda rows: among(
        rows, entity=DBR + "AFC_Ajax", type="http://dbpedia.org/ontology/SoccerClub"
    ),
    "frequent-entities": lambda rows: among(rows, entity=DBR + "Association_football", label="Football"),
    "graph-sizes": lambda rows: len(rows) > 3 * len(sample_viewers()) and int(rows[0]["triples"]) > 1000,
    "interest-by-context": lambda rows: {"phone", "tv", "morning", "evening"} <= set(column(rows, "factor")),
    "interest-table": lambda rows: among(
        rows, action="https://w3id.org/linkedtv/ns#stars", value="1", change="-1"
    ),
    "items-about-a-topic": lambda rows: (
        set(column(rows, "item")) >= FOOTBALL and "monet-show" not in column(rows, "item")
    ),
    "liked-together": lambda rows: (
        rows and all(row["item"] != row["neighbour"] and float(row["weight"]) for row in rows)
    ),
    "newest-items": lambda rows: column(rows, "item")[:3] == [item.id for item in sample_items()[:3]],
    "related-items": lambda rows: (
        FOOTBALL & set(column(rows, "item")) and "north-london-derby" not in column(rows, "item")
    ),
    "running-order": lambda rows: "mittagsmagazin#t=60,91" in column(rows, "fragment"),
    "shared-preferences": lambda rows: (
        int(rows[0]["viewers"]) > 1 and all(float(row["mean"]) > 0 for row in rows)
    ),
    "spoken-words": lambda rows: rows and all("Mond" in row["text"] and "#t=" in row["shot"] for row in rows),
    "topic-tree": lambda rows: among(rows, topic=LUMO + "Tennis") and not among(rows, topic=LUMO + "Opera"),
    "topics-that-lose-viewers": lambda rows: (
        "Sports" in column(rows, "topic") and 1 >= float(rows[0]["share"]) > float(rows[-1]["share"]) >= 0
    ),
}


def test_each_example_opens_with_its_question_and_has_a_test():
    assert sorted([*EXPECTED, "item-as-graph", "why-this-score"]) == NAMES
    assert all(source_of(f"examples/{name}.rq").partition("\n")[0].endswith("?") for name in NAMES)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_example_answers_its_question(sparql, name):
    rows = sparql.rows(source_of(f"examples/{name}.rq"), sparql.token("analyst"))
    assert EXPECTED[name](rows), rows


def test_the_example_of_a_graph(sparql):
    response = sparql.query(source_of("examples/item-as-graph.rq"), "", "application/n-triples")
    assert f"/item/mond-training> <http://purl.org/dc/terms/subject> <{DBR}Moon> ." in response.text


def test_the_reasons_of_a_score_are_the_viewers_own_weights(sparql):
    viewer = "sample-football-fan"
    rows = sparql.rows(source_of("examples/why-this-score.rq"), sparql.token("viewer", viewer))
    weights = sparql.weights(viewer)
    assert among(rows, concept=LUMO + "Soccer")
    assert [float(row["weight"]) for row in rows] == pytest.approx(
        [weights[row["concept"]] for row in rows], abs=1e-3
    )
    assert sum(float(row["contribution"]) for row in rows) > 0
