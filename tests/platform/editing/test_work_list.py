"""The work list's order and paging, and a programme that is edited as it came in."""

from editing_desk import SHOW, Editor
from linkedtv.editing.desk import Desk


def test_pages_run_from_the_drafts_into_what_is_published_newest_first(api):
    def ids(**params):
        found = api("GET", "/editing/items", **params)
        return found["total"], [item["id"] for item in found["items"]]

    assert ids() == (0, [])
    dated = [
        {"id": f"{name}{day}", "published": f"2025-01-0{day}", "draft": name == "draft", "entities": []}
        for name in ("draft", "story")
        for day in (1, 3, 2)
    ]
    api("POST", "/items", [*dated, SHOW | {"entities": []}])
    order = ["draft3", "draft2", "draft1", "story3", "story2", "story1", "show"]
    for skip in range(9):
        assert ids(skip=skip, top=2) == (7, order[skip : skip + 2])
    assert ids(q="Y 2") == (1, ["story2"])
    api("POST", "/editing/items/draft1", {"op": "publish"})
    api("POST", "/editing/items/story3", {"op": "draft"})
    api("DELETE", "/items/draft2")
    assert ids(status="draft") == (2, ["draft3", "story3"])
    assert ids(status="published", q="1") == (2, ["draft1", "story1"])


def test_a_long_programme_reads_and_edits_the_same_straight_after_its_import(api):
    api.engine.feature(Desk)
    filler = [{"start": 39 + place / 200, "end": 40, "text": "And so on."} for place in range(100)]
    editor = Editor(api)

    def stored_state(chapter):
        api.engine.inference.reset()
        return editor.state(chapter)

    api("POST", "/items", SHOW | {"cues": [*SHOW["cues"], SHOW["cues"][0], *filler]})
    assert editor.state("politics") == stored_state("politics")
    api("POST", "/items", SHOW | {"cues": [*SHOW["cues"], *filler]})
    split = editor("split", at=10)["state"]
    assert split == stored_state(split["chapter"]["id"])
