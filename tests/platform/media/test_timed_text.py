"""What needs no extra."""

import sys
from itertools import pairwise

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from linkedtv.cli.main import main
from linkedtv.content.model import Cue
from linkedtv.content.readers import ReadOptions, Source, read_items
from linkedtv.media.decoding import SAMPLE_RATE
from linkedtv.media.screen_text import cues_of_frames
from linkedtv.media.speech import cues_of_words, windows
from linkedtv.media.timed_text import TimedText, as_webvtt


def spans(cues):
    return [(cue.start, cue.end, cue.text) for cue in cues]


@given(st.lists(st.integers(0, 3 * SAMPLE_RATE), max_size=8))
def test_windows_are_bounded_and_hold_every_sample_once(sizes):
    whole = np.random.default_rng(0).random(sum(sizes), np.float32)
    found = list(windows(np.split(whole, np.cumsum(sizes)), 2))
    assert all(len(samples) <= 2 * SAMPLE_RATE for _, samples in found)
    assert np.array_equal(np.concatenate([[], *(samples for _, samples in found)]), whole)
    for (start, samples), (following, _) in pairwise(found):
        assert following == pytest.approx(start + len(samples) / SAMPLE_RATE)


def test_a_window_ends_in_a_pause():
    samples = np.ones(15 * SAMPLE_RATE, np.float32)
    samples[int(8.6 * SAMPLE_RATE) : 9 * SAMPLE_RATE] = 0
    assert 8.6 < list(windows([samples], 10))[1][0] < 9


def test_cues_end_with_sentences_and_at_pauses():
    words = [(0, 1, " Dr."), (1, 2, " Smith"), (2, 3, " has arrived."), (3, 4, " Now"), (9, 10, " sport")]
    assert spans(cues_of_words(words)) == [(0, 3, "Dr. Smith has arrived."), (3, 4, "Now"), (9, 10, "sport")]


def test_a_line_is_one_cue_despite_misreadings_but_a_new_score_is_another():
    frames = [
        ["NEWS", "Angela MerkeI", "Chancellor"],
        ["NEWS", "Angela Merkel", "Chancellor"],
        ["Angela Merkel", "Chancellor"],
        ["NEWS", "Bayern 1 Dortmund 0"],
        ["NEWS", "Bayern 2 Dortmund 0"],
        ["NEWS", "Angela Merkel"],
    ]
    assert spans(cues_of_frames(enumerate(frames), 1)) == [
        (0, 3, "Angela Merkel, Chancellor"),
        (0, 6, "NEWS"),
        (3, 4, "Bayern 1 Dortmund 0"),
        (4, 5, "Bayern 2 Dortmund 0"),
        (5, 6, "Angela Merkel"),
    ]


def test_the_webvtt_imports_as_it_was():
    cues = [Cue(start=1.5, end=3601, text="Tom & Jerry --> <b>Köln</b>")]
    (item,) = read_items(Source("show.vtt", as_webvtt(TimedText(cues, "de")).encode()), ReadOptions()).items
    assert (item.cues, item.lang) == (cues, "de")


@pytest.mark.parametrize(
    ("command", "path", "extra"), [("transcribe", "speech", "speech"), ("ocr", "screen-text", "ocr")]
)
def test_a_missing_extra_is_named(api, monkeypatch, tmp_path, command, path, extra):
    monkeypatch.setitem(sys.modules, "av", None)
    done = CliRunner().invoke(main, ["--data", str(tmp_path / "other"), command, __file__])
    assert (done.exit_code, f"pip install 'linkedtv[{extra}]'" in done.stderr) == (1, True)
    response = api.send("POST", f"/media/{path}", b"media")
    assert (response.status_code, f"linkedtv[{extra}]" in response.json["error"]) == (503, True)
