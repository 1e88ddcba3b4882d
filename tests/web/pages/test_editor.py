from playwright.sync_api import expect

from browsing import MARKUP, PHONE, assert_accessible
from editing_desk import BERLIN, SHOW

SUBTITLES = "1\n10:00:01,000 --> 10:00:04,000\nGrüße aus Berlin &lt;img src=x&gt;\n".encode("cp1252")


def settled(page):
    page.wait_for_selector("body[data-waiting='0']")


def press(page, *keys):
    settled(page)
    for key in keys:
        page.keyboard.press(key)


def add_show(server, item_id, **fields):
    chapters = [chapter | {"id": f"{item_id}-{chapter['id']}"} for chapter in SHOW["chapters"]]
    server.api("POST", "/items", SHOW | {"id": item_id, "chapters": chapters, "draft": True} | fields)


def test_an_upload_is_previewed_before_it_is_stored(server, visit):
    page = visit("/editor/upload", "editor")
    page.set_input_files("[name=file]", {"name": "bad.srt", "mimeType": "text/plain", "buffer": b""})
    expect(page.get_by_role("alert")).to_contain_text("bad.srt: is empty")
    page.fill("[name=title]", MARKUP)
    large = SUBTITLES + b"\n" * 1_200_000
    page.set_input_files("[name=file]", {"name": "gruss.srt", "mimeType": "text/plain", "buffer": large})
    for shown in ("Grüße aus Berlin", "Windows-1252", MARKUP):
        expect(page.locator("#preview")).to_contain_text(shown)
    assert_accessible(page)
    assert server.api("GET", "/editing/items", q="gruss")["total"] == 0

    page.get_by_role("button", name="Import").click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    page.goto("/editor?q=gruss")
    expect(page.locator("tbody tr")).to_have_text([f"{MARKUP} Draft 1 to check"], use_inner_text=True)
    assert_accessible(page)
    assert page.evaluate("window.injected") is None


def test_a_bulletin_of_ten_chapters_is_annotated_and_published_without_a_mouse(server, visit):
    page = visit("/editor/item/late-news", "editor")
    assert_accessible(page)
    press(page, "x", "u", "x", "l")
    page.keyboard.type("Commuters\n")
    page.keyboard.type("https://en.wikipedia.org/wiki/Commuting\n")
    expect(page.locator("mark.accepted")).to_have_text(["Commuters"])
    press(page, "-", "t")
    page.keyboard.type("No strike after all\n")
    press(page, "e")
    page.keyboard.type("Hamburg\n")
    expect(page.locator("#enrichments .name")).to_have_text(["Hamburg"])
    offer = page.locator("#related li").first
    title = offer.locator(".name").inner_text()
    offer.get_by_role("button").press("Enter")
    expect(page.locator("#enrichments")).to_contain_text(title)
    for _ in range(10):
        press(page, "A")
        settled(page)
        press(page, *"a" * page.locator(".note.suggested").count(), "n")
    press(page, "P")
    expect(page.locator("#heading .chip")).to_have_text("Published")

    first = server.api("GET", "/editing/items/late-news")["chapters"][0]["id"]
    state = server.api("GET", "/editing/items/late-news", chapter=first)
    assert [chapter["open"] for chapter in state["chapters"]] == [0] * 10
    notes = state["chapter"]["annotations"]
    assert [note["verdict"] for note in notes].count("rejected") == 1
    assert [note["degree"] for note in notes if note["label"] == "Commuting"] == [0.9]
    assert state["chapter"]["title"] == "No strike after all"


def test_words_selected_after_an_emoji_become_a_new_entity_whose_topics_are_corrected(server, visit):
    cues = [{"start": 0, "end": 9, "text": f"😀😀 {MARKUP} Nord beat 😀 Nord in Berlin."}]
    add_show(server, "emoji", cues=cues)
    page = visit("/editor/item/emoji", "editor")
    settled(page)
    page.evaluate("""() => {
        const text = [...document.querySelector(".words").childNodes].findLast((node) => node.data?.includes("Nord"));
        const at = text.data.lastIndexOf("Nord");
        getSelection().setBaseAndExtent(text, at - 1, text, at + 4);
    }""")
    press(page, "l")
    page.get_by_text("Make a new entity").click()
    page.fill("#new-name", MARKUP)
    page.locator("#new-type").press_sequentially("soccer club\n")
    expect(page.locator(".note.current")).to_contain_text([MARKUP])
    page.get_by_role("button", name="Add a topic").click()
    page.keyboard.type("Energy\n")
    expect(page.get_by_role("button", name="Remove the topic Energy")).to_be_visible()
    press(page, "u")
    expect(page.get_by_role("button", name="Remove the topic Energy")).to_have_count(0)

    notes = server.api("GET", "/editing/items/emoji", chapter="emoji-politics")["chapter"]["annotations"]
    start = cues[0]["text"].rindex("Nord")
    assert [note["spans"] for note in notes if note["label"] == MARKUP] == [[[start, start + 4]]]
    expect(page.locator(".words")).to_have_text(cues[0]["text"])
    assert page.evaluate("window.injected") is None


def test_chapters_are_split_moved_and_merged_on_a_phone(server, visit):
    add_show(server, "cut")
    page = visit("/editor/item/cut", "editor", viewport=PHONE)
    starts = page.locator("#chapters .time")
    page.get_by_role("button", name="0:10").click()
    expect(page.locator("#caption")).to_have_text("She then flew to Paris.")
    page.get_by_role("button", name="New chapter here").click()
    expect(starts).to_have_text(["0:00", "0:10", "0:20"])
    page.fill("#end", "0:30")
    page.keyboard.press("Enter")
    expect(starts).to_have_text(["0:00", "0:10", "0:30"])
    page.get_by_role("button", name="Merge with next").click()
    expect(starts).to_have_text(["0:00", "0:10"])
    page.get_by_role("button", name="Undo").click()
    expect(starts).to_have_text(["0:00", "0:10", "0:30"])
    page.get_by_role("button", name="Redo").click()
    expect(starts).to_have_text(["0:00", "0:10"])
    assert_accessible(page)


def test_two_editors_on_one_chapter_both_keep_their_work(server, visit):
    add_show(server, "both")
    ada, ben = (visit("/editor/item/both", "editor") for _ in range(2))
    # Ben must not learn of Ada's title by himself before he has begun his own.
    ben.route("**/api/v1/editing/items/both?*", lambda route: route.abort())
    ada.fill("#title", MARKUP)
    press(ada, "Enter", "j", "x")
    expect(ada.locator(".note.rejected")).to_have_count(1)
    ben.fill("#title", "Ben's title")
    press(ben, "Enter")
    expect(ben.locator("#theirs")).to_have_text(MARKUP)
    expect(ben.locator("#yours")).to_have_text("Ben's title")
    assert_accessible(ben)
    ben.get_by_role("button", name="Use mine").click()
    expect(ben.locator(".note.rejected")).to_have_attribute("data-entity", BERLIN)
    expect(ada.locator("#title")).to_have_value("Ben's title")
    assert server.api("GET", "/items/both")["item"]["chapters"][0]["title"] == "Ben's title"
