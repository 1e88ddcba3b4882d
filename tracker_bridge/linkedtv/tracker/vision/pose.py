"""Estimates where a face is directed, from the turn of the head and of the eyes.

People turn the head only part of the way and the eyes the rest, each in their own proportion,
so the head alone misses by a degree or two more.
"""

import json
import math
from importlib.resources import files

import numpy as np

from linkedtv.tracker.scene import Floats, Picture, Pose
from linkedtv.tracker.vision.faces import CHIN, FOREHEAD, Face
from linkedtv.tracker.vision.networks import Network, Region, slope

NOSE = 1
LEFT_SIDE, RIGHT_SIDE = [33, 234, 127, 132], [263, 454, 356, 361]
EYE_CORNERS = [[33, 133], [362, 263]]
# Points of the eye model: the contour starts with the corners and lids, and the iris comes last.
CORNERS, LIDS, IRIS = [0, 8], [4, 12], slice(71, 76)

# Yaw has only terms that a mirror negates and pitch only terms that it keeps, so neither favours a side.
TERMS = {
    "yaw": ("head_yaw", "nose_x", "iris_x", "iris_in_mesh_x"),
    "pitch": (
        "head_pitch", "head_yaw_squared", "nose_y", "iris_y", "iris_in_mesh_y",
        "lower_lid", "upper_lid", "constant",
    ),
}  # fmt: skip

Measures = dict[str, float]
Weights = dict[str, dict[str, float]]


def pose_from(measures: Measures, weights: Weights) -> Pose:
    angles = {
        angle: sum(weight * measures[term] for term, weight in terms.items())
        for angle, terms in weights.items()
    }
    return Pose(**angles, roll=measures["head_roll"])


def _measure_head(face: Face) -> Measures:
    across = (face.points[RIGHT_SIDE] - face.points[LEFT_SIDE]).sum(axis=0)
    down = face.points[CHIN] - face.points[FOREHEAD]
    left, up, forward = np.cross(across, down)
    yaw = math.degrees(math.atan2(left, forward))
    nose = (face.points[NOSE] - face.points.mean(axis=0)) / face.height
    return {
        "head_yaw": yaw,
        "head_yaw_squared": yaw * yaw,
        "head_pitch": math.degrees(math.atan2(up, math.hypot(left, forward))),
        # How far the line between the ears dips, which neither yaw nor pitch changes.
        "head_roll": math.degrees(math.atan2(across[1], math.hypot(across[0], across[2]))),
        "nose_x": nose[0],
        "nose_y": nose[1],
        "constant": 1.0,
    }


class PoseEstimator:
    def __init__(self) -> None:
        self._eye = Network("iris_landmark")
        self.weights: Weights = json.loads((files(__package__) / "pose_weights.json").read_text())

    def __call__(self, picture: Picture, face: Face) -> Pose:
        return pose_from(self.measure(picture, face), self.weights)

    def measure(self, picture: Picture, face: Face) -> Measures:
        left, right = (self._measure_eye(picture, face.points[EYE_CORNERS[side]], side) for side in (0, 1))
        names = ("iris_x", "iris_y", "iris_in_mesh_x", "iris_in_mesh_y", "lower_lid", "upper_lid")
        return _measure_head(face) | dict(zip(names, (left + right) / 2 / face.height, strict=True))

    def _measure_eye(self, picture: Picture, corners: Floats, side: int) -> Floats:
        middle, turn = corners.mean(axis=0)[:2], slope(corners[0], corners[1])
        width = float(np.linalg.norm(corners[0] - corners[1]))
        # The model knows one eye only, and sees the other in a mirror.
        region = Region(middle[0], middle[1], 2.3 * width, turn, mirrored=bool(side))
        outputs = np.concatenate(self._eye(picture, region)).reshape(-1, 3).astype(float)
        points = region.place(outputs, self._eye.size)[:, :2]
        iris, centre = points[IRIS].mean(axis=0), points[CORNERS].mean(axis=0)
        lids = (points[LIDS] - centre) @ np.array([-math.sin(turn), math.cos(turn)])
        return np.concatenate([iris - centre, iris - middle, lids])
