"""Replays a recording: one scene a line, as JSON, with no pictures."""

import math
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from linkedtv.tracker.errors import TrackerError, first_fault
from linkedtv.tracker.scene import Scene


def replay(path: Path) -> Iterator[Scene]:
    start, previous = None, -math.inf
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                scene = Scene.model_validate_json(line)
            except ValidationError as error:
                raise TrackerError(
                    f"{path}, line {number}: {first_fault(error)}. "
                    "Give a UTF-8 file as `linkedtv-tracker record` writes it."
                ) from error
            if scene.time < previous:
                raise TrackerError(f"{path}, line {number}: time runs backwards. Keep one recording a file.")
            start, previous = scene.time if start is None else start, scene.time
            yield scene.model_copy(update={"time": scene.time - start})
    if start is None:
        raise TrackerError(f"{path}: the recording is empty. Record it again.")
