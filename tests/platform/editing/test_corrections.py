from api_client import DBR, LUMO, about
from editing_desk import BAYERN, MERKEL, PARIS
from linkedtv.graph.vocabulary import DBO, GRAPH, LUMOX, PUBLIC_GRAPHS

ENERGY = LUMOX.address + "Energy"


def linked(api, text):
    return {
        mention["entity"]
        for mention in api("POST", "/annotate", {"text": text, "lang": "en"})["texts"][0]["mentions"]
    }


def concepts_of(api, item_id):
    index = api.engine.snapshots.current.index
    return {index.concepts[column] for column in index.degrees_of(index.row_of_id[item_id])[0]}


def test_decisions_teach_the_linker_until_they_are_undone(api, ada):
    assert PARIS in linked(api, "The talks in Paris went on.")
    rejection = ada("reject", chapter="politics", entity=PARIS)
    ada("annotate", chapter="sport", entity=BAYERN, words="Kiezkicker Nord")
    for _ in range(2):
        assert linked(api, "Kiezkicker Nord will play in Paris.") & {BAYERN, PARIS} == {BAYERN}
        api.engine.inference.reset()
    ada("undo", edit=rejection["edit"])
    assert PARIS in linked(api, "The talks in Paris went on.")


def test_a_rejection_reaches_the_index_of_the_chapter_and_of_its_programme(api, ada):
    index = api.engine.snapshots.current.index
    ada("accept", chapter="politics", entity=PARIS)
    assert api.engine.snapshots.current.index is index
    ada("reject", chapter="politics", entity=PARIS)
    assert PARIS not in concepts_of(api, "politics") | concepts_of(api, "show")


def test_a_surname_is_not_learned_from_a_text_that_gives_the_full_name(api, ada):
    api("POST", "/items", {"id": "show", "lang": "en", "text": "Boris Johnson spoke. Then Johnson left."})
    ada("accept_all", threshold=0)
    assert len(ada.notes("show")[DBR + "Boris_Johnson"]["spans"]) == 2
    assert DBR + "Boris_Johnson" not in linked(api, "Ms Tabitha Johnson bakes. Johnson is proud.")


def test_a_local_entity_is_offered_and_linked_and_becomes_public_with_its_content(api, ada):
    ada("draft")
    club = api("POST", "/editing/entities", {"label": "Kiezkicker Nord", "type": "dbo:SoccerClub"})["entity"]
    assert (
        api("POST", "/editing/entities", {"label": "Kiezkicker Nord", "type": "dbo:SoccerClub"})["entity"]
        == club
    )
    assert api("GET", "/editing/entities", q="kiezk")["concepts"][0]["concept"] == club
    assert api("GET", "/concepts", q="kiezk")["concepts"] == []
    assert club in linked(api, "A draw for Kiezkicker Nord.")
    ada("annotate", chapter="sport", entity=club, words="Kiezkicker Nord")
    assert not any(
        "Kiezkicker" in line for graph in PUBLIC_GRAPHS for line in api.engine.store.triples(graph)
    )
    ada("publish")
    assert [
        line for line in api.engine.store.triples(GRAPH.facts) if club in line and '"Kiezkicker Nord"' in line
    ]
    assert ada.notes("sport")[club]["topics"]


def test_pasted_links_are_understood(api):
    for link in (
        "https://en.wikipedia.org/wiki/Paris",
        "en.m.wikipedia.org/wiki/Paris",
        "dbpedia.org/page/Paris",
    ):
        assert [found["concept"] for found in api("GET", "/editing/entities", q=link)["concepts"]] == [PARIS]


def test_a_correction_reaches_the_index_and_equals_deriving_everything_again(api, ada):
    api("POST", "/items", about("other", "Angela_Merkel"))
    before, topic = concepts_of(api, "other"), ada.notes("politics")[MERKEL]["topics"][0]["iri"]
    correction = {
        "entity": MERKEL,
        "types": ["dbo:Scientist"],
        "topics": [ENERGY],
        "unrelated": [topic],
    }
    api("PUT", "/editing/corrections", correction)
    assert [kind["iri"] for kind in ada.notes("politics")[MERKEL]["types"]] == [DBO.address + "Scientist"]
    assert ENERGY in concepts_of(api, "other") & concepts_of(api, "politics") & concepts_of(api, "show")
    assert topic not in concepts_of(api, "other")

    patched = set(api.engine.store.triples(GRAPH.inferred))
    api.engine.rederive()
    assert set(api.engine.store.triples(GRAPH.inferred)) == patched
    api("PUT", "/editing/corrections", {"entity": MERKEL})
    assert concepts_of(api, "other") == before


def test_corrections_by_two_editors_merge_unless_both_change_the_type(api):
    def put(**fields):
        return api.send("PUT", "/editing/corrections", {"entity": MERKEL, "was": {}} | fields)

    assert put(topics=[ENERGY]).json["types"], "a topic must not cost the entity its types"
    assert put(unrelated=[LUMO + "Politics"]).json["topics"] == [ENERGY]
    assert put(types=["dbo:Scientist"]).json["conflict"]["yours"] == [DBO.address + "Scientist"]
    assert "no DBpedia class" in put(types=["dbo:Nonsense"]).json["error"]
    assert "no class" in put(topics=[DBR + "Paris"]).json["error"]
