import bz2
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from dump_files import triples, write_dump
from linkedtv.cli.main import main
from linkedtv.errors import UnavailableError
from linkedtv.folder import DataFolder
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.fetching import ATTEMPTS, download, dump_paths
from linkedtv.knowledge.iris import DBR

BODY = bytes(range(256)) * 1024
CUT = 1 << 17


class Mirror(BaseHTTPRequestHandler):
    """Serves `files`, with ranges. Each of `mishaps` spoils one answer: a status, or "cut"."""

    def do_GET(self):
        server = self.server
        server.ranges.append(self.headers["Range"])
        mishap = server.mishaps.pop(0) if server.mishaps else None
        body = server.files.get(self.path[1:])
        if body is None or isinstance(mishap, int):
            self.send_error(mishap or 404)
            return
        start = int(self.headers["Range"][6:-1]) if self.headers["If-Range"] == server.tag else 0
        self.send_response(206 if start else 200)
        self.send_header("ETag", server.tag)
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        self.wfile.write(body[start : start + CUT] if mishap == "cut" else body[start:])

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror():
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.files, server.mishaps, server.ranges, server.tag = {"dump": BODY}, [], [], '"1"'
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def fetch(mirror, target):
    steps = []
    download(f"{mirror.url}/dump", target, lambda *step: steps.append(step), pause=0)
    return steps


def test_a_cut_download_resumes_and_is_not_repeated(mirror, tmp_path):
    mirror.mishaps = ["cut", 503]
    assert fetch(mirror, tmp_path / "dump")[-1] == (len(BODY), len(BODY))
    assert fetch(mirror, tmp_path / "dump") == []
    assert mirror.ranges == [None, f"bytes={CUT}-", f"bytes={CUT}-"]
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [BODY]


@pytest.mark.parametrize("changed", [False, True])
def test_a_later_run_resumes_unless_the_file_changed(mirror, tmp_path, changed):
    mirror.mishaps = ["cut", *[502] * (ATTEMPTS - 1)]
    with pytest.raises(UnavailableError, match="fetch again to resume"):
        fetch(mirror, tmp_path / "dump")
    if changed:
        mirror.files["dump"], mirror.tag = BODY[::-1], '"2"'
    assert (fetch(mirror, tmp_path / "dump")[0][0] > CUT) != changed
    assert (tmp_path / "dump").read_bytes() == mirror.files["dump"]


def test_a_refusal_is_not_retried(mirror, tmp_path):
    mirror.mishaps = [403]
    with pytest.raises(UnavailableError, match="403"):
        fetch(mirror, tmp_path / "dump")
    assert len(mirror.ranges) == 1


def test_kb_fetch_imports_an_incomplete_mirror_only_when_told_to(mirror, tmp_path):
    for number, path in enumerate(dump_paths()[:-1]):
        text = (
            f"Town {number}\t{DBR}Town_{number}\t5\n"
            if ".tsv" in path
            else triples(f"Town_{number} type Town")
        )
        mirror.files[path] = bz2.compress(text.encode())
    command = ["--data", str(tmp_path), "kb", "fetch", "--mirror", mirror.url]
    refused = CliRunner().invoke(main, command)
    assert refused.exit_code == 1
    assert "lacks 1 of the 14 files" in refused.stderr
    assert not KnowledgeBase(DataFolder(tmp_path).knowledge).describe("dbr:Town_0").known
    assert CliRunner().invoke(main, [*command, "--skip-missing"]).exit_code == 0
    knowledge = KnowledgeBase(DataFolder(tmp_path).knowledge)
    assert all(knowledge.describe(f"dbr:Town_{number}").known for number in range(13))


def test_kb_import_reports_invalid_lines(tmp_path):
    dump = write_dump(tmp_path / "types.ttl", triples("Zulte type Town\nZele type Town") + "nonsense\n")
    result = CliRunner().invoke(main, ["--data", str(tmp_path / "data"), "kb", "import", str(dump)])
    assert (result.exit_code, result.stdout) == (0, "types.ttl: 2 statements, 1 invalid line\n")
    assert "relink" not in result.stderr
    assert "types.ttl, line 3: " in result.stderr
