from playwright.sync_api import expect

from browsing import MARKUP, PHONE, assert_accessible
from private_viewer import eventually


def search_for(page, words):
    page.get_by_role("searchbox").fill(words)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_a_visitor_searches_narrows_and_jumps_to_the_moment(visit):
    page = visit("/search")
    page.get_by_role("link", name="More results").click()
    expect(page.get_by_role("link", name="Previous results")).to_be_visible()
    search_for(page, "climate change")
    page.locator("#facets").get_by_role("link", name="German").click()
    expect(page.locator(".hits .title[lang=en]")).to_have_count(0)
    expect(page.locator(".hits mark").first).to_have_text("Klimawandel")
    assert_accessible(page)
    page.locator(".hits .title").first.click()
    page.wait_for_url("**/watch/moore?t=159")


def test_markup_stays_text(visit, server):
    server.api("POST", "/items", {"id": "markup", "title": MARKUP, "text": MARKUP, "kind": "<b>kind</b>"})
    page = visit("/search", role="editor", viewport=PHONE, locale="de")
    search_for(page, MARKUP)
    expect(page.locator(".hits .title")).to_have_text(MARKUP)
    expect(page.locator(".snippet")).to_have_text(MARKUP)
    assert page.evaluate("window.injected") is None
    assert_accessible(page)


def test_a_viewers_searches_and_clicks_are_evidence_that_they_can_delete(visit, server):
    server.api("PUT", "/viewers/seeker/consent", {"tracking": True})
    page = visit("/search?q=politics", viewer="seeker")
    search_for(page, "sport")
    (search,) = server.api("GET", "/viewers/seeker/searches")["searches"]
    evidence = page.request.get("/profile/evidence", params={"concept": search["concepts"][0]})
    assert "You searched for “sport”" in evidence.text()
    page.get_by_label("How much your taste counts").fill("1")
    expect(page.get_by_role("link", name="Back to automatic")).to_be_visible()
    page.get_by_text("Media that you prefer").click()
    page.get_by_role("checkbox", name="German").check()
    expect(page.locator(".hits .title").first).to_have_attribute("lang", "de")
    assert_accessible(page)
    page.get_by_role("button", name="Delete the search for sport").click()
    expect(page.locator("#searches")).to_be_hidden()
    assert server.api("GET", "/viewers/seeker/profile")["preferences"] == []
    page.locator(".hits .title").first.click()
    eventually(lambda: "detail" in str(server.api("GET", "/viewers/seeker/events")))


def test_without_consent_the_page_reports_nothing(visit, server):
    server.api("PUT", "/viewers/private/consent", {"tracking": False})
    page, methods = visit("/search", viewer="private"), set()
    page.on("request", lambda sent: methods.add(sent.method))
    search_for(page, "sport")
    with page.expect_navigation():
        page.locator(".hits .title").first.click()
    assert methods == {"GET"}
