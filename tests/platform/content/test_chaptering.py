"""Chapters proposed from cues."""

import random
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from linkedtv.content.chaptering import propose_chapters
from linkedtv.content.model import Cue, Item

TOPICS = [
    "flood river bridge water rain dyke rescue boats village pumps sandbags level",
    "election party votes minister coalition ballot parliament campaign seats polls leader result",
    "football goal striker league match coach stadium penalty keeper season fans title",
]


def story(topic, start, count=20):
    rng = random.Random(start)
    return [
        Cue(
            start=start + 3 * at,
            end=start + 3 * at + 2.9,
            text=f"The {' '.join(rng.sample(topic.split(), 5))}.",
        )
        for at in range(count)
    ]


def test_changes_of_topic_are_found_without_any_pause():
    cues = [cue for at, topic in enumerate(TOPICS) for cue in story(topic, 60 * at)]
    cues[0].text = "Good evening."
    chapters = propose_chapters(cues)
    assert [(chapter.start, chapter.end) for chapter in chapters] == [(0, 60), (60, 120), (120, 179.9)]
    assert [chapter.title + "." for chapter in chapters] == [cues[1].text, cues[20].text, cues[40].text]


def test_captions_without_case_or_punctuation_are_divided_too():
    cues = story(TOPICS[0], 0) + story(TOPICS[1], 60)
    for cue in cues:
        cue.text = cue.text.lower().rstrip(".")
    assert [chapter.start for chapter in propose_chapters(cues)] == [0, 60]


def test_a_pause_decides_where_the_words_do_not():
    for pause_at in (60, 63, 66):
        link = [Cue(start=at, end=at + 2.9, text="And so on.") for at in (60, 63, 66)]
        cues = story(TOPICS[0], 0) + link + story(TOPICS[1], 69)
        cues[pause_at // 3 - 1].end -= 2
        assert propose_chapters(cues)[1].start == pause_at


def test_short_or_single_topic_material_gets_no_chapters():
    assert propose_chapters([]) == []
    assert propose_chapters(story(TOPICS[0], 0, 4) + story(TOPICS[1], 12, 4)) == []
    assert propose_chapters(story(TOPICS[0], 0, 100) + story(TOPICS[0], 304, 100)) == []


@given(
    st.lists(st.tuples(st.floats(0, 900), st.floats(0, 60), st.sampled_from([*TOPICS, "♪", "", "x" * 99])))
)
def test_any_cues_give_valid_chapters_without_gaps(timed):
    cues = [Cue(start=start, end=start + length, text=text) for start, length, text in timed]
    chapters = Item(id="a", chapters=propose_chapters(cues)).chapters
    assert len(chapters) != 1
    assert all(earlier.end == later.start for earlier, later in pairwise(chapters))
