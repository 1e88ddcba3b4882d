"""The tracker's accuracy and speed, each beside its reference and target.

Usage: python tests/benchmarks/bench_tracker.py [--size N] [--data FOLDER]
"""

import argparse
import itertools
import time
from pathlib import Path

import numpy as np

from linkedtv.tracker.appearance import look_alike
from linkedtv.tracker.evaluation.fitting import hold_out, is_fitted_on
from linkedtv.tracker.evaluation.report import faces_a_screen, summarise
from linkedtv.tracker.evaluation.trials import Examiner, at_distance, empty_room, paste
from linkedtv.tracker.evaluation.truth import read_truth
from linkedtv.tracker.scene import Frame
from linkedtv.tracker.tables import print_rows
from linkedtv.tracker.vision.faces import FaceFinder, tiles
from linkedtv.tracker.vision.hands import HandFinder, count_fingers
from linkedtv.tracker.vision.networks import Region
from linkedtv.tracker.vision.people import PeopleTracker, colours_of
from linkedtv.tracker.vision.pictures import read_picture
from linkedtv.tracker.vision.pose import PoseEstimator

DISTANCES = (1.2, 2.0, 3.0, 4.0)


def accuracy(examiner, trials, size):
    near = [trial for trial in trials if faces_a_screen(trial.truth)]
    far = [trial for metres in DISTANCES for trial in examiner.simulate(near, metres, size)]
    rows = {(row.angle, row.by, row.at): row for row in summarise(trials, far, hold_out(trials).get)}
    for angle, target in (("yaw", "<= 6"), ("pitch", "<= 9")):
        errors = [t.measures[f"head_{angle}"] - getattr(t.truth, angle) for t in near if t.measures]
        unfitted = np.sqrt(np.mean(np.square(errors)))
        row = rows[angle, "all", None]
        name = f"{angle} RMSE, {row.pictures} photos, {row.found:.1%} found"
        yield name, row.rmse, f"head alone, unfitted: {unfitted:.2f}", target
    for metres in DISTANCES:
        yaw, pitch = rows["yaw", "distance", metres], rows["pitch", "distance", metres]
        name = f"faces found at {metres} m (RMSE {yaw.rmse:.1f}, {pitch.rmse:.1f})"
        yield name, f"{yaw.found:.1%}", f"of {yaw.pictures}", ">= 98%"


def frames_a_second(see, frames):
    start = time.process_time()
    for frame in frames:
        if len(see(frame)) != 3:
            raise SystemExit("a face was lost, so the timing would flatter")
    return len(frames) / (time.process_time() - start)


def speed(trials, size):
    frontal = {t.truth.person: t for t in trials if t.truth.yaw == 0 == t.truth.pitch}
    room = empty_room()
    for trial, across in zip(frontal.values(), (0.25, 0.5, 0.75), strict=False):
        paste(room, at_distance(room, read_picture(trial.truth.file), trial.face_height, 2.5), across, 0.5)
    swaying = [np.roll(room, shift, axis=1) for shift in (0, 2, 4, 2)]
    frames = [Frame(number / 30, swaying[number % 4]) for number in range(3 * size)]
    finder, estimate = FaceFinder(), PoseEstimator()

    def every_tile(frame):
        return [estimate(frame.picture, face) for face in finder.find(frame.picture, tiles(frame.picture))]

    floor = frames_a_second(every_tile, frames[: size // 2 + 1])
    for name, hands_of in (
        ("three faces in 1080p, frames a CPU second", None),
        ("the same, with gestures", 1),
    ):
        people = PeopleTracker()
        rate = frames_a_second(
            lambda frame, people=people, owner=hands_of: [
                p for p in people.see(frame, owner).people if p.pose
            ],
            frames,
        )
        yield name, f"{rate:.0f} ({rate / floor:.1f}x)", f"all tiles on every frame: {floor:.0f}", ">= 2x"


def fingers(folder):
    finder, right = HandFinder(), []
    for path in sorted(folder.glob("[1-5]/*")):
        picture = read_picture(path)
        whole = tiles(picture)[0]
        hand = next(finder.find(picture, Region(whole.x, whole.y, 1.6 * whole.side)), None)
        right.append(hand is not None and count_fingers(hand) == int(path.parent.name))
    yield f"finger counts, {len(right)} photos", f"{np.mean(right):.1%}", "a missed hand is wrong", ">= 98.6%"


def recognition(trials):
    """Colours are compared within one sitting, as they are within one use of the camera."""
    finder, seen = FaceFinder(), []
    for trial in trials:
        if abs(trial.truth.yaw) <= 15 and trial.truth.pitch == 0 and trial.measures:
            picture = read_picture(trial.truth.file)
            sitting = trial.truth.file.name[:9]
            seen.append((trial.truth.person, sitting, colours_of(picture, finder.find_all(picture)[0])))
    pairs = list(itertools.combinations(seen, 2))
    same = np.mean([look_alike(a[2], b[2]) for a, b in pairs if a[1] == b[1]])
    other = np.mean([look_alike(a[2], b[2]) for a, b in pairs if a[0] != b[0]])
    yield "same person known by colours", f"{same:.0%}", f"another person mistaken: {other:.0%}", ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100, help="pictures at each distance")
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[3] / "shared" / "data")
    options = parser.parse_args()
    examiner = Examiner()
    trials = [examiner.examine(truth) for truth in read_truth(options.data / "heads") if is_fitted_on(truth)]
    rows = [
        *accuracy(examiner, trials, options.size),
        *speed(trials, options.size),
        *fingers(options.data / "hands"),
        *recognition(trials),
    ]
    print_rows(["measure", "figure", "reference", "target"], rows, "table")


if __name__ == "__main__":
    main()
