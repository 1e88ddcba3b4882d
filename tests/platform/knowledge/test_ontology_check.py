import pytest

from linkedtv.knowledge.ontology_check import check_ontology

PREFIXES = """
@prefix dbo: <http://dbpedia.org/ontology/> .
@prefix dbr: <http://dbpedia.org/resource/> .
@prefix ltv: <https://w3id.org/linkedtv/ns#> .
@prefix lumo: <http://data.linkedtv.eu/ontologies/lumo/> .
@prefix lumox: <https://w3id.org/linkedtv/lumo/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
SOUND = f"""{PREFIXES}
lumo:hasTopic a owl:AnnotationProperty .
lumo:Topics a owl:Class ; rdfs:label "Topics"@en, "Themen"@de ; owl:disjointWith lumo:Agent .
lumo:Sports a owl:Class ; rdfs:label "Sport"@en, "Sport"@de ; rdfs:subClassOf lumo:Topics .
lumo:Soccer a owl:Class ; rdfs:label "Football"@en, "Fußball"@de ; rdfs:subClassOf lumo:Sports .
lumo:Agent a owl:Class ; rdfs:label "Agents"@en, "Akteure"@de ; rdfs:subClassOf owl:Thing .
lumo:Athlete a owl:Class ; rdfs:label "Athletes"@en, "Sportler"@de ;
    rdfs:subClassOf lumo:Agent ; lumo:hasTopic lumo:Sports .
dbo:Species a owl:Class .
dbo:Athlete a owl:Class ; ltv:outranks dbo:Species ; ltv:mapsTo lumo:Athlete .
dbr:Association_football ltv:mapsTo lumo:Soccer .
"""


@pytest.mark.parametrize("documents", [[], [""], [SOUND], [SOUND, SOUND], ["\ufeff" + SOUND]])
def test_sound_documents_have_no_faults(documents):
    assert check_ontology(documents) == []


@pytest.mark.parametrize(
    ("addition", "culprit", "cause"),
    [
        ("lumo:Sports rdfs:subClassOf lumo:Soccer .", "Soccer", "cycle"),
        ("lumo:Soccer rdfs:subClassOf lumo:Soccer .", "Soccer", "cycle"),
        ("lumo:Soccer lumo:hasSubTopic lumo:Sports .", "Soccer", "cycle"),
        ("lumo:Sports lumo:hasTopic lumo:Soccer .", "Soccer", "cycle"),
        ("dbo:Species ltv:outranks dbo:Athlete .", "Species", "Outranks links form a cycle"),
        ('lumox:Padel a owl:Class ; rdfs:label "Padel"@en .', "Padel", "no German label"),
        ('lumo:Golf a owl:Class ; rdfs:label " "@en, "Golf"@de .', "Golf", "no English label"),
        ('lumo:Golf a owl:Class ; rdfs:label "Golf", "Golf"@de .', "Golf", "no English label"),
        ("lumo:Soccer rdfs:subClassOf lumo:Sprots .", "Sprots", "has the parent"),
        ("lumo:Athlete lumo:hasTopic lumo:Sprots .", "Sprots", "has the topic"),
        ("lumo:Sports lumo:hasSubTopic lumo:Golf .", "Golf", "has the subtopic"),
        ("dbr:Golf ltv:mapsTo lumo:Golf .", "lumo/Golf", "not defined"),
        ("dbo:Athelte ltv:mapsTo lumo:Athlete .", "Athelte", "itself is not defined"),
        ("lumo:Golf rdfs:subClassOf lumo:Sports .", "Golf", "itself is not defined"),
        ("lumo:Soccer lumo:hasTopic lumo:Athlete .", "Athlete", "not under lumo:Topics"),
        ("lumo:Athlete rdfs:subClassOf lumo:Soccer .", "Athlete", "disjoint"),
    ],
)
def test_each_fault_is_named_once(addition, culprit, cause):
    [fault] = check_ontology([SOUND, PREFIXES + addition])
    assert f"{culprit}>" in fault
    assert cause in fault


def test_invalid_turtle_names_the_document_and_the_line():
    [fault] = check_ontology([SOUND, "\n\nlumo:Golf a owl:Class ."])
    assert "Document 2" in fault
    assert "line 3" in fault


def test_imports_are_not_followed(tmp_path):
    other = tmp_path / "other.nt"
    other.write_text(
        "<https://w3id.org/linkedtv/lumo/Unlabelled> "
        "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://www.w3.org/2002/07/owl#Class> .\n"
    )
    importing = f"{PREFIXES} lumo: a owl:Ontology ; owl:imports <{other.as_uri()}> ."
    assert check_ontology([SOUND, importing]) == []
