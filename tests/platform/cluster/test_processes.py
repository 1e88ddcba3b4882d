"""Two engines share stores and accounts, as two web processes do."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from api_client import DBR, LUMO, ApiClient, about
from linkedtv.engine import Engine
from linkedtv.errors import ConflictError, InputError, UnavailableError
from linkedtv.folder import DataFolder
from outside_engines import folder_with
from private_viewer import PATH, VIEWER, eventually, populate
from running import run_linkedtv
from whole_pipeline import ITEMS, VIEWERS, differences, events_of


@pytest.fixture
def settings(engines):
    return {"stores": engines.stores("oxigraph", "oxigraph"), "accounts_url": engines.accounts_url()}


@pytest.fixture
def start(tmp_path, settings):
    with ExitStack() as running:

        def start(name, **changed):
            folder = folder_with(tmp_path / name, **settings | changed)
            return ApiClient(running.enter_context(closing(Engine(folder))))

        yield start


def test_what_one_process_changes_the_other_serves(start):
    with ThreadPoolExecutor() as pool:
        one, other = pool.map(start, ["one", "other"])

    # Content, and events on it at once.
    one("POST", "/items", ITEMS)
    other("POST", "/events", [event for viewer in VIEWERS for event in events_of(viewer)], consented=True)
    viewer, path = VIEWERS[0], f"/viewers/{VIEWERS[0]}"
    before = one.weights(viewer)
    assert before == other.weights(viewer) != {}
    other.react(viewer, "item 13/ü")
    assert one.weights(viewer) == other.weights(viewer) != before
    other("PUT", f"{path}/preferences", {"concept": DBR + "Jazz", "weight": -0.9})
    assert one.weights(viewer)[DBR + "Jazz"] == -0.9

    # Editors on both, each of whom has the programme open already.
    for api in (one, other):
        api("GET", "/editing/items/show")
    one("POST", "/editing/items/show", {"op": "rename", "chapter": "show-0", "title": "Politics"})
    other("POST", "/editing/items/show", {"op": "rename", "chapter": "show-1", "title": "Sport"})
    one("PUT", "/editing/corrections", {"entity": DBR + "Paris", "topics": [LUMO + "Sports"]})
    other("POST", "/items", about("late", "Paris", published="2020-01-01"))
    titles = [chapter.get("title") for chapter in one("GET", "/items/show")["item"]["chapters"]]
    assert titles[:2] == ["Politics", "Sport"]
    one("POST", "/train")
    eventually(lambda: one.engine.snapshots.current.version == other.engine.snapshots.current.version)
    assert "late" in one.scores(viewer)
    assert not differences(one.scores(viewer), other.scores(viewer))

    one("POST", "/experiments", {"name": "trial", "arms": ["popular", "lifr"]})
    assert other("GET", f"{path}/recommendations")["strategy"] in ("popular", "lifr")

    # A tracker that reaches the other process than its viewer and their player.
    one("PUT", f"{path}/consent", {"camera": True})
    code = one("POST", f"{path}/tracker-codes")["code"]
    tracker = other("POST", "/tracker/pair", {"code": code}, token="")["token"]
    one("PUT", f"{path}/playing", {"item": "show", "position": 5, "playing": True})
    assert other("GET", "/tracker", token=tracker) == {"consent": True, "playing": True}

    # Revocation, withdrawal and erasure hold everywhere at once.
    one("DELETE", f"{path}/trackers")
    assert other.send("GET", "/tracker", token=tracker).status_code == 401
    one("PUT", f"{path}/consent", {"tracking": False})
    assert (
        other.send("POST", "/events", {"viewer": viewer, "item": "show", "action": "play"}).status_code == 403
    )
    one("DELETE", path)
    assert other.send("GET", f"{path}/profile").status_code == 404


def test_writers_on_both_lose_nothing(start):
    apis = [start("one"), start("other")]

    def work(number):
        api = apis[number % 2]
        api("POST", "/items", about(f"item-{number}", "Berlin"))
        for _ in range(3):
            api(
                "POST",
                "/events",
                {"viewer": "shared", "item": f"item-{number}", "action": "play"},
                consented=True,
            )
            api.weights("shared")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(8)))
    for api in apis:
        api.engine.follow()
        assert len(api("GET", "/viewers/shared/events", limit=100)["events"]) == 24
        assert len(api.engine.snapshots.current.index.row_of) == 8
        assert len(api.engine.profiles.sources(api.engine.viewers.get("shared")).interests) == 8


def test_settings_that_would_lose_sight_of_data_are_refused(start, settings, engines, tmp_path, data):
    start("first")
    first, second = settings["stores"]
    for number, (changed, cause) in enumerate(
        [
            ({"stores": [second, first]}, "is store 2/2, but `stores` lists it as 1/2"),
            ({"stores": [first]}, "keep their number and order"),
            ({"accounts_url": engines.accounts_url()}, "another accounts database"),
            ({"base": "https://example.org/id/"}, "names its resources under http://localhost:8000/id/"),
        ]
    ):
        with pytest.raises(ConflictError, match=cause):
            start(f"wrong-{number}", **changed)
    with pytest.raises(ConflictError, match="linkedtv cluster move"):
        Engine(folder_with(data, **settings))
    with pytest.raises(InputError, match="accounts_url: needs `stores` too") as refusal:
        start("storeless", stores=[])
    assert settings["accounts_url"].partition("@")[0][-12:] not in str(refusal.value)
    with pytest.raises(UnavailableError, match="answered 404"):
        start("astray", stores=[{"query": first["query"] + "-not"}])

    # The first store has lost its data.
    engines.stores("oxigraph")
    with pytest.raises(ConflictError, match="is empty, and the accounts belong to stores that are in use"):
        start("emptied")


def test_a_process_with_older_knowledge_cannot_undo_an_import(start, settings, tmp_path):
    behind = start("behind")
    ahead = folder_with(tmp_path / "ahead", **settings)
    label = f'<{DBR}Quuxton> <http://www.w3.org/2000/01/rdf-schema#label> "Quuxton"@en .\n'
    (tmp_path / "labels.ttl").write_text(label)
    run_linkedtv(ahead.path, "kb", "import", tmp_path / "labels.ttl")
    with pytest.raises(ConflictError, match="newer knowledge"):
        start("new")
    assert "newer knowledge" in behind.send("POST", "/items", about("one", "Quuxton")).text
    shutil.copytree(ahead.knowledge, behind.engine.folder.knowledge, dirs_exist_ok=True)
    behind("POST", "/knowledge/refresh")
    assert behind("POST", "/items", about("one", "Quuxton"))["added"] == 1


def test_a_data_folder_moves_into_a_cluster(data, settings, start):
    with closing(Engine(DataFolder(data))) as engine:
        api = ApiClient(engine)
        token = populate(api)
        api("DELETE", "/viewers/other")
        before = [api("GET", f"{PATH}/{part}") for part in ("events", "profile", "consent", "contexts")]
    folder = folder_with(data, **settings)
    assert "store.moved" in run_linkedtv(data, "cluster", "move").stderr

    api = start("joined")
    assert [
        api("GET", f"{PATH}/{part}", token=token) for part in ("events", "profile", "consent", "contexts")
    ] == before
    assert api.react(VIEWER, "berlin")["stored"] == 1
    erased = {"viewer": "other", "item": "opera", "action": "play"}
    assert api.send("POST", "/events", erased, consented=True).status_code == 403

    # An old copy must not bring back what was erased since.
    for part in (folder.store, folder.accounts):
        part.with_name(f"{part.name}.moved").rename(part)
    assert "in use already" in run_linkedtv(data, "cluster", "move", check=False).stderr
