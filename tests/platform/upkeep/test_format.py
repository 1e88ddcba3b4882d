import json
import tarfile
from contextlib import closing
from pathlib import Path

from api_client import DBR, ApiClient
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from private_viewer import DRAFT_TITLE, NAME, PASSWORD, PATH, VIEWER, events

FIXTURE = Path(__file__).parents[2] / "fixtures" / "format-1"


def test_a_folder_of_format_1_opens_with_all_that_it_held(tmp_path, monkeypatch):
    monkeypatch.setenv("LINKEDTV_RETENTION_DAYS", "36500")
    expected = json.loads((FIXTURE / "expected.json").read_text())
    with tarfile.open(FIXTURE / "data.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with closing(Engine(DataFolder(tmp_path))) as engine:
        api = ApiClient(engine)
        history = api("GET", f"{PATH}/events", token=expected["token"])["events"]
        for before, now in zip(expected["events"], history, strict=True):
            assert before.items() <= now.items()
        weights = api.weights(VIEWER)
        assert weights[DBR + "Jazz"] == 0.7
        assert weights[DBR + "Opera"] < 0 < weights[DBR + "Association_football"]
        scores = api.scores(VIEWER)
        assert scores["news-berlin"] > scores["news-opera"]
        assert DRAFT_TITLE in api.send("GET", "/items/draft").text
        assert api.send("GET", "/items/draft", token="").status_code == 404
        assert api("POST", "/sign-in", {"name": NAME, "password": PASSWORD})["token"]
        assert api("POST", "/events", events())["stored"] == 0
        assert api.send("POST", "/events", events("erased"), consented=True).status_code == 403
        assert api("POST", "/check")["defects"] == []
