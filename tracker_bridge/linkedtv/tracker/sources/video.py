"""Frames from a webcam or a video file."""

import time
from collections.abc import Callable, Generator
from pathlib import Path

import cv2
import numpy as np

from linkedtv.tracker.errors import TrackerError
from linkedtv.tracker.scene import Frame

Frames = Generator[Frame]


def _sample(capture: cv2.VideoCapture, clock: Callable[[], float], fps: float, view: float) -> Frames:
    """Take every frame, so that none goes stale in a buffer, but decode only `fps` a second."""
    decoded = -1
    try:
        while capture.grab():
            now = clock()
            if (slot := int(now * fps + 1e-6)) > decoded:
                decoded = slot
                success, picture = capture.retrieve()
                if success:
                    yield Frame(now, np.asarray(picture, np.uint8), field_of_view=view)
    finally:
        capture.release()


def webcam_frames(number: int, fps: float, field_of_view: float) -> Frames:
    start = time.monotonic()
    capture = cv2.VideoCapture(number)
    if not capture.isOpened():
        raise TrackerError(
            f"Webcam {number} cannot be opened. Plug it in, close programs that use it, allow camera "
            f"access in the system's privacy settings, or try --source webcam:{number + 1}."
        )
    # Most webcams deliver 1080p at a useful rate only as MJPG.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
    yield from _sample(capture, lambda: time.monotonic() - start, fps, field_of_view)
    raise TrackerError(f"Webcam {number} stopped sending pictures. Check its cable and start again.")


def file_frames(path: Path, fps: float, field_of_view: float) -> Frames:
    capture = cv2.VideoCapture(str(path.resolve()))
    if not capture.isOpened():
        raise TrackerError(f"{path}: not a video that can be read. Convert it to MP4, or give a recording.")
    yield from _sample(capture, lambda: capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, fps, field_of_view)
