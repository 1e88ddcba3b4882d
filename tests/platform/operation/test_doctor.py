import json
import os
import shutil
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from api_client import ApiClient
from linkedtv.cli import library_checks
from linkedtv.cli.main import main
from linkedtv.errors import InputError


@pytest.fixture(autouse=True)
def free_space(monkeypatch):
    disk = SimpleNamespace(free=1 << 40)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    return disk


def doctor(folder, verdict="fault"):
    result = CliRunner().invoke(
        main, ["doctor", "--data", str(folder), "--format", "json"], catch_exceptions=False
    )
    findings = json.loads(result.stdout)
    assert result.exit_code == any(finding["verdict"] == "fault" for finding in findings)
    return [f"{finding['state']}; {finding['mend']}" for finding in findings if finding["verdict"] == verdict]


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_sound_or_a_new_folder_has_no_fault_and_is_left_as_it_is(data, tmp_path):
    before = contents(tmp_path)
    assert doctor(data) == doctor(tmp_path / "new" / "data") == []
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        (
            "linkedtv.toml",
            b"# Ours\r\n\r\nretention_day = 3",
            "line 3: 'retention_day' is no setting; did you mean retention_days?",
        ),
        ("linkedtv.toml", b"\xef\xbb\xbfACCESS_LOG = true", "did you mean access_log?"),
        ("linkedtv.toml", b"[server]\nport = 1", "outside any [table]"),
        ("linkedtv.toml", b"sparql_workers = 0", "sparql_workers"),
        ("linkedtv.toml", b"base = ", "linkedtv.toml: Invalid value"),
        ("linkedtv.toml", "access_log = true".encode("utf-16"), "not UTF-8"),
        ("linkedtv.toml", b'base = "https://tv.example/id/"', "the base is fixed"),
        ("linkedtv.toml", b'spacy_pipeline = "no_such_pipeline"', "unset `spacy_pipeline`"),
        ("format.json", b'{"format": 99}', "upgrade linkedtv"),
        ("format.json", b"{", "restore a backup"),
        ("knowledge/manifest.json", b'{"format": 1, "layers": {"gone.sqlite": {}}}', "has lost gone.sqlite"),
    ],
)
def test_a_fault_is_named_once_with_its_mend(tmp_path, empty_folder, name, content, said):
    shutil.copy(empty_folder / "format.json", tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(content)
    (fault,) = doctor(tmp_path)
    assert said in fault


def test_faults_of_the_machine(data, monkeypatch, free_space):
    access, version_of = os.access, library_checks.version_of
    free_space.free = 1000
    # Root may write everything, so the refusal is staged.
    monkeypatch.setattr(
        os, "access", lambda path, mode: access(path, mode) and not (mode and path == data / "store")
    )
    monkeypatch.setattr(
        library_checks, "version_of", lambda name: {"flask": "1.0", "numpy": None}.get(name, version_of(name))
    )
    libraries, folder, disk = doctor(data)
    assert "flask 1.0 is not >=" in libraries
    assert "numpy is missing" in libraries
    assert "chown" in folder
    assert "make room" in disk


def test_warnings_do_not_fail(data, monkeypatch):
    monkeypatch.setenv("LINKEDTV_ACCES_LOG", "true")
    monkeypatch.setenv("LINKEDTV_TRUSTED_PROXIES", '["0.0.0.0/0"]')
    data.chmod(0o755)
    warnings = "\n".join(doctor(data, "warning"))
    for said in ("did you mean LINKEDTV_ACCESS_LOG?", "chmod 700", "list only the proxies", "leads nowhere"):
        assert said in warnings
    assert doctor(data) == []


def test_a_misspelt_key_stops_a_server(engine):
    engine.folder.settings.write_text("retention_day = 3000")
    with pytest.raises(InputError, match="did you mean retention_days"):
        ApiClient(engine)


def test_a_misspelt_key_stops_a_command_before_it_fixes_the_base(tmp_path):
    (tmp_path / "linkedtv.toml").write_text('bse = "https://tv.example/id/"')
    assert "did you mean base?" in CliRunner().invoke(main, ["train", "--data", str(tmp_path)]).stderr
    assert not (tmp_path / "format.json").exists()
