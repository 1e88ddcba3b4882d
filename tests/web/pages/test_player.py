"""The player's page, the event script on a broadcaster's own site, the on-device mode, and their guide."""

import re
import time
import wave
from pathlib import Path
from threading import Thread
from urllib.parse import quote, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server
from werkzeug.utils import send_from_directory
from werkzeug.wrappers import Request

from browsing import MARKUP, PHONE, assert_accessible

GUIDE = (Path(__file__).parents[3] / "docs" / "guide-player.md").read_text()
WAITING = "Object.keys(localStorage).length"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A broadcaster's site on another port, with 260 seconds of silence. Gives its folder and its address."""
    folder = tmp_path_factory.mktemp("site")
    with wave.open(str(folder / "news.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 260)

    @Request.application
    def files(request):
        return send_from_directory(folder, request.path[1:], request.environ)

    web = make_server("127.0.0.1", 0, files, threaded=True)
    Thread(target=web.serve_forever).start()
    yield folder, f"http://127.0.0.1:{web.server_port}"
    web.shutdown()


@pytest.fixture
def embedded(visit, server, site):
    """Open the guide's own example on the broadcaster's site, for a new viewer."""

    def open_example(viewer, **consent):
        server.api("PUT", f"/viewers/{viewer}/consent", consent)
        example = re.search(r"```html\n(.*?)```", GUIDE, re.S)[1].replace("const tracking", "window.tracking")
        token = server.api("POST", f"/viewers/{viewer}/tokens")["token"]
        real = {
            "https://tv.example.org": server.url,
            "anna": viewer,
            "VIEWER_TOKEN": token,
            "evening-news.mp4": "news.wav",
        }
        (site[0] / "page.html").write_text(re.sub("|".join(real), lambda found: real[found[0]], example))
        page = visit(f"{site[1]}/page.html")
        page.evaluate("tracking.checkConsent()")
        return page

    return open_example


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def stored(server, viewer, until):
    """The viewer's events, oldest first, once one with this action has arrived."""
    for _ in range(600):
        events = server.api("GET", f"/viewers/{viewer}/events")["events"][::-1]
        if until in [event["action"] for event in events]:
            return events
        time.sleep(0.05)
    raise AssertionError(f"no {until} among {events}")


def actions(events):
    return [event["action"] for event in events]


def test_a_viewer_watches_subtitles_on_the_clock_and_reacts(visit, server):
    fan, enrich = "sample-bundesliga-regular", {"op": "enrich", "chapter": "milan-derby"}
    for entity in ("Opera", "FC_Bayern_Munich"):
        server.api(
            "POST",
            "/editing/items/sport-roundup",
            enrich | {"entity": f"http://dbpedia.org/resource/{entity}"},
        )
    page = visit("/watch/sport-roundup", viewer=fan)
    titles = [chapter["title"] for chapter in server.api("GET", "/items/sport-roundup")["item"]["chapters"]]
    expect(page.locator("#chapters .name")).to_have_text(titles)
    derby = page.get_by_role("button", name="Serie A derby")
    expect(derby.get_by_text("Recommended for you")).to_be_visible()
    expect(page.get_by_role("button", name="Monaco").get_by_text("Recommended for you")).to_be_hidden()
    derby.click()
    expect(page.locator('.entities [aria-current="true"]:visible').first).to_be_visible()
    button(page, "Pause").click()
    expect(page.locator("#related")).to_contain_text(re.compile("Madrid|Arsenal|Ajax|Bayern"))
    for name in ("4 stars", "Bookmark"):
        button(page, name).click()
    background = page.locator(".enrichments > li")
    expect(background.locator("a")).to_have_text(["Bayern Munich", "Opera"])
    button(background.last, "Thumbs down").click()
    assert_accessible(page)
    events = stored(server, fan, "bookmark")
    assert ("milan-derby", "stars", 4) in [
        (event["item"], event["action"], event["value"]) for event in events
    ]
    page.goto("/for-you")
    page.locator("#bookmarks").get_by_role("link", name="Serie A derby").click()
    expect(page.locator("#time")).to_contain_text("1:00 /")
    for pressed in (
        button(page, "4 stars"),
        button(page, "Bookmark"),
        button(background.last, "Thumbs down"),
    ):
        expect(pressed).to_have_attribute("aria-pressed", "true")


def test_media_plays_with_subtitles_and_entities_and_markup_stays_text(visit, server, site):
    lines = ["😀" * 30 + MARKUP, "The opera opens in Berlin", "That was all for today."]
    item = {
        "id": "https://broadcaster.example/a/../show?part=1",
        "title": MARKUP,
        "lang": "en",
        "media": f"{site[1]}/news.wav",
        "cues": [
            {"start": 20 * place, "end": 20 * place + 10, "text": line} for place, line in enumerate(lines)
        ],
        "chapters": [{"start": 0, "title": "</script>" + MARKUP}],
    }
    server.api("POST", "/items", [item, item | {"id": "broken", "media": f"{site[1]}/none.mp4"}])
    page = visit(f"/watch/{quote(item['id'], safe='')}", viewport=PHONE, color_scheme="dark")
    berlin = page.get_by_role("link", name="Berlin", exact=True).first
    for seconds, line in zip((1, 21, 41), lines, strict=True):
        page.evaluate(f"media.currentTime = {seconds}")
        expect(page.locator("#caption")).to_have_text(line)
        expect(berlin).to_have_attribute("aria-current", str("Berlin" in line).lower())
    assert page.locator("main b, main img").count() == 0
    assert_accessible(page)
    page.goto("/watch/broken?t=21")
    expect(page.get_by_text("The media file cannot be played")).to_be_visible()
    expect(page.locator("#caption")).to_have_text(lines[1])


def test_a_video_gets_its_subtitles_as_plain_text(visit, server, site):
    cv2 = pytest.importorskip("cv2")
    film = cv2.VideoWriter(str(site[0] / "film.webm"), cv2.VideoWriter.fourcc(*"VP80"), 1, (320, 180))
    for shade in range(4):
        film.write(np.full((180, 320, 3), 40 * shade, np.uint8))
    film.release()
    cues = [{"start": 1, "end": 3, "text": MARKUP + " &amp;"}]
    server.api("POST", "/items", {"id": "film", "media": f"{site[1]}/film.webm", "cues": cues})
    page = visit("/watch/film?t=2")
    expect(page.locator("#stage.picture")).to_be_visible()
    shown = page.evaluate("[media.currentTime, media.textTracks[0].cues[0].getCueAsHTML().textContent]")
    assert shown == [2, cues[0]["text"]]


def test_an_article_is_read_and_rated(visit, server):
    server.api("PUT", "/viewers/reader/consent", {"tracking": True})
    page = visit("/watch/eu-guarantees", viewer="reader")
    expect(page.locator("article")).to_contain_text("Lawmakers in Strasbourg")
    expect(page.locator("#similar")).to_contain_text("Politics")
    button(page, "Thumbs up").click()
    assert actions(stored(server, "reader", "thumbs_up")) == ["play", "thumbs_up"]


def test_the_player_shows_when_the_camera_is_on(visit, server):
    server.api("PUT", "/viewers/filmed/consent", {"tracking": True, "camera": True})
    tracker = server.api("POST", "/tracker/pair", server.api("POST", "/viewers/filmed/tracker-codes"))[
        "token"
    ]
    page = visit("/watch/evening-news", viewer="filmed")
    with page.expect_response(lambda answer: '"playing":true' in (answer.request.post_data or "")):
        button(page, "Play").click()
    expect(page.locator("#camera")).to_be_hidden()
    headers = {"Authorization": f"Bearer {tracker}"}
    assert server.http.post(f"{server.url}/api/v1/tracker/attention", json={}, headers=headers).json()[
        "playing"
    ]
    button(page, "Pause").click()
    expect(page.locator("#camera")).to_be_visible()


def test_the_script_follows_a_video_on_another_origin_until_the_tab_closes(embedded, server):
    page = embedded("visitor", tracking=True)
    page.click("#like")
    page.evaluate("window.video = document.querySelector('video'); video.currentTime = 40; video.play()")
    page.wait_for_function("video.currentTime > 40.6")
    for change, action in (
        ("video.currentTime = 100; video.currentTime = 240", "seek+"),
        ("video.currentTime = 230", "seek-"),
        ("video.volume = 0.7; video.volume = 0.5", "volume-"),
        ("tracking.jump(70)", "previous"),
    ):
        page.evaluate(change)
        stored(server, "visitor", action)
    page.close()
    events = stored(server, "visitor", "stop")
    assert [name for name in actions(events) if name != "play"] == [
        "thumbs_up",
        "seek+",
        "seek-",
        "volume-",
        "previous",
        "stop",
    ]
    interests = {
        entry["id"]: entry["interest"]
        for entry in server.api("GET", "/viewers/visitor/interests")["interests"]
    }
    assert interests["rates-on-hold"] < 0 < interests["north-london-derby"]


def test_events_outlast_an_outage_a_closed_tab_a_lost_answer_and_a_refusal(embedded, server):
    page = embedded("offline", tracking=True)
    context, address = page.context, page.url
    context.set_offline(True)
    page.evaluate(
        "tracking.send('bookmark'); tracking.send('play', {item: 'unknown'}); tracking.send('stars', {value: 5})"
    )
    assert page.evaluate(WAITING) == 3
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(address)
    page.wait_for_function(f"{WAITING} == 0")
    assert actions(stored(server, "offline", "stars")) == ["bookmark", "stars"]

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/events", lose_the_answer, times=1)
    page.click("#like")
    page.wait_for_function(f"{WAITING} == 0")
    assert actions(stored(server, "offline", "thumbs_up")) == ["bookmark", "stars", "thumbs_up"]


def test_nothing_is_queued_without_consent(embedded, server):
    page, sent = embedded("refuser", tracking=False), []
    page.on("request", lambda request: sent.append(request.method))
    page.click("#like")
    assert (page.evaluate(WAITING), sent) == (0, [])
    server.api("PUT", "/viewers/refuser/consent", {"tracking": True})
    page.evaluate("tracking.checkConsent()")
    server.api("PUT", "/viewers/refuser/consent", {"paused": True})
    page.click("#like")
    page.wait_for_function(f"{WAITING} == 0")
    assert page.evaluate(f"tracking.send('bookmark'); {WAITING}") == 0
    assert server.api("GET", "/viewers/refuser/events")["total"] == 0


def on_device(page, chapter):
    """Like a chapter of the evening news. Returns the list that follows, and all requests."""
    sent = []
    page.on(
        "request",
        lambda request: sent.append(
            (request.method, request.url, request.post_data, request.all_headers().get("referer"))
        ),
    )
    page.reload()
    expect(button(page, "Thumbs up")).to_be_disabled()
    page.get_by_label("Personalize on this device").check()
    page.get_by_role("button", name=chapter).click()
    button(page, "Thumbs up").click()
    expect(page.locator("#device-list .chip").first).to_be_visible()
    ranked = page.locator("#device-list .title").all_inner_texts()
    page.goto("/watch/sport-roundup")
    expect(page.locator("#device-list > li")).to_have_count(5)
    return ranked, {request for request in sent if "/static/" not in request[1]}


def test_on_device_rankings_adapt_and_no_request_tells_the_tastes_apart(visit, server):
    server.api("PUT", "/viewers/private/consent", {"tracking": False})
    fan, stargazer = visit("/watch/evening-news", viewer="private"), visit("/watch/evening-news")
    (football, fan_sent), (space, stargazer_sent) = on_device(fan, "Arsenal"), on_device(stargazer, "Mars")
    assert re.search("Madrid|Serie A|Ajax|Dortmund|Bundesliga|football", football[0])
    assert not set(football) & set(space)
    expect(fan.get_by_role("button", name="Serie A").get_by_text("Recommended for you")).to_be_visible()
    expect(stargazer.locator("#chapters .mark:visible")).to_have_count(0)
    assert fan_sent == stargazer_sent
    assert {(method, body) for method, _, body, _ in fan_sent} == {("GET", None)}
    assert {urlsplit(url).path for _, url, _, _ in fan_sent} == {
        "/watch/evening-news",
        "/watch/sport-roundup",
        "/api/v1/bags",
    }
    assert [cookie["name"] for cookie in fan.context.cookies()] == ["linkedtv"]
    assert server.api("GET", "/viewers/private/events")["total"] == 0

    button(fan, "Clear what this browser has learned").click()
    expect(fan.locator("#chapters .mark:visible")).to_have_count(0)
    fan.goto("/my-data")
    fan.get_by_label("Personalize on this device").uncheck()
    assert fan.evaluate(WAITING) == 0
