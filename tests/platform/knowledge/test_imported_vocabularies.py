import json
from contextlib import closing

from api_client import DBR, LUMO, ApiClient, about
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from linkedtv.graph.vocabulary import GRAPH
from running import run_linkedtv

EX = "http://example.org/"
MEDIA_TOPIC = "http://cv.iptc.org/newscodes/mediatopic/"
PREFIXES = f"""
@prefix : <{EX}> . @prefix lumo: <{LUMO}> . @prefix dbr: <{DBR}> . @prefix dbo: <http://dbpedia.org/ontology/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
DESKS = """
:city a skos:Concept ; skos:prefLabel "City desk"@en .
:capital a skos:Concept ; skos:broader :city ; skos:exactMatch dbr:Berlin .
:faith a skos:Concept ; skos:exactMatch dbr:Islam .
:games a skos:Concept ; skos:prefLabel "sport"@en .
"""


def load(api, name, turtle, **params):
    return api("POST", "/vocabularies", (PREFIXES + turtle).encode(), name=name, **params)


def schema(engine):
    return {graph: set(engine.store.triples(graph)) for graph in (GRAPH.ontology, GRAPH.mappings)}


def reach(engine, *entities, among=None):
    found = engine.inference.reach(entities)
    return {
        entity: {concept: degree for concept, degree in degrees.items() if among is None or concept in among}
        for entity, degrees in found.items()
    }


def liked_first(api, concept):
    """The items that a viewer who states only this concept is recommended."""
    viewer = f"fan{len(api.engine.viewers.all())}"
    api("PUT", f"/viewers/{viewer}/consent", {"tracking": True})
    api("PUT", f"/viewers/{viewer}/preferences", {"concept": concept, "weight": 1})
    return {item for item, score in api.scores(viewer).items() if score > 0}


def test_classes_are_reached_by_mappings_given_entities_and_labels(api, engine):
    tagged = {"id": "tagged", "entities": [{"iri": EX + "capital"}]}
    items = [about(name, name) for name in ("Berlin", "Islam", "Tennis", "Paris")]
    api("POST", "/items", [*items, tagged])
    api.react("ann", "Islam")
    api.react("ann", "Berlin")
    before = reach(engine, DBR + "Berlin")[DBR + "Berlin"]
    found = load(api, "desks", DESKS, match_labels=True)
    assert (found["new_classes"], found["mapped_classes"], found["sensitive_classes"]) == (4, 3, 1)
    assert reach(engine, DBR + "Berlin")[DBR + "Berlin"] == before | {EX + "capital": 1, EX + "city": 1}
    assert liked_first(api, "City desk") == {"Berlin", "tagged"}
    assert liked_first(api, EX + "games") == {"Tennis"}
    assert engine.concepts.classes()[EX + "capital"].is_topic
    assert EX + "capital" in api.weights("ann") and EX + "faith" not in api.weights("ann")


def test_a_mapped_dbpedia_class_hides_none_of_our_mappings(api, engine):
    merkel = DBR + "Angela_Merkel"
    before = reach(engine, merkel)[merkel]
    load(
        api,
        "people",
        ":Human a owl:Class ; owl:equivalentClass dbo:Person . dbo:Senator rdfs:subClassOf :Elder .",
    )
    assert reach(engine, merkel)[merkel] == before | {EX + "Human": 1}
    senator = "<http://dbpedia.org/ontology/Senator> <https://w3id.org/linkedtv/ns#mapsTo> "
    classes = {
        line.removeprefix(senator) for line in schema(engine)[GRAPH.mappings] if line.startswith(senator)
    }
    assert {f"<{EX}Human> .", f"<{EX}Elder> ."} < classes


def test_our_labels_and_hierarchy_stand_and_removal_leaves_no_trace(api, engine):
    original, ours = schema(engine), set(engine.concepts.classes())
    before = reach(engine, *ours)
    first = """
    lumo:Sports rdfs:label "Games"@en, "Sport"@fr ; rdfs:subClassOf lumo:Politics, :bridge .
    lumo:Voting rdfs:subClassOf lumo:Politics . :shared rdfs:subClassOf lumo:Politics .
    """
    load(api, "first", first)
    load(api, "second", ":bridge rdfs:subClassOf lumo:Weather . :shared rdfs:subClassOf lumo:Politics .")
    assert reach(engine, *ours) == before
    assert engine.concepts.labels([LUMO + "Sports"]) != {LUMO + "Sports": "Games"}
    assert engine.concepts.labels([LUMO + "Sports"], "fr") == {LUMO + "Sports": "Sport"}
    assert [each["links_left_out"] for each in api("GET", "/vocabularies")["vocabularies"]] == [2, 0]
    api("DELETE", "/vocabularies", name="first")
    assert LUMO + "Politics" in reach(engine, EX + "shared")[EX + "shared"]
    api("DELETE", "/vocabularies", name="second")
    assert schema(engine) == original


def test_a_root_above_everything_is_too_general(api, engine):
    load(api, "flat", "".join(f":c{number} rdfs:subClassOf :root . " for number in range(30)))
    assert reach(engine, EX + "c1") == {EX + "c1": {EX + "c1": 1}}


def test_a_refusal_stores_nothing(api, engine):
    writes = engine.store.write_count
    chain = PREFIXES + "".join(f":c{number} rdfs:subClassOf :c{number + 1} . " for number in range(1100))
    answers = [
        api.send("POST", "/vocabularies", chain.encode(), name="chain"),
        api.send("POST", "/vocabularies", b"(IMPLIES a", name="cut"),
        api.send("POST", "/vocabularies", b"(IMPLIES a b)", name="fine", token=api.token("editor")),
        api.send("DELETE", "/vocabularies", name="absent"),
    ]
    assert [answer.status_code for answer in answers] == [413, 400, 403, 404]
    assert engine.store.write_count == writes


def test_the_original_lumo(api, engine, shared_data):
    original, ours = schema(engine), set(engine.concepts.classes())
    before, labels = reach(engine, *ours), engine.concepts.labels(ours)
    tagged = {"id": "workout", "entities": [{"iri": LUMO + "Abs"}]}
    api("POST", "/items", [tagged, about("city", "Berlin")])
    found = api(
        "POST", "/vocabularies", (shared_data / "vocabularies" / "lumo.krss").read_bytes(), name="lumo"
    )
    assert found["classes"] == 1391 and found["new_classes"] > 500
    assert reach(engine, *ours, among=ours) == before
    assert engine.concepts.labels(ours) == labels
    assert liked_first(api, "lumo:Abdominal") == {"workout"}
    api("DELETE", "/vocabularies", name="lumo")
    assert schema(engine) == original


def test_the_iptc_media_topics_by_command(data, shared_data):
    file = shared_data / "vocabularies" / "iptc-media-topics.json"
    run_linkedtv(data, "vocabulary", "import", file, "--match-labels")
    with closing(Engine(DataFolder(data))) as engine:
        api = ApiClient(engine)
        [found] = api("GET", "/vocabularies")["vocabularies"]
        assert (found["name"], found["new_classes"]) == ("iptc-media-topics", 1392)
        codes = {
            concept["prefLabel"]["en-GB"]: concept["uri"]
            for concept in json.loads(file.read_bytes())["conceptSet"]
        }
        tagged = [
            {"id": name, "entities": [{"iri": codes[name]}]} for name in ("curling", "religious ritual")
        ]
        api("POST", "/items", [*tagged, {"id": "text", "text": "She plays tennis."}, about("city", "Berlin")])
        assert liked_first(api, MEDIA_TOPIC + "15000000") == {"curling", "text"}
        api.react("ann", "curling")
        api.react("ann", "religious ritual")
        assert codes["curling"] in api.weights("ann")
        assert not {codes["religion"], codes["religious ritual"]} & api.weights("ann").keys()
        assert api.scores("ann")["text"] > api.scores("ann")["city"]
