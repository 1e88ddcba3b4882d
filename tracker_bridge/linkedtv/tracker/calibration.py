"""Works a room out from a few seconds of looking at each screen."""

from collections.abc import Callable, Iterator

import numpy as np

from linkedtv.tracker.errors import TrackerError
from linkedtv.tracker.room import Room, Screen, pose_towards
from linkedtv.tracker.scene import Point, Pose, Scene

SETTLE_SECONDS = 5.0
LOOK_SECONDS = 3.0
MOST_WANDER = 8.0
MOST_BIAS = 30.0
TABLET_DISTANCE, TABLET_WIDTH, TABLET_HEIGHT = 0.45, 0.25, 0.18


def _look(scenes: Iterator[Scene], at: str, prompt: Callable[[str], None]) -> tuple[Point, Pose]:
    prompt(f"Look at the middle of {at} for {SETTLE_SECONDS + LOOK_SECONDS:.0f} seconds.")
    start, taken = None, list[Scene]()
    for scene in scenes:
        start = scene.time if start is None else start
        if scene.time - start >= SETTLE_SECONDS + LOOK_SECONDS:
            return _steady_pose(taken, at)
        if scene.time - start >= SETTLE_SECONDS:
            taken.append(scene)
    raise TrackerError(f"The source ended before you had looked at {at}. Use a camera or a longer file.")


def _steady_pose(scenes: list[Scene], at: str) -> tuple[Point, Pose]:
    if sum(len(scene.people) > 1 for scene in scenes) > len(scenes) / 2:
        raise TrackerError("More than one person is in view. Calibrate alone, in your usual seat.")
    samples = [(*p.place, p.pose.yaw, p.pose.pitch) for scene in scenes for p in scene.people[:1] if p.pose]
    if len(samples) <= len(scenes) / 2:
        raise TrackerError(
            f"Your face was not visible while you looked at {at}. "
            "Add light or aim the camera, and check with `linkedtv-tracker preview`."
        )
    middle = np.median(samples, axis=0)
    if np.quantile(np.abs(samples - middle)[:, 3:], 0.75, axis=0).max() > MOST_WANDER:
        raise TrackerError(f"Your head moved while you looked at {at}. Try again and keep still.")
    x, y, z, yaw, pitch = middle.tolist()
    return (x, y, z), Pose(yaw=yaw, pitch=pitch)


def calibrate(scenes: Iterator[Scene], main: Screen, tablet: bool, prompt: Callable[[str], None]) -> Room:
    seat, seen = _look(scenes, "the television", prompt)
    true = pose_towards(seat, main.centre)
    bias = Pose(yaw=seen.yaw - true.yaw, pitch=seen.pitch - true.pitch)
    if max(abs(bias.yaw), abs(bias.pitch)) > MOST_BIAS:
        raise TrackerError(
            "You seemed to look far from the camera. Put it on the middle of the television's "
            "top or bottom edge, and try again."
        )
    room = Room(main=main, seat=seat, bias=bias)
    if not tablet:
        return room
    ray = room.ray(*_look(scenes, "your second screen, held as usual,", prompt))
    if main.miss(seat, ray) < room.margin:
        raise TrackerError(
            "The second screen is in line with the television, so the two cannot be told apart. "
            "Hold it lower or to one side, or calibrate without --second-screen."
        )
    centre = (seat + TABLET_DISTANCE * ray).tolist()
    second = Screen(centre=centre, width=TABLET_WIDTH, height=TABLET_HEIGHT, facing=(-ray).tolist())
    return room.model_copy(update={"second": second})
