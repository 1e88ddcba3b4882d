"""MediaPipe's model files, which are fetched once and kept in a folder."""

import logging
import os
import secrets
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import requests
from platformdirs import user_cache_path

from linkedtv.tracker.errors import TrackerError

# Current releases of mediapipe leave the models out, and this one cannot be installed on a current Python.
ARCHIVE = (
    "https://files.pythonhosted.org/packages/11/73/07c6dcbb322f86e2b8526e0073456dbdd2813d5351f772f882123c985fda/"
    "mediapipe-0.10.14-cp312-cp312-manylinux_2_17_x86_64.manylinux2014_x86_64.whl"
)
ARCHIVE_SHA256 = "9b1e72d754cd9e1b4b88d80ec9ead2f1cbe8424b7f883d3bda53341b982a9f8b"
MODELS = {
    "face_detection_full_range_sparse": "face_detection",
    "face_landmark": "face_landmark",
    "iris_landmark": "iris_landmark",
    "palm_detection_full": "palm_detection",
    "hand_landmark_full": "hand_landmark",
}
"""Each model's folder within the archive."""

_log = logging.getLogger(__name__)


def model_file(name: str) -> Path:
    usual = user_cache_path("linkedtv-tracker", appauthor=False) / "models"
    folder = Path(os.environ.get("LINKEDTV_TRACKER_MODELS") or usual)
    if not (path := folder / f"{name}.tflite").exists():
        _fetch(folder)
    return path


def _fetch(folder: Path) -> None:
    _log.info("Fetching the face and hand models (36 MB) into %s", folder)
    mend = (
        "Try again when online, or copy the models' folder from another machine "
        "and name it in LINKEDTV_TRACKER_MODELS."
    )
    try:
        answer = requests.get(ARCHIVE, timeout=60)
        answer.raise_for_status()
    except requests.RequestException as error:
        raise TrackerError(f"The models could not be fetched ({error}). {mend}") from error
    if sha256(answer.content).hexdigest() != ARCHIVE_SHA256:
        raise TrackerError(f"The models arrived damaged or replaced. {mend}")
    folder.mkdir(parents=True, exist_ok=True)
    with ZipFile(BytesIO(answer.content)) as archive:
        for name, module in MODELS.items():
            partial = folder / f"{secrets.token_hex(6)}.partial"
            partial.write_bytes(archive.read(f"mediapipe/modules/{module}/{name}.tflite"))
            partial.replace(folder / f"{name}.tflite")
