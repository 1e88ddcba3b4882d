from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from zipfile import ZipFile

import pytest

from linkedtv.tracker.errors import TrackerError
from linkedtv.tracker.vision import models


@pytest.fixture
def archive(tmp_path, monkeypatch):
    path = tmp_path / "archive.whl"
    with ZipFile(path, "w") as file:
        for name, module in models.MODELS.items():
            file.writestr(f"mediapipe/modules/{module}/{name}.tflite", name)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as host:
        Thread(target=host.serve_forever, args=[0.05], daemon=True).start()
        monkeypatch.setattr(models, "ARCHIVE", f"http://127.0.0.1:{host.server_port}/{path.name}")
        monkeypatch.setattr(models, "ARCHIVE_SHA256", sha256(path.read_bytes()).hexdigest())
        monkeypatch.setenv("LINKEDTV_TRACKER_MODELS", str(tmp_path / "models"))
        yield path
        host.shutdown()


def test_one_download_brings_all_models(archive):
    assert models.model_file("face_landmark").read_text() == "face_landmark"
    archive.unlink()
    assert [models.model_file(name).read_text() for name in models.MODELS] == list(models.MODELS)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda path: path.unlink(), "404"), (lambda path: path.write_text("Please sign in"), "damaged")],
)
def test_a_failed_download_stores_nothing_and_names_the_mend(archive, spoil, cause):
    spoil(archive)
    with pytest.raises(TrackerError, match=f"{cause}.*LINKEDTV_TRACKER_MODELS"):
        models.model_file("face_landmark")
    assert not (archive.parent / "models").exists()
