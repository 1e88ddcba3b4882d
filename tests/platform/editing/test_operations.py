from itertools import pairwise

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from api_client import DBR
from editing_desk import BAYERN, BERLIN, LINES, MERKEL, PARIS, SHOW
from linkedtv.editing.desk import Desk
from linkedtv.graph.vocabulary import EDITORIAL_GRAPHS, GRAPH, PUBLIC_GRAPHS


def stored(engine, graphs=(GRAPH.content, *EDITORIAL_GRAPHS)):
    """Without what outlasts an undo: the mark on edited chapters, and the heirs of those that have gone."""
    lines = (line for graph in graphs for line in engine.store.triples(graph))
    return {line for line in lines if "#edited>" not in line and "/replaces>" not in line}


def test_decisions_follow_their_words_through_split_move_and_merge(ada):
    ada("accept", chapter="politics", entity=PARIS)
    ada("reject", chapter="politics", entity=BERLIN)
    second = ada("split", at=10, title="Travel")["state"]["chapter"]["id"]
    assert ada.outline() == [("politics", 0, 10), (second, 10, 20), ("sport", 20, 40)]
    assert PARIS not in ada.notes("politics")
    assert [ada.notes(second)[PARIS][key] for key in ("verdict", "words", "editor")] == [
        "accepted",
        ["Paris"],
        "ada",
    ]

    ada("move", chapter="sport", edge="start", to=30)
    assert ada.outline() == [("politics", 0, 10), (second, 10, 30), ("sport", 30, 40)]
    assert ada.notes(second)[BAYERN]["words"] == ["Bayern Munich"]
    assert BAYERN not in ada.notes("sport")

    ada("merge", chapter=second, other="politics")
    notes = ada.notes("politics")
    assert (notes[PARIS]["verdict"], notes[PARIS]["words"], notes[BERLIN]["verdict"]) == (
        "accepted",
        ["Paris"],
        "rejected",
    )


def test_a_chapter_with_a_text_of_its_own_is_cut_at_an_offset(api, ada):
    text = "Berlin is calm. Paris is not, unlike Berlin."
    api("POST", "/items", {"id": "show", "chapters": [{"id": "all", "start": 0, "end": 9, "text": text}]})
    ada("accept", chapter="all", entity=BERLIN)
    second = ada("split", at=4, offset=15)["state"]["chapter"]
    assert second["text"] == "Paris is not, unlike Berlin."
    assert (ada.notes(second["id"])[BERLIN]["spans"], ada.notes("all")[BERLIN]["spans"]) == (
        [[21, 27]],
        [[0, 6]],
    )


def test_offsets_count_code_points_and_new_words_replace_the_old_link(ada):
    ada(
        "annotate",
        chapter="politics",
        entity="https://en.wikipedia.org/wiki/Berlin_Wall",
        words="Berlin",
        start=25,
    )
    notes = ada.notes("politics")
    assert (notes[DBR + "Berlin_Wall"]["spans"], notes[BERLIN]["verdict"]) == ([[25, 31]], "rejected")


def test_accepting_all_takes_only_open_suggestions_above_the_threshold(ada):
    ada("reject", chapter="politics", entity=BERLIN)
    assert ada("accept_all", threshold=1)["edit"] is None
    state = ada("accept_all", threshold=0.4)["state"]
    assert [chapter["open"] for chapter in state["chapters"]] == [0, 0]
    assert ada.notes("politics")[BERLIN]["verdict"] == "rejected"


def test_two_editors_keep_their_work_and_see_both_values_of_a_conflict(ada, ben):
    renamed = ada("rename", chapter="politics", title="Ada's", was="First")
    ben("degree", chapter="politics", entity=MERKEL, degree=0.25)
    clash = ben.send("rename", chapter="politics", title="Ben's", was="First")
    assert (clash.status_code, clash.json["conflict"]) == (
        409,
        {"field": "title", "yours": "Ben's", "theirs": "Ada's"},
    )
    assert (
        ada.send("reject", chapter="politics", entity=MERKEL, was="suggested").json["conflict"]["theirs"]
        == "accepted"
    )

    assert ada("undo", edit=renamed["edit"])["state"]["chapter"]["title"] == "First"
    assert ada.notes("politics")[MERKEL]["degree"] == 0.25
    renamed = ada("rename", chapter="politics", title="Again")
    ben("rename", chapter="politics", title="Ben's", was="Again")
    assert ada.send("undo", edit=renamed["edit"]).status_code == 409


def test_an_edit_finds_text_that_another_editor_has_moved(ada, ben):
    merged = ada("merge", chapter="politics", other="sport")
    assert (
        ben("accept", chapter="sport", entity=BAYERN, was="suggested")["state"]["chapter"]["id"] == "politics"
    )
    ada("undo", edit=merged["edit"])
    assert (ada.notes("sport")[BAYERN]["editor"], BAYERN in ada.notes("politics")) == ("ben", False)


def test_impossible_edits_name_their_cause_and_store_nothing(api, ada):
    before = stored(api.engine)
    for op, fields, cause in [
        ("add", {"start": 5}, "split it instead"),
        ("move", {"chapter": "sport", "edge": "start", "to": 0}, "merge it instead"),
        ("rename", {"chapter": "nowhere", "title": "x"}, "no chapter 'nowhere'"),
        ("annotate", {"chapter": "sport", "entity": PARIS, "words": "Paname"}, "does not hold"),
        ("degree", {"entity": PARIS, "degree": 2}, "degree"),
        ("undo", {"edit": "unknown"}, "change it back by hand"),
    ]:
        assert cause in ada.send(op, **fields).json["error"]
    assert api.send("POST", "/editing/items/show", {"op": "draft"}, api.token("analyst")).status_code == 403
    assert stored(api.engine) == before


def test_only_staff_learn_who_decided(api, ada):
    ada("accept", chapter="politics", entity=MERKEL)
    assert '"ada"' not in "".join(stored(api.engine, PUBLIC_GRAPHS))
    for path in ("/items/show", "/exports/show"):
        assert '"ada"' in api.send("GET", path).text
        assert '"ada"' not in api.send("GET", path, token="").text


def test_events_on_a_merged_chapter_count_for_the_one_that_took_it_in(api, ada):
    api.react("v", "sport")
    observations = api.engine.viewers.get("v").graphs.observations
    merged = ada("merge", chapter="politics", other="sport")
    assert list(api.engine.interest.of(observations)) == [api.engine.names.item("politics")]
    assert api.weights("v")[MERKEL] > 0
    api.react("v", "show", "play", position=1)
    api.react("late", "sport")
    assert api.weights("v")[MERKEL] == api.weights("late")[MERKEL]
    api("DELETE", f"/viewers/v/events/{api('GET', '/viewers/v/events')['events'][0]['id']}")
    ada("undo", edit=merged["edit"])
    assert list(api.engine.interest.of(observations)) == [api.engine.names.item("sport")]


def test_a_new_import_keeps_chapters_titles_decisions_and_the_draft_state(api, ada):
    second = ada("split", at=10)["state"]["chapter"]["id"]
    ada("rename", chapter="politics", title="Ours")
    ada("accept", chapter=second, entity=PARIS)
    ada("draft")
    cues = [cue | {"text": cue["text"].replace("She then", "Later that day she")} for cue in SHOW["cues"]]
    chapters = [SHOW["chapters"][0], SHOW["chapters"][1] | {"title": "Theirs"}, {"id": "late", "start": 40}]
    api("POST", "/items", SHOW | {"cues": cues, "chapters": chapters})
    state = ada.state()
    assert [(one["id"], one["title"]) for one in state["chapters"]] == [
        *(("politics", "Ours"), (second, None), ("sport", "Theirs"), ("late", None))
    ]
    assert (state["draft"], ada.notes(second)[PARIS]["words"]) == (True, ["Paris"])


def test_decisions_pass_to_a_chapter_that_the_source_names_anew(api, ada):
    ada("reject", chapter="sport", entity=BAYERN)
    api("POST", "/items", SHOW | {"chapters": [SHOW["chapters"][0], {"id": "football", "start": 20}]})
    assert ada.notes("football")[BAYERN]["verdict"] == "rejected"


def test_the_work_list_follows_imports_and_edits(api, ada):
    assert api("GET", "/editing/items")["total"] == 1
    api("POST", "/items", [{"id": "d", "title": "Große Probe", "draft": True}, {"id": "e", "title": "Probe"}])
    ada("accept", chapter="politics", entity=MERKEL)
    for _ in range(2):
        listed = api("GET", "/editing/items")["items"]
        assert [(row["id"], row["status"]) for row in listed] == [
            ("d", "draft"),
            ("e", "published"),
            ("show", "published"),
        ]
        assert (listed[2]["chapters"], listed[2]["decided"]) == (2, 1)
        api.engine.inference.reset()
    assert [row["id"] for row in api("GET", "/editing/items", q="probe GROSSE")["items"]] == ["d"]
    api("DELETE", "/items/d")
    assert api("GET", "/editing/items", status="draft")["total"] == 0


steps = st.tuples(
    st.sampled_from(["split", "merge", "move", "rename", "accept", "reject", "annotate", "enrich", "draft"]),
    st.integers(0, 7),
    st.sampled_from([MERKEL, BERLIN, BAYERN, PARIS]),
)


@settings(max_examples=12, phases=[Phase.generate])
@given(st.lists(steps, min_size=3, max_size=7))
def test_any_edits_keep_the_text_whole_and_undo_back_to_the_start(api, ada, edits):
    start, done = stored(api.engine, [GRAPH.content, GRAPH.curation]), []
    for op, number, entity in edits:
        ids = [chapter[0] for chapter in ada.outline()]
        fields = {"chapter": ids[number % len(ids)], "other": ids[(number + 1) % len(ids)], "entity": entity}
        fields |= {"at": 5 * number, "edge": "start", "to": 5 * number, "title": f"Part {number}"}
        words = {"words": "flew"} if op == "annotate" else {}
        answer = ada.send(op, **fields, **words)
        assert answer.status_code in (200, 400, 409), answer.text
        done += filter(None, [answer.json.get("edit")])
        document, on_desk = api.engine.library.get("show"), api.engine.feature(Desk).document("show")
        assert {part: set(notes) for part, notes in on_desk.annotations.items() if notes} == {
            part: set(notes) for part, notes in document.annotations.items()
        }
        assert all(one.end == other.start for one, other in pairwise(document.item.chapters))
        assert " ".join(LINES).endswith(" ".join(filter(None, document.texts().values())))
    for edit in reversed(done):
        ada("undo", edit=edit)
    assert stored(api.engine, [GRAPH.content, GRAPH.curation]) == start
