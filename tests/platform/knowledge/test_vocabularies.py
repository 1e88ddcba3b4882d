import json
import socket
from collections import Counter

import pytest
from pyoxigraph import RdfFormat, parse, serialize

from linkedtv.errors import InputError
from linkedtv.vocabularies.reading import read_vocabulary

LUMO = "http://data.linkedtv.eu/ontologies/lumo/"
SKOS = "http://www.w3.org/2004/02/skos/core#"
PREFIXES = f"""@prefix : <{LUMO}> . @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix skos: <{SKOS}> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix dbo: <http://dbpedia.org/ontology/> . @prefix ltv: <https://w3id.org/linkedtv/ns#> .
"""
OWL_TEXT = """
:FootballClub rdfs:subClassOf owl:Thing, [ owl:intersectionOf (:Club
    [ owl:onProperty :hasTopic ; owl:allValuesFrom [ owl:unionOf (:Football :Sports) ] ]
    [ owl:onProperty :owns ; owl:someValuesFrom :Stadium ]) ], [ owl:unionOf (:Firm :Charity) ] ;
  owl:equivalentClass dbo:SoccerClub .
:Football owl:equivalentClass :Soccer .
:Sports rdfs:subClassOf [ owl:onProperty :hasSubTopic ; owl:someValuesFrom :Football ] .
"""
KRSS_TEXT = """
(IMPLIES FootballClub (AND TOP Club (ALL hasTopic (or Football Sports))
  (SOME owns Stadium) (OR Firm Charity)))
(EQUIVALENT FootballClub http://dbpedia.org/ontology/SoccerClub) (EQUIVALENT Football Soccer)
(IMPLIES Sports (ALL hasSubTopic Football))
"""
NORMALISED = """
:FootballClub a owl:Class ; rdfs:label "Football Club"@en ; rdfs:subClassOf :Club ;
  :hasTopic :Football, :Sports .
:Club a owl:Class ; rdfs:label "Club"@en .
:Football a owl:Class ; rdfs:label "Football"@en ; rdfs:subClassOf :Soccer .
:Soccer a owl:Class ; rdfs:label "Soccer"@en ; rdfs:subClassOf :Football .
:Sports a owl:Class ; rdfs:label "Sports"@en ; :hasSubTopic :Football .
dbo:SoccerClub ltv:mapsTo :FootballClub .
"""


def triples_in(turtle):
    return {quad.triple for quad in parse(PREFIXES + turtle, RdfFormat.TURTLE)}


def read(text, encoding="utf-8"):
    return set(read_vocabulary("v", text.encode(encoding)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "syntax", [RdfFormat.TURTLE, RdfFormat.N_TRIPLES, RdfFormat.RDF_XML, RdfFormat.JSON_LD], ids=str
)
def test_owl_is_flattened_in_every_syntax(syntax, encoding):
    text = serialize(triples_in(OWL_TEXT), format=syntax).decode()
    assert read(text, encoding) == triples_in(NORMALISED)


def test_krss_and_our_own_shape_give_the_same():
    assert read(KRSS_TEXT) == read(PREFIXES + NORMALISED) == triples_in(NORMALISED)


def test_skos():
    text = """
    :a a skos:Concept ; skos:prefLabel "art"@en-GB, "Kunst"@de ; rdfs:label "arts"@en ; skos:narrower :b ;
       skos:exactMatch <https://www.wikidata.org/wiki/Q735>, <http://example.org/art> ;
       skos:broadMatch <http://dbpedia.org/resource/Culture> .
    :c skos:broader :a ; skos:closeMatch <http://dbpedia.org/page/K%C3%B6ln> .
    :b owl:deprecated true ; skos:exactMatch <http://dbpedia.org/resource/Opera> .
    """
    assert read(PREFIXES + text) == triples_in("""
    :a a owl:Class ; rdfs:label "art"@en, "Kunst"@de ; rdfs:subClassOf :Topics .
    :b a owl:Class ; rdfs:label "b"@en ; rdfs:subClassOf :a .
    :c a owl:Class ; rdfs:label "c"@en ; rdfs:subClassOf :a .
    <http://www.wikidata.org/entity/Q735> ltv:mapsTo :a . <http://dbpedia.org/resource/Köln> ltv:mapsTo :c .
    """)


def xml_with(entities, label="Köln"):
    return f"""<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE rdf:RDF [{entities}]>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="{SKOS}">
    <skos:Concept rdf:about="&l;a"><skos:prefLabel>{label}</skos:prefLabel></skos:Concept></rdf:RDF>"""


def test_xml_with_namespace_entities_and_an_old_encoding():
    text = xml_with(f'<!ENTITY l "{LUMO}">')
    assert read(text, "latin-1") == triples_in(
        ':a a owl:Class ; rdfs:label "Köln"@en ; rdfs:subClassOf :Topics .'
    )


def test_nothing_is_fetched():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/x"
        assert len(read(f"{PREFIXES} :o owl:imports <{address}> . :a a owl:Class .")) == 2
        for text in (
            json.dumps({"@context": address}),
            json.dumps({"@context": {"@version": 1.1, "@import": address}}),
            xml_with(f'<!ENTITY l SYSTEM "{address}">'),
        ):
            with pytest.raises(InputError):
                read(text)
        with pytest.raises(BlockingIOError):
            server.accept()


FAULTS = {
    "defines no concepts": "",
    "line 5: is not valid Turtle": PREFIXES + ":a :b .",
    "line 2: is not valid JSON": '{\n"a": }',
    "line 2: this statement is never closed": "(IMPLIES a b)\n(IMPLIES a",
    "nests deeper": '{"a":' * 60 + "1" + "}" * 60,
    "has a cycle": PREFIXES + ":a rdfs:subClassOf [ owl:unionOf _:l ] . _:l rdf:first :b ; rdf:rest _:l .",
    "over 50 levels": PREFIXES + ":a rdfs:subClassOf _:r . _:r owl:onProperty :p ; owl:allValuesFrom _:r .",
    "entity by another": xml_with('<!ENTITY k "x"><!ENTITY l "&k;&k;">'),
    "expand too far": xml_with(f'<!ENTITY l "{"x" * 9000}">', "&l;" * 9000),
    "line 3: is cut off": xml_with(f'<!ENTITY l "{LUMO}">').removesuffix("</rdf:RDF>"),
    "line 1: nests deeper": "<a >" * 60,
    "quoted triples": PREFIXES + ":a :p " + "<<( :a :p " * 20_000 + "1" + " )>>" * 20_000 + ".",
    "500 terms": json.dumps({"@context": {f"t{number}": f"t{number + 1}:x" for number in range(20_000)}}),
    "is OWL/XML": '<Ontology xmlns="http://www.w3.org/2002/07/owl#"><Declaration></Declaration></Ontology>',
}


@pytest.mark.parametrize("cause", FAULTS)
def test_faults_name_the_file_and_the_cause(cause):
    with pytest.raises(InputError, match=f"^v.*{cause}"):
        read(FAULTS[cause])


def real(shared_data, name):
    triples = read_vocabulary(name, (shared_data / "vocabularies" / name).read_bytes())
    return set(triples), Counter(
        triple.predicate.value.replace("#", "/").rpartition("/")[2] for triple in triples
    )


def test_the_original_lumo(shared_data):
    triples, counts = real(shared_data, "lumo.krss")
    assert counts["type"] == counts["label"] == 1391
    assert triples >= triples_in(f"""
        :Nobel_prize rdfs:label "Nobel prize"@en ; rdfs:subClassOf :Award ; :hasTopic :Literature, :Science .
        :Abs rdfs:subClassOf :Abdominal . :Abdominal rdfs:subClassOf :Abs .
        <{LUMO}Nature_&_Environment> :hasSubTopic :Life_sciences .""")


def test_the_iptc_media_topics(shared_data):
    triples, counts = real(shared_data, "iptc-media-topics.json")
    assert counts["type"] == counts["label"] == 1392
    assert counts["subClassOf"] >= 1375
    assert counts["mapsTo"] > 1000
    assert triples >= triples_in("""@prefix topic: <http://cv.iptc.org/newscodes/mediatopic/> .
        topic:20000035 rdfs:label "painting"@en ; rdfs:subClassOf topic:20000031 .
        <http://www.wikidata.org/entity/Q11629> ltv:mapsTo topic:20000035 .""")
