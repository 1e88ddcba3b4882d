"""Finds hands and counts their raised fingers."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from linkedtv.tracker.gestures import is_beside_head
from linkedtv.tracker.scene import Floats, Frame, Hand, Picture
from linkedtv.tracker.vision.faces import FACE_METRES, Face
from linkedtv.tracker.vision.networks import Detector, Network, Region, slope

WRIST, THUMB_TIP, INDEX_KNUCKLE, MIDDLE_KNUCKLE, LITTLE_KNUCKLE = 0, 4, 5, 9, 17
MIDDLE_JOINTS, TIPS = [6, 10, 14, 18], [8, 12, 16, 20]
MOST_LEAN = math.radians(45)
LOOK_SECONDS = 0.25


def count_fingers(points: Floats) -> int:
    """A finger is up when its tip is beyond its middle joint; the thumb, when it is clear of the palm."""
    flat = points[:, :2]
    reach = np.linalg.norm(flat - flat[WRIST], axis=1)
    fingers = reach[TIPS] > 1.1 * reach[MIDDLE_JOINTS]
    across = flat[INDEX_KNUCKLE] - flat[LITTLE_KNUCKLE]
    thumb = (flat[THUMB_TIP] - flat[INDEX_KNUCKLE]) @ across > 0.3 * (across @ across)
    return int(fingers.sum() + thumb)


def is_upright(points: Floats) -> bool:
    return abs(slope(points[WRIST], points[MIDDLE_KNUCKLE]) + math.pi / 2) < MOST_LEAN


def _hand_region(palm: Region, wrist: Floats, knuckle: Floats) -> Region:
    towards = slope(wrist, knuckle)
    x, y = palm.x + math.cos(towards) * palm.side / 2, palm.y + math.sin(towards) * palm.side / 2
    return Region(x, y, 2.6 * palm.side, towards + math.pi / 2)


class HandFinder:
    def __init__(self) -> None:
        network = Network("palm_detection_full")
        self._detect = Detector(network, [(8, 2), (16, 6)], least_logit=-1.5)
        self._joints = Network("hand_landmark_full")

    def find(self, picture: Picture, area: Region) -> Iterator[Floats]:
        """The 21 joints of each hand in `area`, in pixels."""
        for palm, key_points in self._detect(picture, area):
            region = _hand_region(palm, key_points[0], key_points[2])
            points, presence, *_ = self._joints(picture, region)
            if presence.item() > 0.5:
                yield region.place(points.reshape(-1, 3).astype(float), self._joints.size)


class HandWatcher:
    """Looks for a raised hand a few times a second: on each side of the head in turn, then where it was.

    One look at both sides would leave a hand too small for the detector.
    """

    def __init__(self) -> None:
        self._finder = HandFinder()
        self._hand: Hand | None = None
        self._side = 1
        self._looked = self._found = -math.inf
        self._offset = (0.0, 0.0)

    def watch(self, frame: Frame, owner: Face, others: Sequence[Face]) -> Hand | None:
        if frame.time - self._looked < LOOK_SECONDS:
            return self._hand
        self._looked, self._side = frame.time, -self._side
        following = frame.time - self._found < 3 * LOOK_SECONDS
        (right, up), side = (self._offset, 0.35) if following else ((0.32 * self._side, -0.07), 0.6)
        head, metre = owner.region, owner.height / FACE_METRES
        area = Region(head.x + right * metre, head.y - up * metre, side * metre)
        hands = (_raised(points, owner, others) for points in self._finder.find(frame.picture, area))
        self._hand = next(filter(None, hands), None)
        if self._hand:
            self._found, self._offset = frame.time, self._hand.offset
        return self._hand


def _raised(points: Floats, owner: Face, others: Sequence[Face]) -> Hand | None:
    head, metre = owner.region, owner.height / FACE_METRES
    x, y = points[:, :2].mean(axis=0)
    right, up = (x - head.x) / metre, (head.y - y) / metre
    reach = math.hypot(right, up)
    # A hand between two people could be either's.
    disputed = any(math.hypot(x - face.region.x, y - face.region.y) < 1.5 * reach * metre for face in others)
    if disputed or not is_upright(points) or not is_beside_head((right, up)):
        return None
    return Hand(fingers=count_fingers(points), offset=(round(right, 3), round(up, 3)))
