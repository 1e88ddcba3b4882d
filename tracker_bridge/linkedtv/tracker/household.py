"""Decides which person is the paired viewer, and whether they have company."""

import math

from linkedtv.tracker.appearance import look_alike
from linkedtv.tracker.scene import Person, Point, Scene

# A webcam judges depth from the size of a face, so depth gets more room.
SEAT_WIDTH_METRES, SEAT_DEPTH_SHARE = 0.35, 0.3
CLAIM_SECONDS = 1.0
JOIN_SECONDS, LEAVE_SECONDS = 1.0, 20.0


def _sits_at(place: Point, seat: Point) -> bool:
    scale = seat[2] / place[2]
    aside = math.hypot(place[0] * scale - seat[0], (place[1] * scale - seat[1]) / 1.5)
    return aside <= SEAT_WIDTH_METRES and abs(place[2] - seat[2]) <= SEAT_DEPTH_SHARE * seat[2]


class Household:
    """The viewer is the first to sit in the calibrated seat or, with no seat, to be alone in view.

    Once they are lost, only someone of the same colours, in that seat, who was never seen beside
    them takes their place. In doubt there is no viewer.
    """

    def __init__(self, seat: Point | None) -> None:
        self.viewer: Person | None = None
        self.company = False
        self._seat = seat
        self._others: set[int] = set()
        self._claim: tuple[int, float] | None = None
        self._agreed: float | None = None

    def update(self, scene: Scene) -> Person | None:
        self._count(scene)
        present = {person.id for person in scene.people}
        self._others &= present
        known = self.viewer and next((p for p in scene.people if p.id == self.viewer.id), None)
        viewer = known or self._claimant(scene)
        if viewer:
            self.viewer = viewer
            if viewer.pose:
                self._others = present - {viewer.id}
        return viewer

    def _claimant(self, scene: Scene) -> Person | None:
        candidates = [person for person in scene.people if self._could_be_viewer(person, scene)]
        if len(candidates) != 1:
            self._claim = None
            return None
        (person,) = candidates
        if self._claim is None or self._claim[0] != person.id:
            self._claim = (person.id, scene.time)
        return person if scene.time - self._claim[1] >= CLAIM_SECONDS else None

    def _could_be_viewer(self, person: Person, scene: Scene) -> bool:
        if person.pose is None or person.id in self._others:
            return False
        if self.viewer is None:
            return _sits_at(person.place, self._seat) if self._seat else len(scene.people) == 1
        seat = self._seat or self.viewer.place
        return _sits_at(person.place, seat) and look_alike(person.colours, self.viewer.colours)

    def _count(self, scene: Scene) -> None:
        """Company is slow to end, because a guest who turns away is no longer seen."""
        several = len(scene.people) > 1
        patience = JOIN_SECONDS if several else LEAVE_SECONDS
        if self._agreed is None or several == self.company or scene.time - self._agreed >= patience:
            self.company, self._agreed = several, scene.time
