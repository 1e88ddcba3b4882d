import pytest
from click.testing import CliRunner

pytest.importorskip(
    "ai_edge_litert", reason="needs the tracker's extra 'camera', which `make extras` installs"
)

import cv2

from linkedtv.tracker.cli import main
from linkedtv.tracker.errors import TrackerError
from linkedtv.tracker.evaluation.trials import at_distance, empty_room, paste
from linkedtv.tracker.home import Home
from linkedtv.tracker.vision.models import model_file
from linkedtv.tracker.vision.pictures import read_picture

FACE_HEIGHT_IN_PHOTOS = 138


@pytest.fixture(scope="session", autouse=True)
def fetched_models():
    try:
        model_file("face_landmark")
    except TrackerError as error:
        pytest.skip(str(error))


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture
def tracker(home):
    return lambda *words: CliRunner().invoke(
        main, ["--home", str(home.folder), *map(str, words)], catch_exceptions=False
    )


@pytest.fixture(scope="session")
def photo(shared_data):
    def find(person, yaw=0, pitch=0):
        return min((shared_data / "heads").glob(f"*/person{person:02}1??{pitch:+}{yaw:+}.jpg"))

    return find


@pytest.fixture(scope="session")
def stage(photo):
    """A room with real faces in it. A sitter is (person, yaw, share of the way across)."""

    def arrange(*sitters, metres=1.6, shape=(540, 960, 3)):
        room = empty_room(shape)
        for person, yaw, across in sitters:
            picture = read_picture(photo(person, yaw))
            paste(room, at_distance(room, picture, FACE_HEIGHT_IN_PHOTOS, metres), across, 0.5)
        return room

    return arrange


@pytest.fixture
def film(tmp_path):
    """Write (picture, seconds) shots as a video file."""

    def write(*shots, fps=5):
        path = tmp_path / "room.avi"
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, shots[0][0].shape[1::-1])
        for picture, seconds in shots:
            for _ in range(round(seconds * fps)):
                writer.write(picture)
        writer.release()
        return path

    return write
