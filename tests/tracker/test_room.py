import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkedtv.tracker.room import Room, Target, direction, pose_towards, television
from linkedtv.tracker.scene import Person, Pose, Scene

SEAT = (0.8, -0.4, 2.5)
TV = television(55, camera_above=True)


def test_yaw_is_towards_the_pictures_left_and_pitch_is_up():
    assert direction((0, 0, 2), 90, 0) == pytest.approx([-1, 0, 0])
    assert direction((0, 0, 2), 0, 90) == pytest.approx([0, 1, 0])


def test_a_miss_is_the_angle_past_the_edge():
    edge = pose_towards((0, 0, 2), (TV.width / 2, -0.2, 0))
    assert TV.miss((0, 0, 2), direction((0, 0, 2), edge.yaw - 7, edge.pitch)) == pytest.approx(7, abs=0.2)
    assert TV.miss((0, 0, 2), direction((0, 0, 2), 170, 0)) == 180


@given(st.floats(-2, 2), st.floats(1.2, 4), st.floats(-0.6, 0.6), st.floats(-0.7, -0.05))
def test_from_any_seat_the_screen_is_hit_and_the_wall_is_not(x, z, across, down):
    room, place = Room(main=TV, margin=0.01), (x, -0.3, z)
    assert room.target(place, pose_towards(place, (across, down, 0))) == Target.MAIN
    assert room.target(place, pose_towards(place, (across + 1.3, down, 0))) == Target.AWAY


@pytest.fixture
def calibrate(tracker, tmp_path):
    def run(*looks):
        """Each look is a function from the frame number to the people in view."""
        scenes = [
            Scene(time=frame / 10, people=looks[frame // 82](frame)) for frame in range(82 * len(looks))
        ]
        path = tmp_path / "calibration.jsonl"
        path.write_text("\n".join(scene.model_dump_json() for scene in scenes))
        return tracker("calibrate", "--source", path, *["--second-screen"] * (len(looks) - 1))

    return run


def sitting(yaw, pitch):
    return lambda _: [Person(id=1, place=SEAT, pose=Pose(yaw=yaw, pitch=pitch))]


def test_calibration_removes_a_viewers_bias_and_places_the_tablet(calibrate, home):
    assert Room(main=TV).target(SEAT, Pose(yaw=6, pitch=15)) == Target.AWAY
    assert calibrate(sitting(6, 15), sitting(10, -25)).exit_code == 0
    room = home.room()
    assert room.seat == SEAT
    assert room.target(SEAT, Pose(yaw=6, pitch=15)) == Target.MAIN
    assert room.target(SEAT, Pose(yaw=14, pitch=-22)) == Target.SECOND
    assert room.target(SEAT, Pose(yaw=-40, pitch=15)) == Target.AWAY


@pytest.mark.parametrize(
    ("looks", "cause"),
    [
        ([lambda _: []], "not visible"),
        ([lambda frame: sitting(frame % 7 * 10, 0)(frame)], "keep still"),
        ([lambda frame: [*sitting(0, 0)(frame), Person(id=2, place=(0, 0, 2))]], "Calibrate alone"),
        ([sitting(60, 0)], "far from the camera"),
        ([sitting(0, 0), sitting(2, -3)], "cannot be told apart"),
    ],
)
def test_a_failed_calibration_says_why_and_stores_nothing(calibrate, home, looks, cause):
    result = calibrate(*looks)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert home.room() == Room()
