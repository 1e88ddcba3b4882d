import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import pytest

from linkedtv.tracker.cli import main
from linkedtv.tracker.errors import TrackerError
from linkedtv.tracker.evaluation.truth import read_truth
from linkedtv.tracker.sources import Source
from linkedtv.tracker.vision.pictures import read_picture


def rows(result):
    return list(csv.DictReader(result.stdout.splitlines()))


def test_pose_has_the_documented_columns_and_signs(tracker, photo, tmp_path):
    tilted = tmp_path / "geneigt ü.png"
    clockwise = cv2.getRotationMatrix2D((192, 144), -20, 1)
    cv2.imwrite(str(tilted), cv2.warpAffine(read_picture(photo(4)), clockwise, (384, 288)))
    result = tracker(
        "pose", photo(4, yaw=30), photo(4, yaw=-30), photo(4, pitch=30), tilted, "--format", "csv"
    )
    left, right, up, leaning = rows(result)
    assert list(left) == ["file", "face", "yaw", "pitch", "roll"]
    angles = [left["yaw"], right["yaw"], up["pitch"], leaning["roll"]]
    assert list(map(float, angles)) == pytest.approx([30, -30, 30, 20], abs=12)


def test_pose_names_what_it_cannot_use_and_does_the_rest(tracker, photo, stage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("empty.jpg").touch()
    cv2.imwrite("wall.png", stage())
    shutil.copy(photo(4), "=1+1.jpg")
    result = tracker("pose", "empty.jpg", "wall.png", "=1+1.jpg", "--format", "csv")
    assert result.exit_code == 1
    assert "empty.jpg: not a picture" in result.stderr
    assert "wall.png: no face found" in result.stderr
    assert [row["file"] for row in rows(result)] == ["./=1+1.jpg"]


def test_a_recording_replays_to_the_same_events_and_holds_no_picture(tracker, film, stage, tmp_path):
    video, recording = film((stage((4, 0, 0.5)), 3), (stage((4, 45, 0.5)), 2)), tmp_path / "evening.jsonl"
    tracker("record", recording, "--source", video)
    direct, replayed = (tracker("run", "--dry-run", "--source", name).stdout for name in (video, recording))
    assert replayed == direct
    assert [json.loads(line)["value"] for line in direct.splitlines()] == [1, 1, 0, 0, 0]
    assert set(json.loads(recording.read_text().splitlines()[0])["people"][0]) == {"id", "place", "pose"}
    assert "File exists" in tracker("record", recording, "--source", video).stderr


def test_the_preview_marks_the_viewer(tracker, film, stage, tmp_path):
    tracker("preview", "--source", film((stage((4, 0, 0.5)), 2)), "--save", tmp_path / "preview.png")
    below_status = read_picture(tmp_path / "preview.png")[60:]
    assert (below_status == (80, 220, 80)).all(axis=2).sum() > 300


def test_evaluate_reports_by_angle_and_distance(tracker, photo, tmp_path):
    lines = [f"{photo(4, yaw)};{yaw};0" for yaw in (-30, 0, 30)]
    (tmp_path / "truth.csv").write_text("Session 1\nFile;Yaw;Pitch\n" + "\n".join(lines), "utf-8-sig")
    plot = tmp_path / "plots.png"
    result = tracker("evaluate", tmp_path / "truth.csv", "--simulate", 1, "--plot", plot, "--format", "csv")
    overall, *others = (row for row in rows(result) if row["angle"] == "yaw")
    assert float(overall["correlation"]) > 0.95
    assert 0 < float(overall["rmse"]) < 12
    assert [row["at"] for row in others] == ["-30", "0", "30", "1.2", "1.5", "2.0", "2.5", "3.0", "4.0"]
    assert read_picture(plot).std() > 0


def test_a_held_out_person_is_judged_by_the_others_alone(tracker, photo, tmp_path):
    """One person's labels are mirrored, so weights from the other must get every sign wrong."""
    poses = [(yaw, pitch) for yaw in range(-45, 46, 15) for pitch in (-15, 0, 15)]
    lines = [f"{photo(who, y, p)},{sign * y},{p},{who}" for who, sign in ((4, 1), (5, -1)) for y, p in poses]
    (tmp_path / "truth.csv").write_text("file,yaw,pitch,person\n" + "\n".join(lines))
    result = tracker("evaluate", tmp_path / "truth.csv", "--hold-out", "--simulate", 0, "--format", "csv")
    assert float(rows(result)[0]["correlation"]) < -0.8


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,yaw,pitch\na.jpg,left,0", "line 2: yaw"),
        ("file,yaw,pitch\na.jpg,1,5,0", "line 2: more cells"),
        ("file,yaw,pitch\n\na.jpg,1,0", "line 3: there is no"),
        ("file,pan,tilt\na.jpg,1,0", "no ground truth"),
    ],
)
def test_bad_ground_truth_names_its_line(tmp_path, text, cause):
    (tmp_path / "truth.csv").write_text(text)
    with pytest.raises(TrackerError, match=cause):
        read_truth(tmp_path / "truth.csv")


@pytest.mark.parametrize(
    ("name", "text", "mend"),
    [
        ("webcam:99", None, "Plug it in"),
        ("kinect", None, "Use --source webcam"),
        ("absent.mp4", None, "no such source"),
        ("text.mp4", "words", "not a video"),
        ("cut.jsonl", '{"time": 0}\n{"time": 1, "peo', "cut.jsonl, line 2"),
        ("empty.jsonl", "\n", "recording is empty"),
        ("joined.jsonl", '{"time": 5}\n{"time": 1}', "line 2: time runs backwards"),
    ],
)
def test_a_source_that_cannot_be_used_says_how_to_mend_it(tracker, tmp_path, monkeypatch, name, text, mend):
    monkeypatch.chdir(tmp_path)
    if text:
        Path(name).write_text(text)
    result = tracker("run", "--dry-run", "--source", name)
    assert result.exit_code == 1
    assert mend in result.stderr


def test_a_webcam_is_read_until_it_is_unplugged_and_then_released(film, stage, monkeypatch):
    stand_in = cv2.VideoCapture(str(film((stage((4, 0, 0.5)), 1))))
    monkeypatch.setattr(cv2, "VideoCapture", lambda number: stand_in)
    sights = Source("webcam").open()
    assert len(next(sights)[0].people) == 1
    with pytest.raises(TrackerError, match="stopped sending"):
        list(sights)
    assert not stand_in.isOpened()


def test_the_tracker_needs_nothing_of_the_server_and_names_a_missing_extra():
    script = """
import sys
sys.modules.update(dict.fromkeys(["cv2", "flask", "pyoxigraph", "scipy", "linkedtv.errors"]))
from linkedtv.tracker.cli import main
assert all(name.startswith("linkedtv.tracker") for name, module in sys.modules.items()
           if name.startswith("linkedtv.") and module)
main(["run", "--dry-run"])
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert 'pip install "./tracker_bridge[camera]"' in result.stderr
    assert "Traceback" not in result.stderr


def test_every_command_and_option_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "tracker.md").read_text()
    options = [option for command in main.commands.values() for option in command.params]
    names = [(option.secondary_opts or option.opts)[0] for option in options if option.opts[0][0] == "-"]
    assert [name for name in (*main.commands, *names) if name not in manual] == []
