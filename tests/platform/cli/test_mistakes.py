import json
import os
import subprocess

import pytest

from api_client import about
from running import LINKEDTV, run_linkedtv


@pytest.mark.parametrize("words", [["recommend", "anna"], ["search", "sport"], ["train"]])
def test_a_misspelt_data_folder_is_named_and_not_made(tmp_path, words):
    done = run_linkedtv(tmp_path / "typo", *words, check=False)
    assert f"no data folder at {tmp_path / 'typo'}" in done.stderr
    assert not (tmp_path / "typo").exists()


def test_a_terminal_is_asked_before_times_are_stored_as_utc(data, tmp_path):
    (items := tmp_path / "items.json").write_text(json.dumps([about("film", "Berlin")]))
    (history := tmp_path / "history.csv").write_text(
        "viewer,item,action,time\nanna,film,play,2024-07-25 20:15"
    )
    run_linkedtv(data, "import", items)
    words = ["events", "import", history, "--consented"]
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"n\n")
    refused = subprocess.run([LINKEDTV, "--data", data, *words], stdin=terminal, stderr=terminal, timeout=120)
    screen = os.read(keyboard, 10_000).decode()
    os.close(keyboard)
    os.close(terminal)
    assert refused.returncode and "Store them as UTC?" in screen
    assert "1 event stored." in run_linkedtv(data, *words, "--timezone", "Europe/Berlin").stderr
    assert len(json.loads(run_linkedtv(data, "viewer", "export", "anna").stdout)["events"]) == 1
