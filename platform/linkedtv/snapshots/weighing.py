"""How much say an item or an entry of a history has, and how a list is cut. Both fits share these."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from linkedtv.snapshots.model import Floats, History, Numbers

USUAL_ENTRIES = 1_000
MOST_ENTRIES = 5_000
DAY = 86_400
FADING_DAYS = 30
FADING_ENTRIES = 400
FADING_POWER = 0.4
BREAK_ENTRIES = 3
NARROW_LENGTH = 1.5
FOCUS_POWER = 0.6


class Rows(NamedTuple):
    """Some rows of a wide matrix, without the columns that they leave empty."""

    columns: Numbers
    values: csr_array


def take_rows(matrix: csr_array, rows: Numbers) -> Rows:
    """Sums over the result cost nothing for the rest of the catalogue."""
    wide = matrix[rows]
    # One plain sort of column and position together is several times faster than np.unique.
    keys = np.sort(wide.indices.astype(np.int64) << 32 | np.arange(wide.nnz))
    columns = keys >> 32
    first = np.ones(wide.nnz, dtype=bool)
    first[1:] = columns[1:] != columns[:-1]
    narrow = np.empty_like(wide.indices)
    narrow[keys & 0xFFFFFFFF] = np.cumsum(first) - 1
    return Rows(columns[first], csr_array((wide.data, narrow, wide.indptr), shape=(len(rows), first.sum())))


def select(history: History, entries: Numbers) -> History:
    return History(
        history.items[entries], history.interest[entries], history.seconds[entries], history.emphasis[entries]
    )


def latest(history: History) -> History:
    """The newest entries that count. Those at the same time as the oldest one stay with it."""
    entries = np.flatnonzero(history.emphasis > 0)[-MOST_ENTRIES:]
    if len(entries) > USUAL_ENTRIES:
        entries = entries[history.seconds[entries] >= history.seconds[entries[-USUAL_ENTRIES]]]
    return select(history, entries)


def liking(interest: Floats, neutral: float, dislike: float) -> Floats:
    """Interest as evidence. `neutral` is the worth of a mere look, and `dislike` that of interest -1."""
    return np.where(interest < 0, -dislike * interest, neutral + (1 - neutral) * interest)


def steps_back(seconds: Floats) -> Floats:
    """Each entry's distance from the newest, in entries. Equal times share a place, and breaks add some."""
    places = (np.searchsorted(seconds, seconds, "left") + np.searchsorted(seconds, seconds, "right")) / 2
    steps: Floats = places[-1:] - places + BREAK_ENTRIES * np.log1p((seconds[-1:] - seconds) / 3600)
    return steps


def fading(seconds: Floats) -> Floats:
    """Slow decay against the newest entry: by days, and by the entries that came since."""
    days = (seconds[-1:] - seconds) / DAY
    factors: Floats = (1 + days / FADING_DAYS + steps_back(seconds) / FADING_ENTRIES) ** -FADING_POWER
    return factors


def strongest(sizes: Floats, limit: int) -> Numbers:
    """The positions of at most `limit` of the largest positive sizes. A tie at the cut is dropped whole."""
    cut = np.partition(sizes, -limit - 1)[-limit - 1] if len(sizes) > limit else 0.0
    # The margin keeps the order of a floating-point sum from splitting a tie.
    return np.flatnonzero(sizes > max(cut, 0.0) * (1 + 1e-9))


def two_digits(values: Floats) -> Floats:
    """Rounded to two significant digits. The graph keeps equal weights on one node, which saves writes."""
    scale = 10.0 ** (1 - np.floor(np.log10(np.maximum(np.abs(values), 1e-12))))
    return np.asarray(np.round(values * scale) / scale)


def focus_of(degrees: Floats) -> float:
    """Damp an item with many concepts, so that breadth alone wins no rank."""
    length = float(np.sqrt(degrees @ degrees))
    return float((NARROW_LENGTH / max(NARROW_LENGTH, length)) ** FOCUS_POWER)
