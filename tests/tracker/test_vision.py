import json

import cv2
import numpy as np
import pytest

from linkedtv.tracker.evaluation.trials import FULL_HD, paste
from linkedtv.tracker.scene import Body, Frame
from linkedtv.tracker.sources import Source
from linkedtv.tracker.vision.hands import HandFinder, count_fingers
from linkedtv.tracker.vision.networks import Region
from linkedtv.tracker.vision.people import PeopleTracker
from linkedtv.tracker.vision.pictures import read_picture


def follow(*pictures, step=0.2):
    people = PeopleTracker()
    return [people.see(Frame(number * step, picture)).people for number, picture in enumerate(pictures)]


def test_six_people_are_found_four_metres_away(stage):
    room = stage(*[(number + 1, 0, number / 6) for number in range(7)], metres=4, shape=FULL_HD)
    (people,) = follow(room)
    assert len(people) == 6
    assert np.median([person.place[2] for person in people]) == pytest.approx(4, abs=0.4)


def test_identities_hold_through_a_real_video(shared_data):
    scenes = [scene for scene, _ in Source(str(next((shared_data / "video").glob("*.gif"))), fps=5).open()]
    orders = {tuple(p.id for p in sorted(scene.people, key=lambda p: p.place[0])) for scene in scenes}
    assert len(scenes) > 20
    assert [len(order) for order in orders] == [2]


def test_a_hidden_face_keeps_its_identity_but_has_no_pose_and_is_then_forgotten(stage):
    there, gone = stage((4, 0, 0.5)), stage()
    first, hidden, back, *_, late = follow(there, gone, there, gone, gone, gone, gone, step=1)
    assert [(p.id, p.pose is None) for p in (*first, *hidden, *back)] == [(1, False), (1, True), (1, False)]
    assert late == ()


def test_someone_in_other_clothes_on_the_same_spot_is_a_new_identity(stage):
    in_red = stage((3, 0, 0.5))
    in_red[325:] = (40, 40, 160)
    first, _, second = follow(stage((4, 0, 0.5)), stage(), in_red)
    assert [p.id for p in (*first, *second)] == [1, 2]


def test_a_newcomer_is_found_by_the_rolling_search(stage):
    both = stage((4, 0, 0.5), (2, 0, 1), metres=3)
    assert len(follow(stage((4, 0, 0.5), metres=3), *[both] * 10)[-1]) == 2


def test_a_sudden_turn_is_smoothed(stage):
    yaws = [p.pose.yaw for (p,) in follow(stage((4, 0, 0.5)), *[stage((4, 30, 0.5))] * 12, step=0.05)]
    assert yaws[-1] - yaws[0] > 20
    assert yaws[1] - yaws[0] < (yaws[-1] - yaws[0]) / 2


def test_a_depth_camera_gives_the_place_and_counts_people_without_a_face(stage):
    bodies = (Body((0, 0.1, 1.9), (480, 260)), Body((1, 0, 3), (800, 270)))
    seen, faceless = PeopleTracker().see(Frame(0, stage((4, 0, 0.5)), bodies)).people
    assert (seen.place, seen.pose is None) == ((0, 0.1, 1.9), False)
    assert (faceless.place, faceless.pose) == ((1, 0, 3), None)


@pytest.fixture
def hands(shared_data):
    return lambda fingers: [read_picture(p) for p in sorted((shared_data / f"hands/{fingers}").iterdir())[:3]]


@pytest.mark.parametrize("fingers", range(1, 6))
def test_fingers_are_counted_on_either_hand(hands, fingers):
    finder, (one, other, _) = HandFinder(), hands(fingers)
    for picture in (one, cv2.flip(other, 1)):
        assert count_fingers(next(finder.find(picture, Region(50, 50, 160)))) == fingers


@pytest.mark.parametrize(("guests", "expected"), [([], [3]), ([(2, 0, 0.9)], [])])
def test_a_filmed_hand_rates_unless_it_could_be_the_guests(tracker, film, stage, hands, guests, expected):
    room = stage((4, 0, 0.5), *guests)
    paste(room, hands(3)[0], 0.68, 0.52)
    result = tracker("run", "--dry-run", "--source", film((stage((4, 0, 0.5)), 1.2), (room, 4.4)))
    events = [json.loads(line) for line in result.stdout.splitlines()]
    assert {event["value"] for event in events if event["action"] == "viewer_looking"} == {1}
    assert [event["value"] for event in events if event["action"] == "stars"] == expected
