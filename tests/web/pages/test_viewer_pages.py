"""A viewer's own pages, in a browser."""

import json

from playwright.sync_api import expect

from api_client import about
from browsing import MARKUP, PHONE, assert_accessible


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def row(page, label):
    return page.locator(f".preference[data-label={json.dumps(label)}]").first


def stated(server, viewer):
    preferences = server.api("GET", f"/viewers/{viewer}/profile")["preferences"]
    return {entry["label"]: entry["weight"] for entry in preferences if entry["source"] != "learned"}


def listed(page):
    return page.locator("#recommended .title")


def test_a_viewer_corrects_their_profile_and_takes_it_all_back(visit, server):
    fan = "sample-football-fan"
    page = visit("/profile", viewer=fan)
    before = listed(page).all_inner_texts()
    expect(page.locator("#trend .legend")).to_contain_text("Sport")
    expect(page.locator(".cluster", has=row(page, "Arsenal")).locator("h2")).to_have_text("Sport")
    expect(page.locator(".cluster", has=row(page, "Brazil")).locator("h2")).to_have_text("Places")
    button(page, "Arsenal").click()
    expect(row(page, "Arsenal")).to_contain_text("Arsenal and Tottenham share six goals")
    expect(row(page, "Arsenal")).to_contain_text("Played · Thumbs up")
    assert_accessible(page)

    expect(page.locator("#recommended")).to_contain_text("Ajax")
    button(page, "Sports teams").click()
    button(row(page, "Sports teams"), "Block everything about this").click()
    expect(page.locator("#recommended")).not_to_contain_text("Ajax")
    slider = page.get_by_label("Weight of Culture and entertainment")
    slider.press("End")
    expect(row(page, "Culture and entertainment")).to_contain_text("Set by you")
    expect(page.locator("#recommended .move.up").first).to_be_visible()
    expect(slider).to_be_focused()
    page.get_by_label("Add an interest").fill("astronom")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Weight of Astronomy")).to_be_focused()
    button(page, "Arsenal").click()
    button(page, "Remove").click()
    expect(page.locator("#removed")).to_contain_text("Arsenal")
    assert stated(server, fan) == {"Culture and entertainment": 1, "Astronomy": 0.7, "Sports teams": -1}

    for _ in range(4):
        page.keyboard.press("Control+z")
    expect(page.locator("#undo")).to_be_disabled()
    expect(listed(page)).to_have_text(before)
    assert stated(server, fan) == {}
    assert page.locator(".preference").count() == 40
    page.get_by_role("link", name="weaker preferences").click()
    expect(page.locator(".preference").nth(100)).to_be_attached()


def test_a_rule_reads_as_a_sentence_and_can_be_discarded(visit, server):
    kinds = {
        ("Berlin", "Opera"): "thumbs_up",
        ("Berlin", "Chess"): "thumbs_down",
        ("Paris", "Opera"): "thumbs_down",
    }
    cases = [(f"{'-'.join(names)}-{number}", names) for names in kinds for number in range(12)]
    server.api("POST", "/items", [about(name, *names) for name, names in cases])
    events = [{"viewer": "ruled", "item": name, "action": kinds[names]} for name, names in cases]
    server.api("POST", "/events", events, consented=True)
    page = visit("/profile", viewer="ruled")
    rule = page.locator(".rule", has_text="you tend to like it")
    expect(rule).to_contain_text("True 12 times out of 12.")
    button(rule, "Discard").click()
    expect(rule).to_have_count(0)
    button(page.locator("#toast"), "Undo").click()
    expect(rule).to_have_count(1)


def test_a_cluster_becomes_a_scope_and_contexts_have_views_of_their_own(visit, server):
    page = visit("/profile", viewer="sample-all-round-sport", viewport=PHONE, color_scheme="dark")
    assert_accessible(page)
    general = page.locator(".preference .number").all_inner_texts()
    page.get_by_role("link", name="In the morning").click()
    expect(page.locator(".preference .number")).not_to_have_text(general)
    button(page, "Name as a scope").first.click()
    page.get_by_role("textbox", name="Name").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator("#contexts [aria-current]")).to_have_text(f"Scope: {MARKUP}")
    expect(page.locator(".preference .source").first).to_have_text("Scope")
    button(page, "Delete this scope").click()
    expect(page.locator("#contexts [aria-current]")).to_have_text("Always")
    assert server.api("GET", "/viewers/sample-all-round-sport/contexts")["scopes"] == []


def test_a_new_viewer_comes_by_link_picks_topics_and_gets_a_list(visit, server):
    server.api("PUT", "/viewers/new%3F%23comer/consent", {})
    page = visit(server.api("POST", "/viewers/new%3F%23comer/links", {"page": "for-you"})["url"])
    button(page, "Continue").press("Enter")
    button(page, "Sport").click()
    expect(page.get_by_label("Learn from what I watch")).not_to_be_checked()
    page.get_by_label("Learn from what I watch").check()
    assert_accessible(page)
    button(page, "Show my recommendations").click()
    first = page.locator("#recommended > li").first
    first.get_by_text("Why this?").click()
    expect(first.get_by_role("rowheader", name="Sport", exact=True)).to_be_visible()
    assert_accessible(page)
    title = listed(page).first.inner_text()
    button(first, "Not interested").click()
    expect(listed(page).filter(has_text=title)).to_have_count(0)
    personal = listed(page).all_inner_texts()
    page.get_by_label("Personalization").press("Home")
    expect(listed(page)).not_to_have_text(personal)
    assert set(page.locator("#recommended .chip").all_inner_texts()) <= {"Audience favourite", "Recent"}


def test_two_viewers_watch_together(visit):
    host, guest = (visit("/together", viewer=name) for name in ("sample-stargazer", "sample-culture-lover"))
    host.get_by_label("Name of the group").fill(MARKUP)
    button(host, "Create group").click()
    button(host, "Invite someone").click()
    expect(host.locator(".code")).not_to_be_empty()
    for code in ("wrong", host.locator(".code").inner_text()):
        guest.get_by_label("Invitation code").fill(code)
        button(guest, "Join").click()
        expect(guest.get_by_text("That code is wrong" if code == "wrong" else MARKUP)).to_be_visible()
    assert_accessible(guest)
    joint = listed(guest).all_inner_texts()
    guest.get_by_label("sample-stargazer").uncheck()
    expect(listed(guest)).not_to_have_text(joint)
    button(guest, "Leave").click()
    expect(guest.get_by_text("You are in no group yet")).to_be_visible()


def test_a_viewer_controls_exports_resets_and_erases_their_data(visit, server):
    own = "/viewers/sample-market-watcher"
    total = server.api("GET", f"{own}/events")["total"]
    page = visit("/my-data", viewer="sample-market-watcher")
    assert_accessible(page)
    button(page, "Delete").first.click()
    expect(page.get_by_text(f"{total - 1} events")).to_be_visible()
    page.get_by_label("Pause learning").check()
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert server.api("GET", f"{own}/consent")["paused"]
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as JSON").click()
    assert len(json.loads(download.value.path().read_text())["events"]) == total - 1

    button(page, "Get a pairing code").click()
    expect(page.locator(".code")).not_to_be_empty()
    server.api("POST", "/tracker/pair", {"code": page.locator(".code").inner_text()})
    page.reload()
    button(page, "Unpair all").click()
    expect(page.get_by_text("No tracker is paired.")).to_be_visible()

    button(page, "Erase everything").click()
    page.keyboard.press("Enter")
    button(page, "Reset").click()
    button(page, "Yes, reset").click()
    expect(page.get_by_text("0 events", exact=True)).to_be_visible()
    button(page, "Erase everything").click()
    button(page, "Yes, erase").click()
    expect(page.get_by_role("heading", name="Your data is erased")).to_be_visible()
    assert "sample-market-watcher" not in server.api("GET", "/viewers")["viewers"]


def test_markup_in_titles_labels_and_contexts_stays_text(visit, server):
    entity = "%3Cb%3Ebold%3C%2Fb%3E"
    server.api("POST", "/items", [about(name, entity, title=MARKUP) for name in ("marked", "marked-too")])
    event = {"viewer": "marker", "item": "marked", "action": "bookmark", "context": {"place": MARKUP}}
    server.api("POST", "/events", event, consented=True)
    page = visit("/profile", viewer="marker", locale="de-DE", viewport=PHONE)
    button(page, "<b>bold</b>").click()
    expect(page.locator(".evidence")).to_contain_text("Gemerkt")
    for path in (None, "/for-you", "/my-data"):
        if path:
            page.goto(path)
        expect(page.get_by_role("link", name=MARKUP, exact=True).first).to_be_visible()
        assert page.locator("main b, main img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
