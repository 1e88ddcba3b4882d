"""Tells people apart, roughly, by the colours of hair, skin and clothes."""

from collections.abc import Sequence
from itertools import cycle

# Lightness counts least, because lamps, the picture on screen and a turn of the head all change it.
CHANNEL_WEIGHTS = (0.2, 1.0, 1.0)
MOST_DIFFERENCE = 3.0


def look_alike(one: Sequence[float], other: Sequence[float]) -> bool:
    """Whether two sets of CIELAB colours agree. With none to compare, as in a recording, they do."""
    return all(
        weight * abs(a - b) <= MOST_DIFFERENCE for a, b, weight in zip(one, other, cycle(CHANNEL_WEIGHTS))
    )
