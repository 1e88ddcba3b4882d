"""Correlation and RMSE against ground truth, overall, by angle and by distance, as tables and plots."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from linkedtv.tracker.evaluation.trials import Trial
from linkedtv.tracker.evaluation.truth import Truth
from linkedtv.tracker.vision.pose import Weights, pose_from

ANGLES = ("yaw", "pitch", "roll")
MOST_YAW, MOST_PITCH = 45, 30
ANGLE_STEP = 15


@dataclass(frozen=True)
class Row:
    """`by` is `all`, `angle` or `distance`, and `at` the degrees or metres. RMSE covers the faces found."""

    angle: str
    by: str
    at: float | None
    pictures: int
    found: float
    rmse: float | None
    correlation: float | None


def faces_a_screen(truth: Truth) -> bool:
    return abs(truth.yaw) <= MOST_YAW and abs(truth.pitch) <= MOST_PITCH


def summarise(
    trials: Sequence[Trial], simulated: Sequence[Trial], weights_for: Callable[[str], Weights]
) -> Iterator[Row]:
    """Rows by angle span all of that angle. Every other limit is that of `faces_a_screen`."""
    for angle in ANGLES:
        groups: dict[tuple[str, float | None], list[Trial]] = defaultdict(list)
        for trial in trials:
            if (true := getattr(trial.truth, angle)) is not None:
                if faces_a_screen(trial.truth):
                    groups["all", None].append(trial)
                if faces_a_screen(trial.truth.model_copy(update={angle: 0})):
                    groups["angle", ANGLE_STEP * round(true / ANGLE_STEP)].append(trial)
        for trial in (*trials, *simulated):
            truth = trial.truth
            if truth.distance and faces_a_screen(truth) and getattr(truth, angle) is not None:
                groups["distance", round(truth.distance, 1)].append(trial)
        for by, at in sorted(groups):
            yield _row(angle, by, at, groups[by, at], weights_for)


def _row(
    angle: str, by: str, at: float | None, trials: list[Trial], weights_for: Callable[[str], Weights]
) -> Row:
    pairs = [
        (
            getattr(trial.truth, angle),
            getattr(pose_from(trial.measures, weights_for(trial.truth.person)), angle),
        )
        for trial in trials
        if trial.measures
    ]
    if not pairs:
        return Row(angle, by, at, len(trials), 0.0, None, None)
    true, estimated = np.transpose(pairs)
    rmse = math.sqrt(np.mean((true - estimated) ** 2))
    varies = by != "angle" and np.ptp(true) > 0 and np.ptp(estimated) > 0
    correlation = round(float(np.corrcoef(true, estimated)[0, 1]), 3) if varies else None
    return Row(angle, by, at, len(trials), round(len(pairs) / len(trials), 3), round(rmse, 2), correlation)


def plot(rows: Sequence[Row], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 7), layout="constrained")
    panels = [
        ("angle", "rmse", "True angle (degrees)", "RMSE (degrees)"),
        ("distance", "rmse", "Distance (m)", "RMSE (degrees)"),
        ("distance", "correlation", "Distance (m)", "Correlation"),
        ("distance", "found", "Distance (m)", "Share of faces found"),
    ]
    for axes, (by, measure, across, up) in zip(figure.subplots(2, 2).flat, panels, strict=True):
        for angle in ANGLES:
            if line := [(r.at, getattr(r, measure)) for r in rows if (r.angle, r.by) == (angle, by)]:
                axes.plot(*np.array(line, float).T, marker="o", label=angle)
        axes.set(xlabel=across, ylabel=up, ylim=(0, None if measure == "rmse" else 1.05))
        axes.grid(alpha=0.3)
        if axes.lines:
            axes.legend()
    figure.savefig(path, format="png")
