"""Follows people from frame to frame, and turns each frame into a scene without a picture."""

import itertools
import math
from dataclasses import dataclass

import cv2
import numpy as np

from linkedtv.tracker.appearance import look_alike
from linkedtv.tracker.scene import MOST_PEOPLE, Body, Floats, Frame, Hand, Person, Picture, Pose, Scene
from linkedtv.tracker.vision.faces import CHIN, FACE_METRES, FOREHEAD, Face, FaceFinder, is_among, tiles
from linkedtv.tracker.vision.hands import HandWatcher
from linkedtv.tracker.vision.networks import Region
from linkedtv.tracker.vision.pose import PoseEstimator

SCAN_SECONDS = 0.15
SMOOTHING_SECONDS = 0.15
MEMORY_SECONDS = 3.0
CHEEKS = [50, 280]


def colours_of(picture: Picture, face: Face) -> Floats:
    """The median CIELAB colours of the hair, the cheeks and the chest."""
    points, size = face.points[:, :2], face.height
    centre = points.mean(axis=0)
    patches = [
        (points[FOREHEAD] + 0.25 * (points[FOREHEAD] - points[CHIN]), 0.25),
        (points[CHEEKS].mean(axis=0), 0.4),
        (centre + np.array([0, 1.2 * size]), 0.8),
    ]
    last = np.array(picture.shape[1::-1]) - 1
    grid = np.stack(np.meshgrid(*[np.linspace(-0.5, 0.5, 9)] * 2), axis=-1).reshape(-1, 2)
    pixels = np.clip([middle + grid * share * size for middle, share in patches], 0, last).astype(int)
    samples = picture[pixels[..., 1], pixels[..., 0]].astype(np.float32) / 255
    return np.asarray(np.median(cv2.cvtColor(samples, cv2.COLOR_BGR2Lab), axis=1), float).ravel()


@dataclass
class Track:
    """`state` is yaw, pitch, roll and place, smoothed."""

    id: int
    face: Face
    seen: float
    state: Floats
    colours: Floats
    hand: Hand | None = None


class PeopleTracker:
    """Refits each known face on every frame, and searches one tile at a time for newcomers."""

    def __init__(self) -> None:
        cv2.setNumThreads(1)
        self._faces, self._pose, self._hands = FaceFinder(), PoseEstimator(), HandWatcher()
        self._ids, self._scans = itertools.count(1), itertools.count()
        self._previous = self._scanned = -math.inf
        self.tracks: list[Track] = []

    def see(self, frame: Frame, hands_of: int | None = None) -> Scene:
        """`hands_of` is the one person whose hands matter."""
        self.tracks = [track for track in self.tracks if frame.time - track.seen <= MEMORY_SECONDS]
        self._follow(frame, self._find_faces(frame))
        self._watch_hands(frame, hands_of)
        self._previous = frame.time
        people = [_person(track, frame.time) for track in self.tracks]
        faceless = [body for body in frame.bodies if not any(_owns(body, t.face) for t in self.tracks)]
        people += [Person(id=-number, place=body.place) for number, body in enumerate(faceless, 1)]
        return Scene(time=frame.time, people=tuple(people[:MOST_PEOPLE]))

    def _find_faces(self, frame: Frame) -> list[Face]:
        faces: list[Face] = []
        for track in self.tracks:
            face = self._faces.fit(frame.picture, track.face.region)
            if face and not is_among(face.region, faces):
                faces.append(face)
        return faces + self._faces.find(frame.picture, self._areas_to_scan(frame, faces), faces)

    def _areas_to_scan(self, frame: Frame, faces: list[Face]) -> list[Region]:
        if frame.time - self._scanned < SCAN_SECONDS:
            return []
        areas = tiles(frame.picture)
        if frame.time - self._scanned < MEMORY_SECONDS:
            areas = [areas[next(self._scans) % len(areas)]]
        self._scanned = frame.time
        lost = [track.face.region for track in self.tracks if not is_among(track.face.region, faces)]
        heads = [body for body in frame.bodies if not any(_owns(body, face) for face in faces)]
        return [
            *(Region(*body.pixel, 0.9 * frame.focal_length / body.place[2]) for body in heads),
            *(Region(region.x, region.y, 4 * region.side) for region in lost),
            *areas,
        ]

    def _follow(self, frame: Frame, faces: list[Face]) -> None:
        """Give each face to the nearest track that it could be, or to a new one."""
        colours = [colours_of(frame.picture, face) for face in faces]
        pairs = sorted(
            (_shift(track.face, face), index, track.id, track)
            for track in self.tracks
            for index, face in enumerate(faces)
        )
        unclaimed = set(range(len(faces)))
        for shift, index, _, track in pairs:
            if index not in unclaimed or track.seen == frame.time:
                continue
            unbroken = track.seen == self._previous and shift < 0.4
            if unbroken or (shift < 1 and look_alike(list(track.colours), list(colours[index]))):
                unclaimed.remove(index)
                self._move(track, frame, faces[index], colours[index])
        for index in sorted(unclaimed, key=lambda index: -faces[index].height):
            face = faces[index]
            # Whoever was last seen on this spot has gone, and must not be counted as company.
            self.tracks = [t for t in self.tracks if t.seen == frame.time or _shift(t.face, face) > 0.5]
            if len(self.tracks) < MOST_PEOPLE:
                state = self._state(frame, face)
                self.tracks.append(Track(next(self._ids), face, frame.time, state, colours[index]))

    def _move(self, track: Track, frame: Frame, face: Face, colours: Floats) -> None:
        elapsed = frame.time - track.seen
        track.state += (self._state(frame, face) - track.state) * -math.expm1(-elapsed / SMOOTHING_SECONDS)
        track.colours += (colours - track.colours) * -math.expm1(-elapsed / MEMORY_SECONDS)
        track.face, track.seen = face, frame.time

    def _state(self, frame: Frame, face: Face) -> Floats:
        pose = self._pose(frame.picture, face)
        by_size = frame.place(face.region.x, face.region.y, face.height / FACE_METRES)
        place = next((body.place for body in frame.bodies if _owns(body, face)), by_size)
        return np.array([pose.yaw, pose.pitch, pose.roll, *place])

    def _watch_hands(self, frame: Frame, owner: int | None) -> None:
        for track in self.tracks:
            track.hand = None
            if track.id == owner and track.seen == frame.time:
                others = [other.face for other in self.tracks if other is not track]
                track.hand = self._hands.watch(frame, track.face, others)


def _shift(old: Face, new: Face) -> float:
    """How far a face has moved or grown, in units of its own size."""
    one, other = old.region, new.region
    return math.dist((one.x, one.y, one.side), (other.x, other.y, other.side)) / one.side


def _owns(body: Body, face: Face) -> bool:
    return face.region.overlaps(Region(*body.pixel, 0), 0.6)


def _person(track: Track, now: float) -> Person:
    yaw, pitch, roll, x, y, z = track.state.round(3).tolist()
    pose = Pose(yaw=yaw, pitch=pitch, roll=roll) if track.seen == now else None
    return Person(id=track.id, place=(x, y, z), pose=pose, hand=track.hand, colours=track.colours.tolist())
