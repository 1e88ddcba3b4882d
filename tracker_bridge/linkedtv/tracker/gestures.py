"""Turns a hand that is held up and still into a rating."""

import math

from linkedtv.tracker.scene import Hand

HOLD_SECONDS = 2.0
LOWERED_SECONDS = 1.0
# One misread look at the hand does not restart the hold.
LAPSE_SECONDS = 0.5
MOST_DRIFT_METRES = 0.06


def is_beside_head(offset: tuple[float, float]) -> bool:
    """In front of the face or the chest, hands rest and hold things; beside the head they do not."""
    right, up = offset
    return abs(right) >= 0.18 and up >= -0.3


class Hold:
    def __init__(self) -> None:
        self.hand: Hand | None = None
        self._since = self._held = self._raised = -math.inf
        self._rated = False

    @property
    def progress(self) -> float:
        return min(1.0, (self._held - self._since) / HOLD_SECONDS) if self.hand else 0.0

    def update(self, time: float, hand: Hand | None) -> int | None:
        """The stars, once, when a hold completes. The hand must come down before it rates again."""
        if time - self._held > LAPSE_SECONDS:
            self.hand = None
        if hand is None or not hand.fingers or not is_beside_head(hand.offset):
            self._rated &= time - self._raised < LOWERED_SECONDS
            return None
        self._raised = time
        if self.hand is None or math.dist(hand.offset, self.hand.offset) > MOST_DRIFT_METRES:
            self.hand, self._since = hand, time
        if hand.fingers != self.hand.fingers:
            return None
        self._held = time
        if self._rated or self.progress < 1:
            return None
        self._rated = True
        return hand.fingers
