from playwright.sync_api import expect

from browsing import MARKUP, PHONE, assert_accessible
from drawn_catalogue import draw, encoded, illustrated_stories


def upload(page, name, content):
    page.get_by_label("Image file").set_input_files(
        {"name": name, "mimeType": "image/png", "buffer": content}
    )
    page.get_by_role("button", name="Find stories").click()


def test_an_editor_finds_images_by_words_and_stories_by_an_image(visit, server, tmp_path):
    page = visit("/editor/images", "editor")
    expect(page.get_by_text("linkedtv crossmodal fit")).to_be_visible()
    items = illustrated_stories(tmp_path, 8)
    for item in items:
        item["title"] = item["id"] + MARKUP
    server.api("POST", "/items", items)
    server.api("POST", "/crossmodal/fit", {"images": str(tmp_path)})

    page.reload()
    page.get_by_label("Words or a passage").fill(f"comet {MARKUP}")
    page.keyboard.press("Enter")
    best = page.get_by_role("listitem").first
    expect(best).to_contain_text("night-")
    expect(best).to_contain_text(MARKUP)
    expect(best.locator("img")).to_have_js_property("naturalWidth", 160)
    assert_accessible(page)

    page.set_viewport_size(PHONE)
    best.get_by_role("link", name="Stories for this image").click()
    expect(page.get_by_alt_text("The chosen image")).to_be_visible()
    assert_accessible(page)
    upload(page, "new.png", picture := encoded(draw("sea", 500)))
    answer = server.http.post(f"{server.url}/api/v1/crossmodal/texts?top=20", picture).json()
    expect(page.get_by_role("listitem").get_by_role("link")).to_have_text(
        [match["title"] for match in answer["items"]]
    )
    upload(page, "broken.png", b"no image")
    expect(page.get_by_role("alert")).to_contain_text("cannot be read")
    page.goto("/editor/images?q=xyzzy")
    expect(page.get_by_role("heading", name="Nothing suits this")).to_be_visible()
