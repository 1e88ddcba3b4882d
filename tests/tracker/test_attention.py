import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkedtv.tracker.attention import Attention
from linkedtv.tracker.room import Target

AWAY, MAIN, SECOND = Target


def play(*spells):
    """Spells of (target, seconds), at ten frames a second."""
    attention = Attention()
    frames = [target for target, seconds in spells for _ in range(round(seconds * 10))]
    signals = [s for frame, target in enumerate(frames) for s in attention.update(frame / 10, target)]
    return signals + attention.end()


def of(action, signals):
    return [(round(signal.time, 1), signal.value) for signal in signals if signal.action == action]


@pytest.mark.parametrize(("screen", "levels"), [(MAIN, (1, 2, 3)), (SECOND, (4, 5, 6)), (AWAY, ())])
def test_interest_rises_with_the_length_of_a_look(screen, levels):
    assert of("interest_changed", play((screen, 30))) == list(zip((1.5, 5, 15), levels, strict=False))


def test_a_switch_is_dated_from_its_start_and_restarts_the_levels():
    signals = play((MAIN, 3), (SECOND, 2), (AWAY, 2))
    assert of("viewer_looking", signals) == [(0, 1), (3, 2), (5, 0), (6.9, 0)]
    assert of("interest_changed", signals) == [(1.5, 1), (3, 0), (4.5, 4), (5, 0)]


def test_an_unbroken_gaze_has_a_heartbeat():
    assert of("viewer_looking", play((MAIN, 17))) == [(0, 1), (5, 1), (10, 1), (15, 1), (16.9, 1)]


@pytest.mark.parametrize("flicker", [AWAY, SECOND, None])
def test_flicker_changes_nothing(flicker):
    signals = play(*[(MAIN, 0.8), (flicker, 0.4)] * 15)
    assert {value for _, value in of("viewer_looking", signals)} == {1}
    assert [value for _, value in of("interest_changed", signals)] == [1, 2, 3]


def test_wavering_between_two_other_targets_still_ends_a_gaze():
    signals = play((MAIN, 2), *[(AWAY, 0.1), (SECOND, 0.1)] * 20)
    assert all(value != MAIN for time, value in of("viewer_looking", signals) if time > 2)
    assert 2 not in [value for _, value in of("interest_changed", signals)]


def test_a_missing_face_ends_the_gaze_and_is_not_looking_away():
    signals = [s for s in play((MAIN, 3), (None, 20), (MAIN, 1)) if s.action == "viewer_looking"]
    assert [(s.time, s.value, s.last) for s in signals] == [
        (0, 1, False), (2.9, 1, True), (23, 1, False), (23.9, 1, True),
    ]  # fmt: skip


@given(st.lists(st.tuples(st.sampled_from([*Target, None]), st.floats(0.1, 7)), max_size=25))
def test_states_come_in_order_and_never_go_stale(spells):
    signals = [s for s in play(*spells) if s.action == "viewer_looking"]
    for one, following in itertools.pairwise(signals):
        assert one.time <= following.time
        assert one.last or following.time - one.time < 15
    assert not signals or signals[-1].last
