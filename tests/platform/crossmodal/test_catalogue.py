"""From items to search results, on generated pictures."""

import csv
import shutil
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from threading import Thread

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from api_client import ApiClient
from drawn_catalogue import WORDS, draw, encoded, illustrated_stories, story
from linkedtv.cli.main import main
from linkedtv.content.fetching import FetchSettings
from linkedtv.crossmodal.descriptor import thumbnail_of
from linkedtv.crossmodal.image_cache import ImageCache, ImageSource
from linkedtv.engine import Engine
from linkedtv.errors import InputError, TooLargeError
from linkedtv.folder import DataFolder


@pytest.fixture(scope="module")
def fitted(tmp_path_factory, empty_folder):
    """A folder with `stills` and `data`, and the report of the fit."""
    root = tmp_path_factory.mktemp("crossmodal")
    items = illustrated_stories(root, 14)
    draw("sea", 99).save(root / "stills/draft.png")
    items += [
        story("sea", "bare"),
        story("sea", "draft", draft=True, image="/stills/draft.png"),
        story("sea", "twin", image="/stills/sea-0.jpg"),
        story("city", "lost", image="/stills/lost.jpg"),
    ]
    with closing(Engine(DataFolder(shutil.copytree(empty_folder, root / "data")))) as engine:
        api = ApiClient(engine)
        api("POST", "/items", items)
        return root, api("POST", "/crossmodal/fit", {"images": str(root)})


@pytest.fixture
def data(fitted, tmp_path):
    return shutil.copytree(fitted[0] / "data", tmp_path / "data")


def ids(answer):
    return [match["id"] for match in answer["items"]]


def scenes(answer):
    return {item_id.partition("-")[0] for item_id in ids(answer)}


def test_the_report_counts_what_was_read_and_names_what_was_not(fitted):
    report = fitted[1]
    assert (report["images"], report["texts"], report["failed"], report["unread"]) == (56, 59, 1, 0)
    assert report["faults"][0].startswith("/stills/lost.jpg: is not a file")
    assert report["quality"]["image_to_text"] > report["quality"]["chance"]


@pytest.mark.parametrize("method", [None, "cca", "kernel-cca", "centroids"])
def test_words_find_images_and_unseen_images_find_texts(api, method):
    if method:
        api("POST", "/crossmodal/fit", {"method": method})
    for scene, words in WORDS.items():
        for word in words.split():
            assert scenes(api("GET", "/crossmodal/images", q=word, top=3)) == {scene}, word
        assert scenes(api("POST", "/crossmodal/texts", encoded(draw(scene, 500)), top=3)) == {scene}
        assert scenes(api("GET", f"/crossmodal/texts/{scene}-1", top=3)) == {scene}


def test_concepts_carry_a_query_in_other_words_and_name_the_reason(api):
    answer = api("GET", "/crossmodal/images", q="Der Fußball in der Bundesliga", top=3, lang="de")
    assert scenes(answer) == {"pitch"}
    assert answer["items"][0]["topic"] in ("Fußball", "Sport")
    assert ids(api("GET", "/crossmodal/images", q="xyzzy")) == []
    everything = api("GET", "/crossmodal/images", q="football", top=200)["items"]
    assert {match["topic"] for match in everything if not match["id"].startswith("pitch")} == {None}


def test_only_what_is_published_now_is_found(api):
    api("DELETE", "/items/sea-1")
    changed = [
        story("sea", 2, image="/stills/sea-2.jpg", draft=True),
        story("sea", 3, image="/stills/sea-3.jpg", expires="2001-01-01T00:00:00Z"),
        story("sea", 4, image="/stills/other.jpg"),
        story("sea", "twin", image="/stills/sea-0.jpg", draft=True),
    ]
    api("POST", "/items", changed)
    images = ids(api("GET", "/crossmodal/images", q="ferry", top=200))
    texts = ids(api("GET", "/crossmodal/texts/sea-0", top=200))
    kept = {f"sea-{number}" for number in (0, *range(5, 14))}
    assert sorted(name for name in images if name.startswith("sea")) == sorted(kept)
    assert {name for name in texts if name.startswith("sea")} == kept | {"sea-4", "sea-bare"}
    for gone in ("1", "2", "3", "4", "draft"):
        assert api.send("GET", f"/crossmodal/thumbnails/sea-{gone}").status_code == 404
    assert Image.open(BytesIO(api.send("GET", "/crossmodal/thumbnails/sea-0").data)).size == (160, 120)


def test_a_damaged_model_asks_for_a_fit_and_too_few_images_say_why(data):
    (data / "cache/crossmodal-1.npz").write_bytes(b"PK damaged")
    (data / "cache/crossmodal-images-1.sqlite").unlink()
    with closing(Engine(DataFolder(data))) as engine:
        api = ApiClient(engine)
        assert "linkedtv crossmodal fit" in api.send("GET", "/crossmodal/images", q="ferry").json["error"]
        assert "--images" in api.send("POST", "/crossmodal/fit", {}).json["error"]


def test_the_commands(data, fitted, tmp_path):
    def run(*words):
        return CliRunner().invoke(main, ["--data", str(data), "crossmodal", *map(str, words)])

    assert "56 images and 59 texts" in run("fit", "--images", fitted[0], "--pairs", 40).stderr
    rows = list(csv.DictReader(run("images", "comet", "orbit", "--format", "csv").stdout.splitlines()))
    assert rows[0]["image"].startswith("/stills/night-")
    draw("city", 500).save(file := tmp_path / "query.webp")
    assert "city-" in run("texts", file, "--top", 1).stdout
    file.write_text("no image")
    assert "query.webp: is not a complete image" in run("texts", file).stderr


def test_paths_stay_within_the_folder(tmp_path):
    (folder := tmp_path / "stills").mkdir()
    (tmp_path / "outside.png").write_bytes(b"outside")
    (folder / "link.png").symlink_to(tmp_path / "outside.png")
    (folder / "a b.png").write_bytes(b"inside")
    source = ImageSource(FetchSettings(), folder)
    assert source.read("/a%20b.png?size=2") == source.read("a b.png") == b"inside"
    for address in (
        "../outside.png",
        "/%2e%2e/outside.png",
        "link.png",
        str(tmp_path / "outside.png"),
        "%00",
        "/",
    ):
        with pytest.raises(InputError):
            source.read(address)


def test_web_images_pass_the_guard_and_are_fetched_once(tmp_path):
    draw("sea", 0).save(tmp_path / "sea.png")
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address, cache = f"http://127.0.0.1:{server.server_port}/sea.png", ImageCache(tmp_path)
        cache.update([address], ImageSource(FetchSettings()), 60, again=False)
        assert (asked, "fetch_allowed_hosts" in cache.faults()[0]) == ([], True)
        for _ in range(2):
            cache.update(
                [address], ImageSource(FetchSettings(fetch_allowed_hosts=["127.0.0.1"])), 60, again=False
            )
        server.shutdown()
    assert (asked, list(cache.descriptors())) == (["/sea.png"], [address])


def test_reading_goes_on_where_time_ran_out_and_follows_changed_files(tmp_path):
    cache, source = ImageCache(tmp_path), ImageSource(FetchSettings(), tmp_path)
    draw("sea", 0, (32, 32)).save(tmp_path / "one.png")
    addresses = [f"one.png?{number}" for number in range(70)]
    assert [cache.update(addresses, source, 0, again=again) for again in (False, False, True, False)] == [
        10,
        0,
    ] * 2
    before = cache.descriptors()[addresses[0]]
    draw("city", 0).save(tmp_path / "one.png")
    cache.update(addresses[:1], source, 60, again=False)
    (after,) = cache.descriptors().values()
    assert not np.allclose(before, after)


def test_an_image_reads_the_same_however_it_was_saved():
    grey = draw("city", 0).convert("L")
    turned = Image.Exif()
    turned[0x0112] = 6
    files = [
        encoded(grey.rotate(90, expand=True), exif=turned),
        encoded(Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)),
        encoded(grey.convert("CMYK"), "TIFF"),
        encoded(grey.convert("P"), "GIF"),
    ]
    for file in files:
        assert np.array_equal(thumbnail_of("file", file), grey.convert("RGB"))
    assert thumbnail_of("file", encoded(Image.new("RGBA", (1, 1)))).getpixel((0, 0)) == (255, 255, 255)


def test_broken_and_huge_images_are_refused():
    for content in (b"", b"<svg/>", encoded(draw("sea", 0))[:200]):
        with pytest.raises(InputError, match="file: is not a complete image"):
            thumbnail_of("file", content)
    with pytest.raises(TooLargeError):
        thumbnail_of("file", encoded(Image.new("1", (8000, 8000))))
