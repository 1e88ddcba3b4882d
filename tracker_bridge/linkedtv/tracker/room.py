"""The screens of a room, and which of them a head is directed at."""

import math
from enum import IntEnum
from typing import Annotated

import numpy as np
from pydantic import Field

from linkedtv.tracker.scene import Floats, Point, Pose, Value

Metres = Annotated[float, Field(gt=0, le=10)]
UP = np.array([0.0, 1.0, 0.0])


class Target(IntEnum):
    """The values of `viewer_looking`."""

    AWAY = 0
    MAIN = 1
    SECOND = 2


def unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.linalg.norm(vector))


def _axes(forward: Floats) -> tuple[Floats, Floats, Floats]:
    """Forward, sideways and up. Facing the camera, sideways is towards the picture's left."""
    sideways = unit(np.cross(UP, forward))
    return unit(forward), sideways, np.cross(unit(forward), sideways)


def direction(place: Point, yaw: float, pitch: float) -> Floats:
    """A pose is measured from the head's own line to the camera, wherever in the picture it is."""
    forward, left, up = _axes(-np.array(place))
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    return math.cos(pitch) * (math.cos(yaw) * forward + math.sin(yaw) * left) + math.sin(pitch) * up


def pose_towards(place: Point, point: Point) -> Pose:
    forward, left, up = np.array(_axes(-np.array(place))) @ unit(np.subtract(point, place))
    return Pose(yaw=math.degrees(math.atan2(left, forward)), pitch=math.degrees(math.asin(up)))


class Screen(Value):
    centre: Point
    width: Metres
    height: Metres
    facing: Point = (0.0, 0.0, 1.0)

    def miss(self, origin: Point, ray: Floats) -> float:
        """The degrees by which a ray passes outside the screen; 0 for a hit."""
        normal, sideways, up = _axes(np.array(self.facing))
        start = np.subtract(origin, self.centre)
        if ray @ normal > -1e-6 or start @ normal <= 0:
            return 180.0
        hit = start - ray * (start @ normal) / (ray @ normal)
        nearest = sideways * np.clip(hit @ sideways, -self.width / 2, self.width / 2)
        nearest += up * np.clip(hit @ up, -self.height / 2, self.height / 2)
        return math.degrees(math.acos(min(1.0, float(unit(nearest - start) @ ray))))


def television(inches: float, camera_above: bool) -> Screen:
    width, height = (inches * 0.0254 * side / math.hypot(16, 9) for side in (16, 9))
    drop = height / 2 + 0.03
    return Screen(centre=(0, -drop if camera_above else drop, 0), width=width, height=height)


class Room(Value):
    """`bias` is the estimator's error for this viewer, and `margin` the degrees forgiven around a screen.

    Before calibration nobody knows whether the camera is above or below the television, so the
    default screen covers both.
    """

    main: Screen = Screen(centre=(0, 0, 0), width=1.2, height=1.4)
    second: Screen | None = None
    seat: Point | None = None
    bias: Pose = Pose(yaw=0, pitch=0)
    margin: Annotated[float, Field(ge=0, le=45)] = 10.0

    def ray(self, place: Point, pose: Pose) -> Floats:
        return direction(place, pose.yaw - self.bias.yaw, pose.pitch - self.bias.pitch)

    def target(self, place: Point, pose: Pose) -> Target:
        ray = self.ray(place, pose)
        misses = [(self.main.miss(place, ray), Target.MAIN)]
        if self.second:
            # A tablet is held, so it goes where its reader goes.
            misses.append((self.second.miss(self.seat or place, ray), Target.SECOND))
        miss, nearest = min(misses)
        return nearest if miss <= self.margin else Target.AWAY
