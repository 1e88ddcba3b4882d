"""Let one thread at a time import modules."""

import importlib._bootstrap as machinery
from functools import cache
from threading import RLock
from typing import Any


@cache
def import_one_at_a_time() -> None:
    """Heavy libraries are imported on first use, by whichever thread needs them.

    Python locks each module by itself. When two threads enter one package through different modules, it
    breaks the deadlock by handing out a half-run module, and the import fails. It has no public hook for this.
    """
    lock, load = RLock(), vars(machinery)["_find_and_load"]

    def load_alone(*arguments: Any) -> Any:
        with lock:
            return load(*arguments)

    vars(machinery)["_find_and_load"] = load_alone
