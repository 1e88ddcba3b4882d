"""Finds faces, near or far, and fits a mesh of 468 points to each."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linkedtv.tracker.scene import Floats, Picture
from linkedtv.tracker.vision.networks import Detector, Network, Region, slope

LEFT_EYE, RIGHT_EYE, FOREHEAD, CHIN = 33, 263, 10, 152
# A face 4 m away spans 1/38 of a 70-degree picture, and the detector needs 1/15 of its tile.
TILES_ACROSS = 3
LEAST_SHARE_OF_TILE = 1 / 15
TILE_OVERLAP = 0.15
FACE_METRES = 0.18
# A logit: a mesh on a face scores about 20, and one that has slipped off under 5.
LEAST_PRESENCE = 4.0


@dataclass(frozen=True)
class Face:
    """Mesh points in pixels, with depth on the same scale."""

    points: Floats

    @cached_property
    def region(self) -> Region:
        """Where the mesh model should look for this face next."""
        left, right = self.points[[LEFT_EYE, RIGHT_EYE]]
        low, high = self.points[:, :2].min(axis=0), self.points[:, :2].max(axis=0)
        x, y = (low + high) / 2
        return Region(x, y, 1.5 * float((high - low).max()), slope(left, right))

    @cached_property
    def height(self) -> float:
        """From chin to forehead, in pixels, however the head is turned."""
        return float(np.linalg.norm(self.points[FOREHEAD] - self.points[CHIN]))


def tiles(picture: Picture) -> list[Region]:
    """The whole picture for near faces, then overlapping squares for far ones."""
    height, width = picture.shape[:2]
    whole = Region(width / 2, height / 2, max(width, height))
    side = max(whole.side / TILES_ACROSS, 320)

    def centres(length: int) -> Iterable[float]:
        count = math.ceil((length - side) / (side * (1 - TILE_OVERLAP))) + 1
        return np.linspace(side / 2, length - side / 2, count) if count > 1 else [length / 2]

    if whole.side < 1.5 * side:
        return [whole]
    return [whole, *(Region(x, y, side) for y in centres(height) for x in centres(width))]


class FaceFinder:
    def __init__(self) -> None:
        network = Network("face_detection_full_range_sparse", black=-1)
        self._detect = Detector(network, [(4, 1)], least_logit=-0.5)
        self._mesh = Network("face_landmark")

    def fit(self, picture: Picture, region: Region) -> Face | None:
        points, presence = self._mesh(picture, region)
        if presence.item() < LEAST_PRESENCE:
            return None
        return Face(region.place(points.reshape(-1, 3).astype(float), self._mesh.size))

    def find_all(self, picture: Picture) -> list[Face]:
        """Every face of a picture, the largest first."""
        areas = tiles(picture)
        # The detector misses a face that fills the picture, until it stands back.
        faces = self.find(picture, areas) or self.find(picture, [replace(areas[0], side=2 * areas[0].side)])
        return sorted(faces, key=lambda face: -face.height)

    def find(self, picture: Picture, areas: Iterable[Region], known: Sequence[Face] = ()) -> list[Face]:
        """The faces in `areas` that are not among the `known`."""
        found: list[Face] = []
        for area in areas:
            for box, (left_eye, right_eye, *_) in self._detect(picture, area):
                region = replace(box, side=1.5 * box.side, turn=slope(left_eye, right_eye))
                if box.side < LEAST_SHARE_OF_TILE * area.side or is_among(region, [*known, *found]):
                    continue
                face = self._settle(picture, region)
                if face and not is_among(face.region, [*known, *found]):
                    found.append(face)
        return found

    def _settle(self, picture: Picture, region: Region) -> Face | None:
        """Refit from the mesh's own framing, as every later frame will, until that stops changing."""
        face = self.fit(picture, region)
        for _ in range(4):
            if face is None:
                break
            region = face.region
            face = self.fit(picture, region)
            if face and abs(face.region.side / region.side - 1) + abs(face.region.turn - region.turn) < 0.06:
                break
        return face


def is_among(region: Region, faces: Iterable[Face]) -> bool:
    return any(region.overlaps(face.region, 0.3) for face in faces)
