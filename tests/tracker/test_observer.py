import numpy as np
import pytest

from linkedtv.tracker.gestures import is_beside_head
from linkedtv.tracker.observer import Observer
from linkedtv.tracker.room import Room
from linkedtv.tracker.scene import Hand, Person, Pose, Scene

SEAT, BESIDE = (0, 0, 2.5), (0.7, 0, 2.5)
RED, BLUE = (50, 40, 30), (50, 10, -40)


def person(number, place=SEAT, yaw=0, colours=RED, fingers=None, offset=(0.3, 0)):
    hand = None if fingers is None else Hand(fingers=fingers, offset=offset)
    return Person(id=number, place=place, pose=Pose(yaw=yaw, pitch=0), colours=colours, hand=hand)


def observe(*spells, seat=SEAT, action="viewer_looking", gestures=True):
    """Spells of (people, seconds); gives (time, value, company)."""
    observer = Observer(Room(seat=seat), gestures)
    frames = [people for people, seconds in spells for _ in range(round(seconds * 10))]
    return [
        (signal.time, signal.value, observer.company)
        for frame, people in enumerate(frames)
        for signal in observer.update(Scene(time=frame / 10, people=people))
        if signal.action == action
    ]


def test_only_the_gaze_from_the_viewers_seat_counts():
    seen = observe(([person(1, BESIDE), person(2, yaw=60)], 12))
    assert {(value, company) for _, value, company in seen} == {(0, "with_company")}


def test_without_a_seat_two_people_give_no_viewer_and_one_does():
    assert observe(([person(1, BESIDE), person(2)], 12), seat=None) == []
    assert observe(([person(1, BESIDE)], 3), seat=None) == [(1.0, 1, "alone")]


@pytest.mark.parametrize("seat", [SEAT, None])
@pytest.mark.parametrize(
    ("successor", "counted"),
    [
        (person(2), False),  # The guest, dressed alike, moves over.
        (person(3, colours=BLUE), False),  # A stranger sits down.
        (person(3, BESIDE), False),
        (person(3), True),  # The viewer is back.
    ],
)
def test_only_the_viewer_takes_the_viewers_place(seat, successor, counted):
    away, guest = person(1, yaw=60), person(2, BESIDE)
    seen = observe(([away], 2), ([away, guest], 3), ([guest], 5), ([successor], 8), seat=seat)
    assert any(value == 1 for _, value, _ in seen) == counted


def test_company_ignores_a_glimpse_and_outlasts_a_turned_head():
    alone, both = [person(1)], [person(1), person(2, BESIDE)]
    seen = observe((alone, 5.5), (both, 0.6), (alone, 2), (both, 2), (alone, 22))
    assert [company for *_, company in seen] == ["alone"] * 2 + ["with_company"] * 4 + ["alone"]


def stars(*spells, **options):
    return [value for _, value, _ in observe(([person(1)], 2), *spells, action="stars", **options)]


def showing(fingers, seconds, **options):
    return [person(1, fingers=fingers, **options)], seconds


def test_a_hold_rates_once_until_the_hand_comes_down():
    assert stars(showing(4, 9), showing(2, 5)) == [4]
    assert stars(showing(4, 3), showing(None, 2), showing(2, 3)) == [4, 2]


def test_one_misread_does_not_spoil_a_hold():
    assert stars(showing(3, 1), showing(2, 0.3), showing(3, 1)) == [3]


def test_what_is_not_the_viewers_deliberate_hold_rates_nothing():
    assert stars(showing(5, 1.5), showing(None, 1), showing(5, 1.5)) == []
    assert stars(showing(0, 5)) == []
    assert stars(showing(1, 5, offset=(0.05, -0.1))) == []
    assert stars(showing(1, 1), showing(2, 1), showing(3, 1)) == []
    assert stars(showing(5, 5, yaw=60)) == []
    assert stars(([person(1), person(2, BESIDE, fingers=5)], 5)) == []
    assert stars(showing(5, 5), gestures=False) == []


def test_recorded_waving_and_pointing_rate_nothing(shared_data):
    """Every hand is taken as open and upright, which is the worst case."""
    raised = 0
    for clip in sorted((shared_data / "kinect").glob("*.csv")):
        joints = np.loadtxt(clip, delimiter=",", usecols=range(1, 101)).reshape(-1, 25, 4)[::3]
        for hand in (7, 11):
            offsets = (joints[:, hand, :2] - joints[:, 3, :2]).tolist()
            raised += sum(map(is_beside_head, offsets))
            spells = [showing(5, 0.1, offset=offset) for offset in offsets]
            assert stars(*spells) == [], clip.name
    assert raised > 100
