"""Loads pykinect2 0.1.0, written for 32-bit Python 2, with its faults repaired in memory.

Its installed files, `time`, `numpy` and `comtypes` are left as they are.
"""

import sys
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType

from linkedtv.tracker.errors import TrackerError, missing_extra

_INDENT = " " * 16

REPAIRS = {
    "PyKinectV2": [
        # The struct holds a pointer, so it has 80 bytes on 64-bit Windows.
        ("assert sizeof(tagSTATSTG) == 72,", "assert sizeof(tagSTATSTG) in (72, 80),"),
        # No release of comtypes has the version ''.
        ("from comtypes import _check_version; _check_version('')", ""),
    ],
    "PyKinectRuntime": [
        ("time.clock()", "time.perf_counter()"),
        # This fails under a bare `except`, so that bodies silently never arrive.
        ("numpy.object", "object"),
        # Reading a frame sets a local variable, so has_new_*_frame() stays true for ever.
        (f"\n{_INDENT}_last_color_frame_access =", f"\n{_INDENT}self._last_color_frame_access ="),
        (f"\n{_INDENT}_last_body_frame_access =", f"\n{_INDENT}self._last_body_frame_access ="),
    ],
}


def repair(name: str, source: str) -> str:
    for fault, mend in REPAIRS[name]:
        if fault not in source:
            raise TrackerError(
                f"pykinect2's {name}.py is not as it was released. "
                "Run: pip install --force-reinstall --no-deps pykinect2==0.1.0"
            )
        source = source.replace(fault, mend)
    return source


def _load(name: str) -> ModuleType:
    spec = find_spec(f"pykinect2.{name}")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named 'pykinect2.{name}'")
    module = module_from_spec(spec)
    source = repair(name, Path(spec.origin).read_text(encoding="latin-1"))
    exec(compile(source, spec.origin, "exec"), module.__dict__)
    sys.modules[spec.name] = module
    setattr(sys.modules["pykinect2"], name, module)
    return module


def load_pykinect2() -> ModuleType:
    """The repaired `PyKinectRuntime` module."""
    try:
        _load("PyKinectV2")
        return _load("PyKinectRuntime")
    except ImportError as error:
        raise missing_extra("kinect", error) from error
    except OSError as error:
        raise TrackerError(
            f"The Kinect driver is missing ({error}). Install Microsoft's Kinect for Windows Runtime 2.0."
        ) from error
