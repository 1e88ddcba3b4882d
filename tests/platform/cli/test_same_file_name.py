"""A file whose name is its id revises the stored item, and never replaces another unasked."""

import re
from io import BytesIO

import pytest
from click.testing import CliRunner

from linkedtv.cli.main import main
from linkedtv.content.model import Item
from linkedtv.content.revisions import revises

MONDAY = "Good evening. The Rhine rose by two metres overnight, and parts of Cologne are under water."
CORRECTED = MONDAY.replace("two", "three")
TUESDAY = "Good evening. Parliament passed the budget after a long debate, and the markets rose."


def subtitles(text):
    return f"WEBVTT\n\n00:01.000 --> 00:05.000\n{text}\n"


def spoken(text, start=1):
    return {"cues": [{"start": start, "end": start + 4, "text": text}]}


@pytest.mark.parametrize(
    ("new", "old", "expected"),
    [
        (spoken(CORRECTED), spoken(MONDAY), True),
        (spoken(MONDAY.upper(), start=9), spoken(MONDAY), True),
        (spoken(f"{MONDAY} {TUESDAY}"), spoken(MONDAY), True),
        (spoken(MONDAY), spoken(f"{MONDAY} {TUESDAY}"), False),
        (spoken(TUESDAY) | {"title": "News"}, spoken(MONDAY) | {"title": "News"}, False),
        ({"text": TUESDAY}, {"text": MONDAY}, False),
        ({"chapters": [{"start": 0, "title": "Floods"}]}, spoken(MONDAY), False),
        (spoken(MONDAY), {"title": "A film"}, False),
        (spoken(MONDAY), {}, True),
    ],
)
def test_a_revision_keeps_most_of_the_stored_text(new, old, expected):
    assert revises(Item(id="a", **new), Item(id="a", **old)) == expected


def test_the_command_asks_before_it_replaces_another_programme(data, tmp_path):
    def run(text, *words):
        (tmp_path / "bulletin.vtt").write_text(subtitles(text))
        words = ["--data", data, "import", *words, tmp_path / "bulletin.vtt"]
        return CliRunner().invoke(main, list(map(str, words))).stderr

    stated = tmp_path / "article.json"
    stated.write_text('{"id": "article", "text": "Wheat prices fell."}')
    assert "1 item added" in run(MONDAY)
    assert re.search(r"bulletin\.vtt: the id 'bulletin' .*--id.*--replace", run(TUESDAY, stated))
    assert "1 item added, 1 changed" in run(CORRECTED, stated)
    stated.write_text('{"id": "article", "text": "An id that a file states is meant."}')
    assert "2 changed" in run(TUESDAY, "--replace", stated)
    stated.write_text('{"id": "article", "text": "So it always replaces."}')
    assert "1 changed, 1 unchanged" in run(TUESDAY, stated)
    assert "1 changed" in run(MONDAY, "--id", "bulletin")


def test_the_upload_page_asks_too(api):
    def upload(text, **fields):
        form = {"file": (BytesIO(subtitles(text).encode()), "bulletin.vtt"), "store": "", **fields}
        headers = {"Authorization": f"Bearer {api.engine.tokens.local}"}
        response = api.client.post("/editor/upload", data=form, headers=headers)
        return response.status_code, api("GET", "/items/bulletin")["item"]["cues"][0]["text"]

    assert upload(MONDAY) == (200, MONDAY)
    assert upload(TUESDAY) == (409, MONDAY)
    assert upload(CORRECTED) == (200, CORRECTED)
    assert upload(TUESDAY, id="bulletin") == (200, TUESDAY)
