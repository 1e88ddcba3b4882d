import json

import pytest

from api_client import about
from linkedtv.cli.output import shortened
from linkedtv.search.rake import key_phrases
from running import run_linkedtv

QUINCES = "Growers picked quinces and medlars in the old orchard before the frost came down the valley"
GLACIER = "Surveyors measured the glacier and its moraine"
SHOW = {
    "id": "show",
    "lang": "en",
    "chapters": [{"id": "first", "start": 0}, {"id": "second", "start": 300, "end": 900}],
    "cues": [
        {"start": 5, "end": 9, "text": QUINCES},
        {"start": 305, "end": 309, "text": GLACIER},
        {"start": 800, "end": 809, "text": "And quinces again"},
    ],
}
OTHERS = [
    {"id": "fruit", "kind": "article", "url": "https://example.org/fruit", "text": QUINCES},
    {"id": "copy", "kind": "article", "url": "https://example.org/copy", "text": f"RT {QUINCES}!"},
    {"id": "ice", "kind": "post", "url": "https://example.org/ice", "text": "A glacier leaves a moraine"},
    {"id": "hidden", "text": GLACIER, "draft": True},
    {"id": "other", "text": "Zithers are tuned slowly"},
]


def ids(answer):
    return [item["id"] for item in answer["items"]]


@pytest.fixture
def news(api):
    api("POST", "/items", [SHOW, *OTHERS])
    return api


def test_the_papers_rake_example(shared_data):
    speech = (
        " not earnings and revenue relative solid follow his first post fact stares at the end of the BMW"
        " Championship survivor legislators around the city itself which went into my hands and no one time"
        " Yuvraj joining me on CNBC needs website gained exclusive access to some of the world's most"
        " fascinating people what a series of loneliness welcome back to top of the big corp "
    )
    smart = set((shared_data / "crossmodal" / "smart-stoplist.txt").read_text().split())
    assert key_phrases(speech, smart) == {
        "revenue relative solid follow": 16,
        "website gained exclusive access": 16,
        "bmw championship survivor legislators": 16,
        "post fact stares": 9,
        "time yuvraj joining": 9,
        "fascinating people": 4,
        "big corp": 4,
    } | dict.fromkeys(
        ("city", "cnbc", "end", "series", "loneliness", "back", "earnings", "hands", "world", "top"), 1
    )


def test_a_word_scores_the_mean_length_of_its_phrases():
    assert key_phrases("Red wine, and wine", {"and"}) == {"red wine": 3.5, "wine": 1.5}


def test_the_position_picks_the_subject_and_near_duplicates_are_one(news):
    assert ids(news("GET", "/related/show", token="", position=10)) in (["fruit"], ["copy"])
    assert ids(news("GET", "/related/show", position=310)) == ["ice"]
    assert ids(news("GET", "/related/show", position=790))[0] in ("fruit", "copy")
    assert len(ids(news("GET", "/related/show"))) == 2
    assert ids(news("GET", "/related/second"))[0] == "ice"
    assert ids(news("GET", "/related/show", kind="post")) == ["ice"]


def test_only_editors_may_ask_about_a_draft(news):
    news("POST", "/items", SHOW | {"draft": True})
    editor = news.token("editor")
    assert ids(news("GET", "/related/show", token=editor, position=310)) == ["ice"]
    assert "ice" in ids(news("GET", "/related/second", token=editor))
    assert news.send("GET", "/related/nothing", token=editor).status_code == 404
    for token in ("", news.token("player")):
        assert news.send("GET", "/related/second", token=token).status_code == 404


def test_entities_relate_texts_that_share_no_word(api):
    api("POST", "/items", [about("en", "Munich"), about("elsewhere", "NASA")])
    answer = api("POST", "/related", {"text": "Heute beginnt in München die Messe.", "spoken": "de"})
    assert ids(answer) == ["en"]
    assert answer["items"][0]["concepts"][0]["label"] == "Munich"


def test_live_text_in_the_papers_template(news):
    live = {"text": GLACIER.lower(), "item": "show", "position": 12, "channel": "one", "format": "xlime"}
    assert news("POST", "/related", live) == {
        "tvmetadatarec": [],
        "cid": "one",
        "jsinewsrec": [],
        "zattoooid": "show",
        "socialmediarec": ["https://example.org/ice"],
        "streamposition": "12.0",
    }
    assert news("POST", "/related", {"text": ""}) == {"items": [], "phrases": []}


def test_the_commands(sample_data):
    lines = run_linkedtv(sample_data, "search", "nasa", "mars", "--format", "csv").stdout.splitlines()
    assert lines[:2] == ["item,score", "mars-ice,1.0"]
    answer = run_linkedtv(sample_data, "related", "--text", "nasa finds ice on mars", "--format", "json")
    assert ids(json.loads(answer.stdout))[0] == "mars-ice"


def test_one_chance_word_relates_nothing(news):
    assert ids(news("POST", "/related", {"text": "Trains ran slowly during the rail strike"})) == []
    assert ids(news("POST", "/related", {"text": "zithers"})) == ["other"]


def test_tables_cut_between_words():
    assert shortened("Quinces and medlars", 19) == "Quinces and medlars"
    assert shortened("Quinces and medlars", 15) == "Quinces and…"
    assert shortened("Quinces", 5) == "Quin…"
