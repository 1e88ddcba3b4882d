"""Fits the pose weights: python -m linkedtv.tracker.evaluation.fitting TRUTH WEIGHTS_FILE"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from linkedtv.tracker.errors import TrackerError
from linkedtv.tracker.evaluation.trials import Examiner, Trial
from linkedtv.tracker.evaluation.truth import Truth, read_truth
from linkedtv.tracker.vision.pose import TERMS, Weights

RIDGE = 0.03
LEAST_TRIALS = 20


def is_fitted_on(truth: Truth) -> bool:
    """Past these angles the mesh stops turning with the head, and would bend the fit."""
    return abs(truth.yaw) <= 60 and abs(truth.pitch) <= 30


def fit_weights(trials: Sequence[Trial]) -> Weights:
    usable = [
        (trial.measures, trial.truth) for trial in trials if trial.measures and is_fitted_on(trial.truth)
    ]
    if len(usable) < LEAST_TRIALS:
        raise TrackerError(
            f"A fit needs {LEAST_TRIALS} faces and has {len(usable)}. Add pictures; to hold people out, "
            "name at least two in a `person` column."
        )
    weights = {}
    for angle, terms in TERMS.items():
        table = np.array([[measures[term] for term in terms] for measures, _ in usable])
        degrees = np.array([getattr(truth, angle) for _, truth in usable])
        penalty = np.diag(RIDGE * len(table) * table.var(axis=0))
        solved = np.linalg.lstsq(table.T @ table + penalty, table.T @ degrees, rcond=0)[0]
        weights[angle] = {term: float(f"{weight:.5g}") for term, weight in zip(terms, solved, strict=True)}
    return weights


def hold_out(trials: Sequence[Trial]) -> dict[str, Weights]:
    """For each person, weights fitted on everybody else."""
    people = {trial.truth.person for trial in trials}
    return {person: fit_weights([t for t in trials if t.truth.person != person]) for person in people}


if __name__ == "__main__":
    examiner = Examiner()
    examined = [examiner.examine(truth) for truth in read_truth(Path(sys.argv[1])) if is_fitted_on(truth)]
    Path(sys.argv[2]).write_text(json.dumps(fit_weights(examined), indent=2) + "\n")
