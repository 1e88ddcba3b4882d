"""Frames from a Kinect v2. It gives no face direction, so its skeletons only say where the heads are."""

import math
import platform
import time
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from linkedtv.tracker.errors import TrackerError
from linkedtv.tracker.scene import Body, Frame
from linkedtv.tracker.sources.kinect_repairs import load_pykinect2
from linkedtv.tracker.sources.video import Frames

FIELD_OF_VIEW = 84.1
SILENT_SECONDS = 10.0
HEAD_JOINT, NOT_TRACKED = 3, 0


def frames(fps: float) -> Frames:
    if platform.system() != "Windows":
        raise TrackerError("The Kinect v2 driver exists only for Windows. Use --source webcam here.")
    start = time.monotonic()
    driver = load_pykinect2()
    with driver.PyKinectRuntime(driver.FrameSourceTypes_Color | driver.FrameSourceTypes_Body) as sensor:
        while True:
            _await_picture(sensor)
            taken = time.monotonic()
            yield read_frame(sensor, taken - start)
            time.sleep(max(0, taken + 1 / fps - time.monotonic()))


def _await_picture(sensor: Any) -> None:
    deadline = time.monotonic() + SILENT_SECONDS
    while not sensor.has_new_color_frame():
        if time.monotonic() > deadline:
            raise TrackerError("The Kinect sends no pictures. Check its power supply and use a USB 3 port.")
        time.sleep(0.005)


def read_frame(sensor: Any, seconds: float) -> Frame:
    """The Kinect shows a mirror image, in pixels and in metres alike; turn both round."""
    width, height = sensor.color_frame_desc.Width, sensor.color_frame_desc.Height
    mirrored = cv2.cvtColor(sensor.get_last_color_frame().reshape(height, width, 4), cv2.COLOR_BGRA2BGR)
    picture = np.asarray(cv2.flip(mirrored, 1), np.uint8)
    return Frame(seconds, picture, tuple(_heads(sensor, width)), FIELD_OF_VIEW)


def _heads(sensor: Any, width: int) -> Iterator[Body]:
    skeletons = sensor.get_last_body_frame()
    for body in skeletons.bodies if skeletons else ():
        if body.is_tracked and (head := body.joints[HEAD_JOINT]).TrackingState != NOT_TRACKED:
            place, pixel = head.Position, sensor.body_joint_to_color_space(head)
            # The mapper answers with infinity for what it cannot place.
            if place.z > 0 and math.isfinite(pixel.x + pixel.y):
                yield Body((-place.x, place.y, place.z), (width - pixel.x, pixel.y))
