from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from api_client import about
from browsing import MARKUP, PHONE, assert_accessible
from running import run_linkedtv

SHOW = {
    "id": "quiz",
    "title": MARKUP,
    "chapters": [
        about("quiz-a", "Opera", title="=Opening", start=0),
        about("quiz-b", "Wheat", title=MARKUP, start=60, end=90),
    ],
    "cues": [{"start": 0, "end": 30}, {"start": 60, "end": 90}],
}


@pytest.fixture(scope="module", autouse=True)
def watched_quiz(server):
    server.api("POST", "/items", SHOW)
    events = [
        {"viewer": f"q{number}", "item": "quiz", "action": "seek-", "position": 10} for number in range(5)
    ]
    events += [
        {"viewer": f"q{number}", "item": "quiz", "action": "seek+", "position": 70} for number in range(4)
    ]
    server.api("POST", "/events", events, consented=True)
    server.api("POST", "/profiles/settle")
    server.api("POST", "/experiments", {"name": "trial", "arms": ["default", "popular"]})


def test_an_editor_sees_the_audience_only_in_fives(visit, server):
    page = visit("/dashboard?item=quiz&shots", "editor")
    expect(page.get_by_role("row", name="Opening")).to_contain_text("+0.50")
    expect(page.get_by_role("row", name="bold")).to_contain_text("Fewer than five")
    expect(page.get_by_role("region", name="trial")).to_contain_text("popular")
    expect(page.locator(".shares")).to_contain_text("Music")
    assert [
        shot["start"] for shot in server.api("GET", "/audience/timeline/quiz", level="shots")["stretches"]
    ] == [0]
    assert page.locator("b, rect.shot").count() == 1
    assert_accessible(page)
    assert visit("/dashboard", viewer="q0").get_by_role("heading", name="not for your role").is_visible()


def test_an_analyst_runs_an_example_mends_a_query_and_downloads(visit):
    page = visit("/console", "analyst", color_scheme="dark")
    page.get_by_label("Example queries").select_option(label="What do viewers do, and how often?")
    expect(page.get_by_role("region", name="Results")).to_contain_text("thumbs_up")
    expect(page.locator("#coloured .keyword").first).to_have_text("SELECT")
    editor = page.get_by_label("Query", exact=True)
    editor.fill("SELECT ?title\nWHERE {")
    editor.press("Control+Enter")
    expect(page.locator("#outcome.bad")).to_be_visible()
    editor.fill(
        'SELECT ?title { ?c ma:isFragmentOf/dct:identifier "quiz" ; ma:title ?title } ORDER BY ?title'
    )
    editor.press("Control+Enter")
    expect(page.get_by_role("cell").first).to_have_text(MARKUP)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert Path(download.value.path()).read_text(encoding="utf-8-sig").splitlines()[-1] == '"\'=Opening"'
    assert_accessible(page)


def test_the_ontology_leads_from_a_class_to_its_mappings_and_lists_what_has_none(visit, server, tmp_path):
    page = visit("/ontology", viewport=PHONE)
    page.get_by_label("Find a class").first.fill("football pl")
    page.keyboard.press("Enter")
    expect(page.locator("section", has_text="DBpedia types mapped here")).to_contain_text("Soccer Player")
    assert_accessible(page)
    (tmp_path / "types.nt").write_text(
        "<http://dbpedia.org/resource/Odd_one> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> "
        "<http://dbpedia.org/ontology/OddKind> .\n"
    )
    run_linkedtv(server.folder, "kb", "import", tmp_path / "types.nt")
    server.api("POST", "/items", about("odd", "Odd_one"))
    page.get_by_role("link", name="Types without a mapping").click()
    expect(page.get_by_role("row", name="Odd Kind")).to_contain_text("Odd one")


def test_an_admin_manages_accounts_tokens_and_the_interest_table(visit, server):
    page = visit("/admin", "admin")
    page.on("dialog", lambda dialog: dialog.accept())
    account = page.get_by_role("form", name="Create account")
    account.get_by_label("Name").fill("desk")
    account.get_by_label("Password").fill("a long enough phrase")
    account.get_by_role("button").click()
    page.get_by_role("row", name="desk").get_by_role("button", name="New password").click()
    page.keyboard.type("another long phrase\n")
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert server.api("POST", "/sign-in", {"name": "desk", "password": "another long phrase"})["token"]

    page.get_by_label("Purpose").fill(MARKUP)
    page.keyboard.press("Enter")
    revoke = page.get_by_role("row", name="bold").get_by_role("button", name="Revoke")
    revoke.wait_for()
    headers = {"Authorization": f"Bearer {page.locator('#issued code').inner_text()}"}
    assert requests.get(f"{server.url}/api/v1/viewers", headers=headers).ok
    assert_accessible(page)
    revoke.click()
    expect(revoke).to_be_hidden()
    assert requests.get(f"{server.url}/api/v1/viewers", headers=headers).status_code == 401

    page.get_by_label("seek+").fill("-0.25")
    with page.expect_response("**/interest-table"):
        page.get_by_role("button", name="Save the table").click()
    assert [
        entry["interest"] for entry in server.api("GET", "/viewers/q0/interests", item="quiz")["interests"]
    ] == [-0.25, 0.5]
