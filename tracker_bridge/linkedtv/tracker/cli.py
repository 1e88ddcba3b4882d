"""The `linkedtv-tracker` command."""

import functools
import json
import logging
import os
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any, TextIO

import click
from platformdirs import user_data_path

from linkedtv.tracker import calibration, server, watching
from linkedtv.tracker.courier import Courier
from linkedtv.tracker.errors import TrackerError, missing_extra
from linkedtv.tracker.home import Home
from linkedtv.tracker.observer import Observer
from linkedtv.tracker.outbox import Outbox
from linkedtv.tracker.room import television
from linkedtv.tracker.scene import FIELD_OF_VIEW
from linkedtv.tracker.sources import Source
from linkedtv.tracker.tables import FORMATS, print_rows

CAMERA_MODULES = {"ai_edge_litert", "cv2", "matplotlib"}
DISTANCES = (1.2, 1.5, 2.0, 2.5, 3.0, 4.0)

new_file = click.Path(dir_okay=False, path_type=Path)
format_option = click.option("--format", "style", type=click.Choice(FORMATS), default="table")


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ImportError as error:
            if "libGL" in str(error):
                raise click.ClickException("OpenCV needs libGL. Run: sudo apt install libgl1") from error
            if (error.name or "").partition(".")[0] not in CAMERA_MODULES:
                raise
            raise click.ClickException(str(missing_extra("camera", error))) from error
        except BrokenPipeError:
            raise
        except (TrackerError, OSError) as error:
            raise click.ClickException(str(error)) from error


def with_source(command: Callable[..., None]) -> Callable[..., None]:
    @click.option("--source", default="webcam", help="webcam, webcam:N, kinect, a video or a recording.")
    @click.option("--fps", type=click.FloatRange(3, 60), default=10.0, help="Frames to examine a second.")
    @click.option(
        "--field-of-view",
        type=click.FloatRange(20, 150),
        default=FIELD_OF_VIEW,
        help="The webcam's horizontal angle, in degrees.",
    )
    @functools.wraps(command)
    def wrapper(*args: Any, source: str, fps: float, field_of_view: float, **options: Any) -> None:
        command(*args, source=Source(source, fps, field_of_view), **options)

    return wrapper


@click.group(cls=Commands, context_settings={"show_default": True, "help_option_names": ["-h", "--help"]})
@click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    default=user_data_path("linkedtv-tracker", appauthor=False),
    envvar="LINKEDTV_TRACKER_HOME",
    help="Where the pairing, the room and unsent events are kept.",
)
@click.version_option(package_name="linkedtv-tracker")
@click.pass_context
def main(context: click.Context, home: Path) -> None:
    """Tell a linkedtv server when you are watching. Start with pair, then calibrate, then run."""
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    context.obj = Home(home)


@main.command()
@click.argument("address", metavar="SERVER")
@click.argument("code", metavar="CODE", nargs=-1, required=True)
@click.option("--allow-http", is_flag=True, help="Accept an unencrypted server on another machine.")
@click.pass_obj
def pair(home: Home, address: str, code: tuple[str, ...], allow_http: bool) -> None:
    """Pair this tracker with a viewer, by the code from their profile page."""
    home.save(server.pair(address, "".join(code), allow_http))
    click.echo("Paired. Next: linkedtv-tracker calibrate", err=True)


@main.command()
@with_source
@click.option("--inches", type=click.FloatRange(10, 200), default=55.0, help="The television's diagonal.")
@click.option("--camera", type=click.Choice(["above", "below"]), default="above", help="Of the television.")
@click.option("--second-screen", is_flag=True, help="Also learn where you hold a tablet or a phone.")
@click.pass_obj
def calibrate(home: Home, source: Source, inches: float, camera: str, second_screen: bool) -> None:
    """Learn your seat and your screens. Sit alone where you usually do."""
    screen = television(inches, camera_above=camera == "above")
    prompt = functools.partial(click.echo, err=True)
    with closing(source.open()) as sights:
        # The bell, because whoever looks at a screen cannot read this one.
        room = calibration.calibrate(
            (scene for scene, _ in sights), screen, second_screen, lambda text: prompt(f"\a{text}")
        )
    home.save(room)
    prompt("\aCalibrated. Check it with: linkedtv-tracker preview")


@main.command()
@with_source
@click.option("--save", type=new_file, help="Write one PNG picture here, and open no window.")
@click.pass_obj
def preview(home: Home, source: Source, save: Path | None) -> None:
    """Show what the tracker sees. Nothing is sent."""
    from linkedtv.tracker import preview

    if save:
        preview.save(source, Observer(home.room()), save)
    else:
        preview.show(source, Observer(home.room()))


@main.command()
@with_source
@click.option("--gestures/--no-gestures", default=True, help="Rate by holding up fingers.")
@click.option("--dry-run", is_flag=True, help="Print the events as JSON lines, and send nothing.")
@click.pass_obj
def run(home: Home, source: Source, gestures: bool, dry_run: bool) -> None:
    """Send attention to the server, while you consent and a programme plays."""
    if dry_run:
        _print_events(source, Observer(home.room(), gestures))
        return
    pairing, room = home.pairing(), home.room()
    source.open().close()  # A missing extra should show now, not when the first programme starts.
    with closing(Outbox(home, pairing)) as outbox:
        watching.watch(source, room, Courier(pairing, outbox), gestures)


def _print_events(source: Source, observer: Observer) -> None:
    for scene, _ in source.open(lambda: observer.rater):
        for signal in observer.update(scene):
            click.echo(json.dumps(watching.as_event(signal, observer.company)))
    for signal in observer.attention.end():
        click.echo(json.dumps(watching.as_event(signal, observer.company)))


@main.command()
@click.argument("recording", type=click.File("x", encoding="utf-8", lazy=True))
@with_source
@click.option("--seconds", type=click.FloatRange(min=0), default=60.0, help="When to stop.")
@click.pass_obj
def record(home: Home, recording: TextIO, source: Source, seconds: float) -> None:
    """Write places, poses and finger counts to a new .jsonl file, with no pictures."""
    observer = Observer(home.room())
    with closing(source.open(lambda: observer.rater)) as sights:
        for scene, _ in sights:
            if scene.time > seconds:
                break
            observer.update(scene)
            recording.write(scene.model_dump_json(exclude_none=True) + "\n")


@main.command()
@click.argument("images", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False))
@format_option
def pose(images: tuple[str, ...], style: str) -> None:
    """Print each face's yaw, pitch and roll in degrees, the largest face first.

    Yaw is positive towards the picture's left, pitch upwards and roll clockwise.
    """
    from linkedtv.tracker.vision.faces import FaceFinder
    from linkedtv.tracker.vision.pictures import read_picture
    from linkedtv.tracker.vision.pose import PoseEstimator

    finder, estimate, rows, faults = FaceFinder(), PoseEstimator(), [], []
    for name in images:
        try:
            picture = read_picture(Path(name))
        except TrackerError as error:
            faults.append(str(error))
            continue
        faces = finder.find_all(picture)
        if not faces:
            click.echo(f"{name}: no face found.", err=True)
        for number, face in enumerate(faces):
            rows.append([name, number, *(round(degrees, 1) for _, degrees in estimate(picture, face))])
    print_rows(["file", "face", "yaw", "pitch", "roll"], rows, style)
    if faults:
        raise TrackerError("\n".join(faults))


@main.command()
@click.argument("truth", type=click.Path(exists=True, path_type=Path))
@click.option("--hold-out", is_flag=True, help="Judge each person by weights refitted on the others.")
@click.option("--simulate", type=click.IntRange(min=0), default=50, help="Pictures at each of six distances.")
@click.option("--plot", type=new_file, help="Write the plots to this PNG file.")
@format_option
def evaluate(truth: Path, hold_out: bool, simulate: int, plot: Path | None, style: str) -> None:
    """Measure correlation and RMSE by angle and distance.

    TRUTH is a CSV file (file, yaw, pitch; optionally roll, distance, person) or a Pointing'04 folder.
    """
    from linkedtv.tracker.evaluation import fitting, report
    from linkedtv.tracker.evaluation.trials import Examiner
    from linkedtv.tracker.evaluation.truth import read_truth

    truths, examiner = read_truth(truth), Examiner()
    with click.progressbar(truths, label="Examining", file=sys.stderr) as progress:
        trials = [examiner.examine(truth) for truth in progress]
    # Pictures whose real distance is known are not mixed with simulated ones.
    near = [] if any(t.distance for t in truths) else [t for t in trials if report.faces_a_screen(t.truth)]
    simulated = [trial for metres in DISTANCES for trial in examiner.simulate(near, metres, simulate)]
    refitted = fitting.hold_out(trials) if hold_out else {}
    rows = list(
        report.summarise(trials, simulated, lambda who: refitted.get(who, examiner.estimator.weights))
    )
    print_rows([field.name for field in fields(report.Row)], [astuple(row) for row in rows], style)
    if plot:
        report.plot(rows, plot)
