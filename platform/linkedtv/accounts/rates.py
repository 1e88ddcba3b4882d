"""Limits on how often something may be done."""

import time
from math import ceil

from token_bucket import MemoryStorage

from linkedtv.errors import TooFastError

_WINDOWS_REMEMBERED = 10


class RateLimit:
    """Each key may take `count` at once, and regains them evenly over `seconds`."""

    def __init__(self, what: str, count: int, seconds: float) -> None:
        self._what = what
        self._count = count
        self._seconds = seconds
        self._forget_keys()

    def take(self, key: str) -> None:
        self._with_room(key).consume(key, 1)

    def check(self, key: str) -> None:
        """Refuse as `take` would, and take nothing."""
        self._with_room(key)

    def _with_room(self, key: str) -> MemoryStorage:
        if time.monotonic() > self._forget_at:
            self._forget_keys()
        buckets = self._buckets
        buckets.replenish(key, self._count / self._seconds, self._count)
        if buckets.get_token_count(key) < 1:
            raise TooFastError(self._what, ceil(self._seconds / self._count))
        return buckets

    def _forget_keys(self) -> None:
        """The library keeps every key for ever."""
        self._buckets = MemoryStorage()
        self._forget_at = time.monotonic() + _WINDOWS_REMEMBERED * self._seconds
