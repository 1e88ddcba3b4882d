"""Shows what the tracker sees: each face, its direction, and what is made of the viewer's."""

import os
import platform
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np

from linkedtv.tracker.errors import TrackerError
from linkedtv.tracker.observer import Observer
from linkedtv.tracker.room import Target
from linkedtv.tracker.scene import Frame, Person, Picture, Scene
from linkedtv.tracker.sources import Source

TITLE = "linkedtv-tracker (press any key to close)"
WIDTH = 1280
VIEWER_COLOUR, OTHER_COLOUR = (80, 220, 80), (230, 230, 230)
WORDS = {Target.MAIN: "main screen", Target.SECOND: "second screen", Target.AWAY: "away", None: "not seen"}


def _write(picture: Picture, text: str, x: int, y: int, colour: tuple[int, int, int]) -> None:
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.7, 1)
    cv2.rectangle(picture, (x - 4, y - height - 6), (x + width + 4, y + 8), (0, 0, 0), cv2.FILLED)
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.7, colour, 1, cv2.LINE_AA)


def _draw_person(frame: Frame, person: Person, observer: Observer) -> None:
    def pixel(x: float, y: float, z: float) -> tuple[int, int]:
        scale = frame.focal_length / max(z, 0.1)
        return round(WIDTH / 2 + x * scale), round(len(frame.picture) / 2 - y * scale)

    viewer = observer.household.viewer
    is_viewer = viewer is not None and viewer.id == person.id
    colour = VIEWER_COLOUR if is_viewer else OTHER_COLOUR
    (x, y), radius = pixel(*person.place), round(0.13 * frame.focal_length / person.place[2])
    cv2.circle(frame.picture, (x, y), radius, colour, 2, cv2.LINE_AA)
    if person.pose:
        tip = person.place + 0.3 * observer.room.ray(person.place, person.pose)
        cv2.arrowedLine(frame.picture, (x, y), pixel(*tip), colour, 2, cv2.LINE_AA)
    label = f"{'viewer' if is_viewer else 'other'}, {person.place[2]:.1f} m"
    _write(frame.picture, label, x - radius, y + radius + 26, colour)


def draw(scene: Scene, frame: Frame | None, observer: Observer) -> Picture:
    frame = frame or Frame(scene.time, np.zeros((9, 16, 3), np.uint8))
    height, width = frame.picture.shape[:2]
    picture = np.asarray(cv2.resize(frame.picture, (WIDTH, WIDTH * height // width)), np.uint8)
    for person in scene.people:
        _draw_person(Frame(frame.time, picture, field_of_view=frame.field_of_view), person, observer)
    status = f"Viewer: {WORDS[observer.attention.target]}, {observer.company.replace('_', ' ')}"
    if observer.household.viewer is None:
        status = "No viewer yet: " + ("sit in your seat" if observer.room.seat else "be alone, or calibrate")
    if hand := observer.hold.hand:
        status += f"; hold to rate {hand.fingers}: {observer.hold.progress:.0%}"
    _write(picture, status, 12, 32, VIEWER_COLOUR)
    return picture


def _drawings(source: Source, observer: Observer) -> Iterator[tuple[float, Picture]]:
    with closing(source.open(lambda: observer.rater)) as sights:
        for scene, frame in sights:
            observer.update(scene)
            yield scene.time, draw(scene, frame, observer)


def show(source: Source, observer: Observer) -> None:
    # With no display, OpenCV aborts the process.
    if platform.system() == "Linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        raise TrackerError("There is no display for the preview. Use --save FILE.png for one picture.")
    for _, picture in _drawings(source, observer):
        cv2.imshow(TITLE, picture)
        pressed = cv2.waitKey(1 if source.is_live else round(1000 / source.fps)) >= 0
        if pressed or cv2.getWindowProperty(TITLE, cv2.WND_PROP_VISIBLE) == 0:
            break
    cv2.destroyAllWindows()


def save(source: Source, observer: Observer, path: Path, after: float = 3.0) -> None:
    last = None
    for seconds, picture in _drawings(source, observer):
        last = picture
        if seconds >= after:
            break
    if last is None:
        raise TrackerError(f"{source.name} holds no frames. Give another source.")
    path.write_bytes(cv2.imencode(".png", last)[1].tobytes())
