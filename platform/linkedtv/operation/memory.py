"""How a process that opens the store manages its memory."""

import ctypes
import gc
import os
import platform
from functools import cache

_ALLOCATIONS_PER_COLLECTION = 20_000
_M_ARENA_MAX = -8
_ARENAS = 2


def tune_memory() -> None:
    """Call it before the process starts its threads."""
    # At Python's 700, the collector walks the whole index again and again while it is loaded.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    # glibc gives each thread an arena, and each would keep the store's freed write buffers to itself.
    if (glibc := _glibc()) and "MALLOC_ARENA_MAX" not in os.environ:
        glibc.mallopt(_M_ARENA_MAX, _ARENAS)


def release_memory() -> None:
    """Give the system back what large jobs have freed. glibc would keep hundreds of megabytes."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
