"""Turns scenes into the paired viewer's observations."""

from linkedtv.tracker.attention import Attention, Signal
from linkedtv.tracker.gestures import Hold
from linkedtv.tracker.household import Household
from linkedtv.tracker.room import Room, Target
from linkedtv.tracker.scene import Scene


class Observer:
    def __init__(self, room: Room, gestures: bool = True) -> None:
        self.room, self._gestures = room, gestures
        self.household, self.attention, self.hold = Household(room.seat), Attention(), Hold()

    @property
    def company(self) -> str:
        return "with_company" if self.household.company else "alone"

    @property
    def rater(self) -> int | None:
        """Whose hands to watch: the viewer's, while they face the television."""
        viewer = self.household.viewer
        return viewer.id if viewer and self._gestures and self.attention.target == Target.MAIN else None

    def update(self, scene: Scene) -> list[Signal]:
        viewer = self.household.update(scene)
        target = self.room.target(viewer.place, viewer.pose) if viewer and viewer.pose else None
        signals = self.attention.update(scene.time, target)
        hand = viewer.hand if viewer and viewer.id == self.rater else None
        if stars := self.hold.update(scene.time, hand):
            signals.append(Signal(scene.time, "stars", stars))
        return signals
