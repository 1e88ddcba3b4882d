import json

import webvtt
from rdflib import Graph

from editing_desk import BERLIN, LINES, MERKEL, SHOW, Editor
from running import run_linkedtv


def test_annotations_and_nif_point_at_the_words_and_leave_out_rejections(api):
    api("POST", "/items", SHOW)
    Editor(api)("reject", chapter="politics", entity=BERLIN)
    collection = json.loads(api.send("GET", "/exports/show").text)
    first = {
        note["body"]["source"]: note
        for note in collection["first"]["items"]
        if note["target"][0].endswith("/politics")
    }
    _, seconds, mention = first[MERKEL]["target"]
    position, quote = mention["selector"]
    assert (seconds["selector"]["value"], position["start"], position["end"], quote["exact"]) == (
        "t=0,20",
        2,
        15,
        "Angela Merkel",
    )
    assert (first[MERKEL]["creator"]["type"], BERLIN in first) == ("Software", False)

    rows = (
        Graph()
        .parse(data=api("GET", "/exports/show", format="nif"))
        .query(
            "SELECT * { ?phrase nif:anchorOf ?words ; nif:beginIndex ?start ; nif:endIndex ?end ;"
            " itsrdf:taIdentRef ?entity ; nif:referenceContext/nif:isString ?text }"
        )
    )
    assert all(row.text[int(row.start) : int(row.end)] == str(row.words) for row in rows)
    assert [str(row.text) for row in rows if str(row.entity) == BERLIN] == [" ".join(LINES[2:])]


def test_the_command_prints_chapters_that_webvtt_readers_accept(data, tmp_path):
    chapters = [{"title": "Q&A --> <live>\n\nnow", "start": 0}, {"title": "End", "start": 19.9996}]
    (tmp_path / "show.json").write_text(
        json.dumps(SHOW | {"id": "https://tv.example/a?b", "chapters": chapters})
    )
    run_linkedtv(data, "import", tmp_path / "show.json")
    cues = webvtt.from_string(
        run_linkedtv(data, "export", "https://tv.example/a?b", "--format", "vtt").stdout
    )
    assert [(cue.start, cue.end, cue.raw_text) for cue in cues] == [
        ("00:00:00.000", "00:00:20.000", "Q&amp;A --&gt; &lt;live&gt; now"),
        ("00:00:20.000", "00:00:38.000", "End"),
    ]
