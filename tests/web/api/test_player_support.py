"""What a broadcaster's site uses beside events: links, other origins, and bags for the on-device mode."""

import re
import time
from urllib.parse import urlsplit

import pytest

from api_client import about
from linkedtv.accounts.links import Links

FAN = "sample-football-fan"
ELSEWHERE = {"Origin": "https://broadcaster.example"}


def link_for(api, viewer="anna", **body):
    api("PUT", f"/viewers/{viewer}/consent", {})
    url = urlsplit(api("POST", f"/viewers/{viewer}/links", body, api.token("player"))["url"])
    return f"{url.path}?{url.query}"


def form_of(browser, path):
    return {"csrf_token": re.search(r'name="csrf-token" content="(.*?)"', browser.get(path).text)[1]}


def test_a_link_names_nobody_outlasts_previews_and_works_once(api):
    link, first, second = link_for(api, page="profile"), api.app.test_client(), api.app.test_client()
    assert "anna" not in link + second.get(link).text
    assert second.head(link).status_code == 200
    assert second.get("/profile").status_code == 302
    assert first.post(link).status_code == 400
    late_form = form_of(second, link)
    assert first.post(link, data=form_of(first, link)).location == "/profile"
    assert "anna" in first.get("/profile").text
    assert second.post(link, data=late_form).status_code == 410
    assert second.get("/profile").status_code == 302


def test_a_link_ends_with_its_time_and_with_its_viewer(api):
    browser, expiring, orphaned = api.app.test_client(), link_for(api), link_for(api, "ben")
    api("DELETE", "/viewers/ben")
    assert browser.get(orphaned).status_code == 410
    form = form_of(browser, expiring)
    api.engine.feature(Links).clock = lambda: time.time() + 301
    assert browser.post(expiring, data=form).status_code == 410


def test_a_link_takes_the_public_address_and_is_not_for_viewers_to_make(api, monkeypatch):
    monkeypatch.setenv("LINKEDTV_PUBLIC_URL", "https://tv.example.org/me/")
    api("PUT", "/viewers/anna/consent", {})
    assert api("POST", "/viewers/anna/links")["url"].startswith("https://tv.example.org/me/enter/")
    assert api.send("POST", "/viewers/anna/links", token=api.token("viewer", "anna")).status_code == 403


def test_other_origins_reach_the_players_routes_alone_and_without_cookies(api):
    for path in ("/api/v1/events", "/api/v1/viewers/anna/consent", "/static/player/events.js"):
        headers = api.client.options(path, headers=ELSEWHERE).headers
        assert headers["Access-Control-Allow-Origin"] == "*"
        assert "Access-Control-Allow-Credentials" not in headers
    refused = api.client.post("/api/v1/events", headers=ELSEWHERE)
    assert (refused.status_code, refused.headers["Access-Control-Allow-Origin"]) == (401, "*")
    for path in ("/api/v1/viewers/anna/export", "/api/v1/viewers/anna/links", "/profile"):
        assert "Access-Control-Allow-Origin" not in api.client.options(path, headers=ELSEWHERE).headers


def test_bags_are_the_same_for_everyone_and_hold_topics_but_nothing_sensitive(sample_api):
    bags = sample_api("GET", "/bags", token="", programme="evening-news")
    assert bags == sample_api("GET", "/bags", token=sample_api.token("viewer", FAN), programme="evening-news")
    derby = bags["chapters"][-1]
    assert derby["id"] == "north-london-derby"
    assert "Football clubs" in {bags["labels"][key] for key in derby["bag"]}
    assert sum(weight**2 for weight in derby["bag"].values()) == pytest.approx(1, abs=0.05)
    assert (bags["clues"]["seek+"], bags["judgements"]["stars 1"]) == (-0.5, -1)
    engine = sample_api.engine
    assert "Diseases" in engine.concepts.labels(engine.snapshots.current.index.sensitive).values()
    assert "Diseases" not in bags["labels"].values()


def test_recent_bags_leave_out_drafts_and_what_has_expired(api):
    assert api("GET", "/bags")["recent"] == []
    items = [
        about("undated", "Berlin"),
        about("old", "Berlin", published="2020-01-01"),
        about("new", "Berlin", published="2021-01-01"),
        about("draft", "Berlin", draft=True),
        about("expired", "Berlin", expires="2020-01-01"),
    ]
    api("POST", "/items", items)
    assert [item["id"] for item in api("GET", "/bags")["recent"]] == ["new", "old", "undated"]
    assert api.send("GET", "/bags", programme="draft").status_code == 404


def test_the_player_follows_edits_and_shows_no_draft_or_expired_content(api):
    def page(**fields):
        api("POST", "/items", {"id": "show", "media": "/show.mp4", **fields})
        return api.client.get("/watch/show")

    assert "First words" in page(cues=[{"start": 0, "end": 2, "text": "First words"}]).text
    assert "Other words" in page(cues=[{"start": 0, "end": 2, "text": "Other words"}]).text
    assert page(draft=True).status_code == 404
    expired = page(expires="2020-01-01", text="Old words").text
    assert "not been available" in expired
    assert "show.mp4" not in expired
    assert "Old words" not in expired
