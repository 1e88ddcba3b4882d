from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from api_client import DBR, LUMO, about
from linkedtv.content.document import Annotation
from linkedtv.content.model import Item
from linkedtv.graph.vocabulary import GRAPH, PUBLIC_GRAPHS

SHOW = {
    "id": "show",
    "lang": "en",
    "cues": [
        {"start": 0, "end": 4.5, "text": "😀 Angela Merkel spoke in Berlin."},
        {"start": 60, "end": 64, "text": "Bayern Munich won again."},
    ],
    "chapters": [{"title": "Politics", "start": 0}, {"title": "Sport", "start": 60, "end": 120}],
}


def everything(engine, graphs=(*PUBLIC_GRAPHS, GRAPH.drafts)):
    return "\n".join(sorted(line for graph in graphs for line in engine.store.triples(graph)))


def test_cues_become_media_fragments_and_the_text_of_their_chapter(api):
    api("POST", "/items", SHOW)
    annotations = api("GET", "/items/show")["annotations"]
    assert {note["entity"]: note["spans"] for note in annotations["show-politics"]}[
        DBR + "Angela_Merkel"
    ] == [[2, 15]]
    assert DBR + "FC_Bayern_Munich" in {note["entity"] for note in annotations["show-sport"]}
    assert "/item/show#t=0,4.5>" in everything(api.engine)


def test_importing_twice_changes_nothing(api):
    assert api("POST", "/items", [SHOW, about("a", "Berlin")])["added"] == 2
    before, writes = everything(api.engine), api.engine.store.write_count
    assert api("POST", "/items", [SHOW, about("a", "Berlin")]) == {"added": 0, "changed": 0, "unchanged": 2}
    assert (everything(api.engine), api.engine.store.write_count) == (before, writes)


def test_a_draft_leaves_no_public_trace_until_it_is_published(api):
    public = everything(api.engine, PUBLIC_GRAPHS)
    api("POST", "/items", SHOW | {"draft": True})
    assert everything(api.engine, PUBLIC_GRAPHS) == public
    assert api.send("GET", "/items/show", token="").status_code == 404
    assert (
        api.send(
            "POST", "/events", {"viewer": "v", "item": "show", "action": "play"}, consented=True
        ).status_code
        == 400
    )
    api("POST", "/items", SHOW)
    assert api("GET", "/items/show", token="")["item"]["draft"] is False
    assert api.engine.store.triples(GRAPH.drafts) == []


def test_every_spelling_of_an_entity_becomes_one(api):
    spellings = [
        DBR + "São_Paulo",
        DBR + "S%C3%A3o_Paulo",
        "https://en.wikipedia.org/wiki/S%C3%A3o_Paulo",
        "dbr:São Paulo",
    ]
    api(
        "POST",
        "/items",
        {"id": "a", "entities": [{"iri": spelling, "degree": 0.5} for spelling in spellings]},
    )
    assert [note["entity"] for note in api("GET", "/items/a")["annotations"]["a"]] == [DBR + "São_Paulo"]


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        ({"id": "x", "titel": "Typo"}, "did you mean 'title'"),
        ({"id": "x", "entities": [{"iri": DBR + "Berlin", "degree": 2}]}, "entities[0].degree"),
        ({"id": "x", "entities": [{"iri": "not an iri"}]}, "entities"),
        ({"id": "x", "url": " javascript:alert(1)"}, "http or https"),
        ({"id": "x", "chapters": [{"start": 5, "end": 2}]}, "must end after"),
        ({"id": "good"}, "used twice"),
        ({"id": "show-sport"}, "a chapter of 'show'"),
        ({"id": "x", "chapters": [{"id": "show", "start": 0}]}, "another item"),
        ({"title": "No id"}, "id: Field required"),
    ],
)
def test_a_bad_item_is_named_and_nothing_of_its_batch_is_stored(api, item, cause):
    api("POST", "/items", SHOW)
    refusal = api.send("POST", "/items", [about("good", "Paris"), item])
    assert refusal.status_code in (400, 409)
    assert refusal.json["error"].startswith("item 2: ")
    assert cause in refusal.json["error"]
    assert api.engine.library.ids() == ["show"]


def test_an_editors_decisions_outlive_a_new_import_and_relinking(api):
    api("POST", "/items", SHOW)
    old = api.engine.library.get("show")
    edited = deepcopy(old)
    edited.annotations["show-politics"] = [
        Annotation(DBR + "Berlin", 1, "editor", spans=((25, 31),), rejected=True),
        Annotation(LUMO + "Energy", 0.6, "editor"),
    ]
    api.engine.library.save([(old, edited)])
    cues = [{"start": 0, "end": 4, "text": "In Berlin, Angela Merkel spoke."}]
    api("POST", "/items", SHOW | {"cues": cues})
    api("POST", "/relink")
    notes = {note.entity: note for note in api.engine.library.get("show").annotations["show-politics"]}
    assert (notes[DBR + "Berlin"].rejected, notes[DBR + "Berlin"].spans) == (True, ((3, 9),))
    assert (notes[LUMO + "Energy"].degree, notes[DBR + "Angela_Merkel"].maker) == (0.6, "linker")


words = st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=20)
ids = words.filter(lambda name: name == name.strip() and name.isprintable())
seconds = st.floats(0, 10_000)


@given(
    ids,
    words,
    words,
    st.lists(seconds, max_size=3, unique=True),
    st.lists(seconds, max_size=3),
    st.booleans(),
)
def test_any_item_reads_back_the_same_and_leaves_nothing_behind(
    engine, item_id, title, text, starts, cues, draft
):
    item = Item(
        **{
            "id": item_id,
            "title": title,
            "text": text,
            "entities": [],
            "draft": draft,
            "published": "2024-03-01T12:00:00.25+01:00",
        },
        chapters=[{"start": start, "title": title, "entities": []} for start in starts],
        cues=[{"start": start, "end": start + 1, "text": text} for start in cues],
    )
    engine.library.add([item])
    assert engine.library.get(item_id).item.model_dump(exclude={"cues"}) == item.model_dump(exclude={"cues"})
    engine.library.remove(item_id)
    assert everything(engine, (GRAPH.content, GRAPH.drafts, GRAPH.inferred)) == ""
