"""Shows the estimator pictures with known poses, as taken or as if from across a room."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from linkedtv.tracker.evaluation.truth import Truth
from linkedtv.tracker.scene import Frame, Picture
from linkedtv.tracker.vision.faces import FACE_METRES, FaceFinder
from linkedtv.tracker.vision.pictures import read_picture
from linkedtv.tracker.vision.pose import Measures, PoseEstimator

FULL_HD = (1080, 1920, 3)


@dataclass(frozen=True)
class Trial:
    """`measures` is None where no face was found."""

    truth: Truth
    measures: Measures | None = None
    face_height: float | None = None


def empty_room(shape: tuple[int, int, int] = FULL_HD) -> Picture:
    return np.full(shape, 150, np.uint8)


def at_distance(room: Picture, photo: Picture, face_height: float, metres: float) -> Picture:
    """Scale a photo until its face is as large as the room's camera would see it at `metres`."""
    scale = Frame(0, room).focal_length * FACE_METRES / metres / face_height
    return np.asarray(cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8)


def paste(room: Picture, photo: Picture, across: float, down: float) -> None:
    """Put a photo in the room; 0 and 1 are the edges."""
    photo = photo[: room.shape[0], : room.shape[1]]
    top, left = (np.subtract(room.shape, photo.shape)[:2] * (down, across)).astype(int)
    room[top : top + photo.shape[0], left : left + photo.shape[1]] = photo


class Examiner:
    def __init__(self) -> None:
        cv2.setNumThreads(1)
        self._faces, self.estimator = FaceFinder(), PoseEstimator()

    def examine(self, truth: Truth, picture: Picture | None = None) -> Trial:
        picture = read_picture(truth.file) if picture is None else picture
        face = next(iter(self._faces.find_all(picture)), None)
        return Trial(truth, self.estimator.measure(picture, face), face.height) if face else Trial(truth)

    def simulate(self, trials: Sequence[Trial], metres: float, count: int) -> list[Trial]:
        """Repeat a seeded sample of the trials at a distance, each at a random place in a 1080p frame."""
        random = np.random.default_rng(0)
        heights = [trial.face_height for trial in trials if trial.face_height]
        simulated = []
        for index in random.permutation(len(trials))[: count if heights else 0].tolist():
            trial, room = trials[index], empty_room()
            height = trial.face_height or float(np.median(heights))
            paste(room, at_distance(room, read_picture(trial.truth.file), height, metres), *random.random(2))
            simulated.append(self.examine(trial.truth.model_copy(update={"distance": metres}), room))
        return simulated
