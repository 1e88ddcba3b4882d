import csv
import json
import re
import signal
import subprocess
from pathlib import Path

import pytest
import requests
from click.testing import CliRunner

from api_client import DBR, about
from linkedtv.cli.main import main
from running import LINKEDTV, Server, run_linkedtv

STORIES = [about("merkel", "Angela_Merkel"), about("obama", "Barack_Obama"), about("=1+1", "Wheat")]
LIKE = {"viewer": "v", "item": "merkel", "action": "thumbs_up"}


def lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture
def linkedtv(data):
    def run(*words, status=0):
        result = CliRunner().invoke(
            main, list(map(str, words)), env={"LINKEDTV_DATA": str(data)}, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    return run


def test_from_files_to_a_ranking(linkedtv, tmp_path):
    assert "3 items added" in linkedtv("import", lines(tmp_path / "items.jsonl", STORIES)).stderr
    assert (
        "1 event stored"
        in linkedtv("events", "import", lines(tmp_path / "e.jsonl", [LIKE]), "--consented").stderr
    )
    assert "0 events stored" in linkedtv("events", "import", tmp_path / "e.jsonl").stderr
    linkedtv("train")
    ranked = list(csv.DictReader(linkedtv("recommend", "--all", "--format", "csv").stdout.splitlines()))
    assert [(row["viewer"], row["item"]) for row in ranked] == [("v", "obama"), ("v", "'=1+1")]
    assert re.search(r"\+0\.\d\d +Politics +learned +1", linkedtv("profile", "v").stdout)
    (tmp_path / "among.txt").write_text("obama\n\nnothing\n")
    assert (
        "among.txt, line 3: 'nothing'"
        in linkedtv("recommend", "v", "--among", tmp_path / "among.txt", status=1).stderr
    )


def test_a_fault_in_the_last_of_several_batches_stores_nothing(linkedtv, tmp_path):
    linkedtv("import", lines(tmp_path / "items.jsonl", STORIES))
    history = lines(tmp_path / "history.jsonl", [LIKE] * 10_500 + [LIKE | {"item": "nothing"}])
    assert (
        "history.jsonl, line 10501: item: 'nothing'"
        in linkedtv("events", "import", history, "--consented", status=1).stderr
    )
    assert "there is no viewer 'v'" in linkedtv("profile", "v", status=1).stderr


def test_history_needs_consent(linkedtv, tmp_path):
    linkedtv("import", lines(tmp_path / "items.jsonl", STORIES))
    assert "--consented" in linkedtv("events", "import", lines(tmp_path / "e.jsonl", [LIKE]), status=1).stderr


def test_a_dry_run_and_annotate_store_nothing(linkedtv, tmp_path):
    article = lines(tmp_path / "a.jsonl", [{"id": "a", "lang": "en", "text": "😀 Angela Merkel spoke."}])
    assert json.loads(linkedtv("import", article, "--dry-run").stdout)[0]["id"] == "a"
    (mention,) = json.loads(linkedtv("annotate", article, "--format", "jsonl").stdout)["mentions"]
    assert (mention["start"], mention["end"], mention["entity"], mention["kind"]) == (
        2,
        15,
        DBR + "Angela_Merkel",
        "name",
    )
    assert mention["types"] == ["http://dbpedia.org/ontology/Politician"]
    assert "1 item added" in linkedtv("import", article).stderr


def test_imported_knowledge_reaches_content_that_is_already_there(linkedtv, tmp_path):
    linkedtv(
        "import",
        lines(tmp_path / "items.jsonl", [about("merkel", "Old_name"), about("other", "Barack_Obama")]),
    )
    linkedtv("events", "import", lines(tmp_path / "e.jsonl", [LIKE]), "--consented")
    (tmp_path / "dump.nt").write_text(
        f"<{DBR}Old_name> <http://dbpedia.org/ontology/wikiPageRedirects> <{DBR}New_name> .\n"
        f"<{DBR}New_name> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://dbpedia.org/ontology/Senator> .\n"
    )
    linkedtv("kb", "import", tmp_path / "dump.nt")
    labels = {
        entry["label"]
        for entry in json.loads(linkedtv("profile", "v", "--format", "json").stdout)["preferences"]
    }
    assert labels & {"Old name", "New name", "Politics"} == {"New name", "Politics"}


def test_commands_work_while_a_server_runs_and_a_second_server_is_refused(data, tmp_path):
    with Server(data) as server:
        run_linkedtv(data, "import", lines(tmp_path / "items.jsonl", STORIES))
        token = run_linkedtv(data, "token", "create", "--role", "player").stdout.strip()
        headers = {"Authorization": f"Bearer {token}"}
        assert requests.put(
            f"{server.url}/api/v1/viewers/v/consent", json={"tracking": True}, headers=headers
        ).ok
        assert server.api("POST", "/events", LIKE)["stored"] == 1
        assert "obama" in run_linkedtv(data, "recommend", "v").stdout
        assert "already uses" in run_linkedtv(data, "serve", "--port", 0, check=False).stderr
        taken = run_linkedtv(
            tmp_path / "other", "serve", "--port", server.url.rpartition(":")[2], check=False
        )
        assert "cannot listen" in taken.stderr
        assert (data / "server.json").stat().st_mode & 0o077 == 0
    assert server.process.returncode == 0
    assert not (data / "server.json").exists()


def test_the_demo_serves_and_cleans_up():
    with subprocess.Popen(
        [LINKEDTV, "demo", "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as demo:
        try:
            assert (
                "Enter as viewer" in requests.get(demo.stdout.readline().removeprefix("Open ").strip()).text
            )
        finally:
            demo.send_signal(signal.SIGTERM)
        folder = re.search(r"LINKEDTV_DATA=(\S+)", demo.stderr.read())[1]
    assert not Path(folder).exists()
