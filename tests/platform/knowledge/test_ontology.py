"""The bundled LUMO and its mappings: sound, broad, and leading where a viewer would expect."""

import bz2
import re
from collections import Counter
from importlib.resources import files
from urllib.parse import unquote

import pytest
from rdflib import OWL, RDF, RDFS, BNode, Graph, Literal, Namespace
from rdflib.paths import ZeroOrMore

from linkedtv.knowledge.ontology_check import check_ontology

DBO = Namespace("http://dbpedia.org/ontology/")
DBR = Namespace("http://dbpedia.org/resource/")
LTV = Namespace("https://w3id.org/linkedtv/ns#")
LUMO = Namespace("http://data.linkedtv.eu/ontologies/lumo/")
LUMOX = Namespace("https://w3id.org/linkedtv/lumo/")
IS_A = (RDFS.subClassOf | LTV.mapsTo) * ZeroOrMore
IS_ABOUT = (RDFS.subClassOf | LTV.mapsTo | LUMO.hasTopic | ~LUMO.hasSubTopic) * ZeroOrMore


@pytest.fixture(scope="module")
def documents():
    ontologies, mappings = files("linkedtv.ontologies"), files("linkedtv.mappings")
    paths = [
        *(ontologies / "lumo").iterdir(),
        ontologies / "dbpedia-classes.ttl",
        mappings / "dbpedia-classes.ttl",
        mappings / "dbpedia-concepts.ttl",
    ]
    return [path.read_text(encoding="utf-8") for path in paths if path.name.endswith(".ttl")]


@pytest.fixture(scope="module")
def graph(documents):
    return Graph().parse(data="\n".join(documents), format="turtle")


@pytest.fixture(scope="module")
def concepts(graph):
    return {iri for iri in graph.subjects(RDF.type, OWL.Class) if iri not in DBO}


def mapped(graph, namespace):
    return {iri for iri in graph.subjects(LTV.mapsTo) if iri in namespace}


def dump_rows(path):
    with bz2.open(path, "rt", encoding="utf-8") as lines:
        yield from (line.split(" ", 3) for line in lines if line.startswith("<"))


def test_the_bundled_files_have_no_faults(documents):
    assert check_ontology(documents) == []


def test_there_are_only_direct_triples(graph):
    assert not [node for node in graph.all_nodes() if isinstance(node, BNode)]


def test_the_vocabulary_is_broad(graph, concepts):
    assert len(concepts) >= 550
    assert len(mapped(graph, DBO)) >= 350
    assert len(mapped(graph, DBR)) >= 900


def test_viewers_can_tell_every_concept_by_its_label(graph):
    labels = Counter(graph.objects(None, RDFS.label))
    assert [label for label, count in labels.items() if count > 1] == []


def test_the_roots_are_abstract(graph, concepts):
    roots = concepts - set(graph.subjects(RDFS.subClassOf))
    assert {LUMO.Topics, LUMO.Agent, LUMO.Location, LUMO.Event} <= roots
    assert roots <= set(graph.subjects(LTV.abstract, Literal(True)))


@pytest.mark.parametrize(
    ("start", "topics"),
    [
        (DBO.SoccerPlayer, "Soccer Sports"),
        (DBO.OfficeHolder, "Politics"),
        (DBO.Politician, "Politics"),
        (DBO.PoliticalParty, "Politics"),
        (DBO.Legislature, "Politics"),
        (DBO.Election, "Politics"),
        (DBO.Band, "Music"),
        (DBO.Insect, "Animals_&_wildlife Nature_&_Environment"),
        (DBR.Influenza, "Health"),
        (DBR.Wildfire, "Disaster_accident"),
        (DBR.Election, "Voting Politics"),
        (DBR.Wheat, "Agriculture Economy_business_finance"),
        (DBR.Association_football, "Soccer"),
        (DBR["Coup_d'état"], "Politics"),
    ],
)
def test_types_and_entities_reach_their_topics(graph, start, topics):
    assert {LUMO[name] for name in topics.split()} <= set(graph.objects(start, IS_ABOUT))


@pytest.mark.parametrize("name", ["Person", "Organisation", "Country", "City", "Settlement"])
def test_ubiquitous_types_put_nothing_in_a_profile(graph, concepts, name):
    reached = concepts & set(graph.objects(DBO[name], IS_ABOUT))
    assert reached
    assert reached <= set(graph.subjects(LTV.abstract, Literal(True)))


def test_no_kind_of_person_is_an_animal(graph):
    people = set(graph.subjects(IS_A, DBO.Person))
    assert DBO.Politician in people
    for animal in (DBO.Species, LUMO.Animals, LUMO["Animals_&_wildlife"]):
        assert not people & set(graph.subjects(IS_ABOUT, animal))
    assert (DBO.Person, LTV.outranks, DBO.Species) in graph


def test_no_type_outranks_its_own_kind(graph):
    for winner, loser in graph.subject_objects(LTV.outranks):
        assert not set(graph.subjects(IS_A, winner)) & set(graph.subjects(IS_A, loser))


def test_sensitivity_is_narrow(graph):
    sensitive = set(graph.subjects(IS_A / LTV.sensitive, Literal(True)))
    assert {DBR.Influenza, DBO.Disease, DBR.Islam, DBO.Pope, DBR.LGBT} <= sensitive
    assert DBO.PoliticalParty in sensitive
    assert not sensitive & {LUMO.Politics, DBO.Politician, DBR.Election, LUMO.Health, DBR.Hospital}


def test_lumo_names_are_used_exactly_where_the_original_has_them(concepts, shared_data):
    krss = (shared_data / "vocabularies" / "lumo.krss").read_text(encoding="utf-8")
    original = set(re.split(r"[()\s]+", krss))
    for concept in concepts:
        name = concept.rpartition("/")[2]
        assert concept == (LUMO if name in original else LUMOX)[name]


def test_the_150_commonest_types_have_a_mapping_of_their_own(graph, shared_data):
    counts = [
        Counter(row[2].strip("<>") for row in dump_rows(path))
        for path in (shared_data / "dbpedia").glob("instance-types*")
    ]
    commonest = {iri for count in [*counts, sum(counts, Counter())] for iri, _ in count.most_common(150)}
    assert len(commonest) >= 150
    assert commonest - {str(iri) for iri in mapped(graph, DBO)} == set()


def test_most_mapped_entities_are_in_the_extract(graph, shared_data):
    rows = dump_rows(shared_data / "dbpedia" / "labels_lang=en.ttl.bz2")
    known = {unquote(row[0][1:-1]) for row in rows}
    entities = {str(iri) for iri in mapped(graph, DBR)}
    # The extract is a subset of DBpedia, so some real titles are absent from it.
    assert len(entities & known) >= 0.9 * len(entities)
