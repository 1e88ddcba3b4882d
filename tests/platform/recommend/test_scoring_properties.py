"""After any sequence of imports, edits and events, the fast path and the plain one agree."""

import time
from random import Random

import pytest

from api_client import DBR, LUMO, about
from linkedtv.graph.queries import query
from linkedtv.graph.terms import iri, number
from linkedtv.recommend.scoring import score_of, terms_of

ENTITIES = [
    "Angela_Merkel",
    "Barack_Obama",
    "FC_Bayern_Munich",
    "Arsenal_F.C.",
    "Berlin",
    "Wheat",
    "Opera",
    "Influenza",
]
CONCEPTS = [
    LUMO + "Politics",
    LUMO + "Soccer",
    LUMO + "Sports",
    DBR + "Germany",
    DBR + "Opera",
    DBR + "Unused",
]
ACTIONS = ["thumbs_up", "thumbs_up", "thumbs_up", "thumbs_down", "play", "seek+", "bookmark"]
VIEWERS = [f"v{number}" for number in range(8)]


def some_item(chance, item_id):
    def entities():
        return [
            {"iri": DBR + name, "degree": chance.choice([0.3, 0.7, 1])}
            for name in chance.sample(ENTITIES, chance.randint(0, 3))
        ]

    chapters = [
        {"id": f"{item_id}-{place}", "start": start, "entities": entities()}
        for place, start in enumerate(sorted(chance.sample(range(100), chance.choice([0, 0, 2, 3]))))
    ]
    dates = {
        "published": f"2025-0{chance.randint(1, 9)}-01",
        "expires": chance.choice(["2020-01-01", "2999-01-01"]),
    }
    fields = dict(chance.sample(sorted(dates.items()), chance.choice([0, 1, 1])))
    return {
        "id": item_id,
        "entities": entities(),
        "chapters": chapters,
        "draft": chance.random() < 0.1,
        **fields,
    }


def some_events(chance, published, count):
    return [
        {
            "viewer": chance.choice(VIEWERS),
            "item": chance.choice(published),
            "action": chance.choice(ACTIONS),
            "position": chance.choice([None, chance.uniform(0, 110)]),
            "time": f"2025-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}T12:00:00Z",
        }
        for _ in range(count)
    ]


def take_a_step(api, chance):
    published, viewer = sorted(api.engine.snapshots.current.index.row_of_id), chance.choice(VIEWERS[:2])
    step = chance.choice(["import", "remove", "events", "events", "edit", "train", "read", "settle"])
    if step == "import":
        api("POST", "/items", some_item(chance, f"i{chance.randrange(14)}"))
    elif step == "remove":
        api("DELETE", f"/items/{chance.choice(sorted(api.engine.library.ids()))}")
    elif step == "events":
        api("POST", "/events", some_events(chance, published, chance.randint(1, 8)))
    elif step == "edit":
        state = chance.choice(["stated", "stated", "blocked", "removed", "learned"])
        edit = {"concept": chance.choice(CONCEPTS), "state": state, "weight": chance.uniform(-1, 1)}
        api("PUT", f"/viewers/{viewer}/preferences", edit)
    elif step == "read":
        api.scores(viewer)
    else:
        api("POST", "/train" if step == "train" else "/profiles/settle")


@pytest.fixture(params=range(4))
def lived_in(api, request):
    chance = Random(request.param)
    api(
        "POST",
        "/items",
        [about("plain", "Berlin"), *(some_item(chance, f"i{number}") for number in range(12))],
    )
    api(
        "POST",
        "/events",
        some_events(chance, sorted(api.engine.snapshots.current.index.row_of_id), 200),
        consented=True,
    )
    api("POST", "/train")
    for _ in range(25):
        take_a_step(api, chance)
    return api


def stored_state(engine):
    engine.profiles.settle()
    lines = (
        line for viewer in engine.viewers.all() for line in engine.store.triples(viewer.graphs.interests)
    )
    return sorted(lines)


def assert_index_equals_query(engine, viewer):
    now, profile = time.time(), engine.profiles.get(viewer)
    engine.profiles.settle()
    index, scores = profile.snapshot.index, score_of(terms_of(profile, now).totals)
    offered = [
        row
        for row in index.row_of.values()
        if index.listed[row] and index.expires[row] > now and row not in profile.vetoed
    ]
    bindings = {
        "viewer": iri(viewer.iri),
        "stated": viewer.graphs.stated,
        "profile": viewer.graphs.profile,
        "now": number(now),
    }
    by_query = {
        item: float(score) for item, score in engine.store.select(query("recommend/scores.rq", **bindings))
    }
    assert by_query == pytest.approx({index.items[row]: scores[row] for row in offered}, abs=1e-9)


def assert_reasons_sum_to_total(api, viewer, named):
    for item in api("GET", f"/viewers/{viewer}/recommendations", top=100, reasons=named)["items"]:
        assert score_of(sum(reason["contribution"] for reason in item["reasons"])) == pytest.approx(
            item["score"]
        )


def test_index_query_reasons_and_rebuild_all_agree(lived_in):
    api, engine = lived_in, lived_in.engine
    for viewer in VIEWERS[:3]:
        assert_index_equals_query(engine, engine.viewers.get(viewer))
        assert_reasons_sum_to_total(api, viewer, 2)
        assert_reasons_sum_to_total(api, viewer, 1000)
    interests, weights = stored_state(engine), [api.weights(viewer) for viewer in VIEWERS]
    engine.rederive()
    assert stored_state(engine) == interests
    assert [api.weights(viewer) for viewer in VIEWERS] == weights
    assert any(weights)
