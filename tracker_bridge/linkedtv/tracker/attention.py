"""The attention state machine: from a flickering target to `viewer_looking` and `interest_changed`."""

import math
from collections import Counter, deque
from dataclasses import dataclass
from typing import Literal

from linkedtv.tracker.room import Target

DWELL_SECONDS = (1.5, 5.0, 15.0)
HEARTBEAT_SECONDS = 5.0
WINDOW_SECONDS = 1.0
LOST_SECONDS = 2.0
# A state stands until it has less than this share of the window.
KEEP_SHARE = 0.25


@dataclass(frozen=True)
class Signal:
    """`last` marks the `viewer_looking` after which the face was lost: nothing is known from then on."""

    time: float
    action: Literal["viewer_looking", "interest_changed", "stars"]
    value: int
    last: bool = False


class Attention:
    def __init__(self) -> None:
        self.target: Target | None = None
        self._window: deque[tuple[float, Target]] = deque()
        self._since = self._told = self._seen = -math.inf
        self._level = 0

    def update(self, time: float, target: Target | None) -> list[Signal]:
        """Take one frame. A `target` of None is a missing face, which says nothing about the gaze."""
        signals = self.end() if time - self._seen > LOST_SECONDS else []
        if target is None:
            return signals
        self._seen = time
        self._window.append((time, target))
        while len(self._window) > 2 and self._window[0][0] < time - WINDOW_SECONDS:
            self._window.popleft()
        signals += self._switch(time)
        if self.target is not None and target == self.target:
            signals += self._dwell(time, self.target)
        return signals

    def end(self) -> list[Signal]:
        """Close the state at the moment when the face was last seen."""
        target, self.target = self.target, None
        self._window.clear()
        return [] if target is None else [Signal(self._seen, "viewer_looking", target, last=True)]

    def _switch(self, time: float) -> list[Signal]:
        votes = Counter(target for _, target in self._window)
        stands = self.target is not None and votes[self.target] >= KEEP_SHARE * len(self._window)
        if stands or time - self._window[0][0] < WINDOW_SECONDS / 2:
            return []
        before, ((target, _),) = self.target, votes.most_common(1)
        # The change is dated from when it began, but never before what was already told.
        began = next(when for when, seen in self._window if seen == target)
        self._since = self._told = max(began, min(time, self._told + 0.01))
        self.target, self._level = target, 0
        signals = [Signal(self._since, "viewer_looking", target)]
        return signals if before is None else [*signals, Signal(self._since, "interest_changed", 0)]

    def _dwell(self, time: float, target: Target) -> list[Signal]:
        signals = []
        level = sum(time - self._since >= seconds for seconds in DWELL_SECONDS)
        if target != Target.AWAY and level > self._level:
            self._level = level
            signals.append(Signal(time, "interest_changed", level + 3 * (target == Target.SECOND)))
        if time - self._told >= HEARTBEAT_SECONDS:
            signals.append(Signal(time, "viewer_looking", target))
        if signals and signals[-1].action == "viewer_looking":
            self._told = time
        return signals
