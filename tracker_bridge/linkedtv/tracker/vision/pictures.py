"""Reads a picture from a file."""

from pathlib import Path

import cv2
import numpy as np

from linkedtv.tracker.errors import TrackerError
from linkedtv.tracker.scene import Picture


def read_picture(path: Path) -> Picture:
    # On Windows, cv2.imread cannot open a name with letters outside the system's code page.
    data = np.fromfile(path, np.uint8)
    try:
        picture = cv2.imdecode(data, cv2.IMREAD_COLOR)
    except cv2.error:
        picture = None
    if picture is None:
        raise TrackerError(f"{path}: not a picture that can be read. Save it as JPEG or PNG.")
    return np.asarray(picture, np.uint8)
