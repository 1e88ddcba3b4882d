"""The starter knowledge base is well-formed, and fits the ontologies, the mappings and DBpedia."""

import bz2
import csv
import re
import unicodedata
from collections import Counter
from importlib.resources import files
from pathlib import Path
from urllib.parse import unquote

import pytest
from pyoxigraph import RdfFormat, parse

DBR = "http://dbpedia.org/resource/"
DBO = "http://dbpedia.org/ontology/"
COLUMNS = ["name", "types", "en", "de", "facts"]
TABLES = sorted(Path(str(files("linkedtv.knowledge") / "starter")).glob("*.tsv"))


def cells_of(table):
    lines = [line for line in table.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    return list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def subjects_of(package, file, namespace):
    triples = parse((files(package) / file).read_bytes(), RdfFormat.TURTLE)
    return local_names((triple.subject.value for triple in triples), namespace)


def local_names(iris, namespace):
    return {unquote(iri.removeprefix(namespace)) for iri in iris if iri.startswith(namespace)}


def dump_subjects(path, namespace):
    with bz2.open(path, "rt", encoding="utf-8") as lines:
        return local_names((line[1 : line.find(">")] for line in lines), namespace)


def facts_of(rows):
    return [fact.split("=") for row in rows for fact in row["facts"].split()]


def repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


def is_concept(row):
    return row["en"].partition("|")[0].islower()


@pytest.fixture(scope="module")
def rows():
    return [dict(zip(COLUMNS, cells, strict=True)) for table in TABLES for cells in cells_of(table)[1:]]


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.name)
def test_a_table_says_who_wrote_it_and_has_tidy_cells(table):
    text = table.read_text(encoding="utf-8")
    assert re.match(r"#.*Model-written", text)
    assert unicodedata.is_normalized("NFC", text)
    header, *entities = cells_of(table)
    assert header == COLUMNS
    for name, types, en, de, facts in entities:
        assert re.fullmatch(r'[^\sa-z%<>"]+[^\s%<>"]*', name)
        assert re.fullmatch(r"([A-Z]\S+ ?)*", types), name
        assert re.fullmatch(r"([a-z]\w+=\S+ ?)*", facts), name
        assert all(spelling and spelling == spelling.strip() for spelling in f"{en}|{de}".split("|")), name


def test_it_holds_enough_names_and_concepts(rows):
    assert len(rows) >= 2200
    assert sum(map(is_concept, rows)) >= 700


def test_an_entity_has_one_row(rows):
    assert repeated(row["name"] for row in rows) == []


@pytest.mark.parametrize("lang", ["en", "de"])
def test_a_spelling_names_one_entity(rows, lang):
    assert repeated(spelling for row in rows for spelling in row[lang].split("|")) == []


def test_facts_lead_to_starter_entities(rows):
    assert {target for _, target in facts_of(rows)} - {row["name"] for row in rows} == set()


def test_every_type_is_in_the_class_hierarchy(rows):
    classes = subjects_of("linkedtv.ontologies", "dbpedia-classes.ttl", DBO)
    assert {name for row in rows for name in row["types"].split()} - classes == set()


def test_concepts_and_entities_without_a_telling_type_are_mapped(rows):
    mapped = subjects_of("linkedtv.mappings", "dbpedia-concepts.ttl", DBR)
    mapped |= subjects_of("linkedtv.mappings", "starter-concepts.ttl", DBR)
    in_need = {row["name"] for row in rows if is_concept(row) or row["types"] in ("", "Organisation")}
    assert in_need - mapped == set()


def test_the_starter_mappings_are_about_starter_entities(rows):
    mapped = subjects_of("linkedtv.mappings", "starter-concepts.ttl", DBR)
    assert mapped - {row["name"] for row in rows} == set()


def test_dbpedia_has_the_properties(rows, shared_data):
    terms = dump_subjects(shared_data / "dbpedia" / "ontology.nt.bz2", DBO)
    assert {relation for relation, _ in facts_of(rows)} - terms == set()


def test_the_extract_knows_nine_in_ten_entities(rows, shared_data):
    """The extract is a part of DBpedia, and an old one, so it cannot know them all."""
    known = dump_subjects(shared_data / "dbpedia" / "labels_lang=en.ttl.bz2", DBR)
    assert sum(row["name"] in known for row in rows) / len(rows) >= 0.9
