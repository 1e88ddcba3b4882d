"""The look-ups of an index, revised row by row, against what the cards say."""

from math import inf

from hypothesis import given
from hypothesis import strategies as st

from linkedtv.snapshots.cards import Card
from linkedtv.snapshots.directory import Directory

PROGRAMMES = ["0", "1"]
changes = st.none() | st.tuples(
    st.sampled_from([None, "entity"]), st.sampled_from([None, *PROGRAMMES]), st.sampled_from([None, 0.0, 5.0])
)


def card(row, kind=None, programme=None, time=None):
    return Card(str(row), kind, None, None, None, None, programme, None, None, time, time)


@given(st.lists(st.dictionaries(st.integers(2, 8), changes), max_size=6))
def test_each_revision_agrees_with_its_cards_and_leaves_the_earlier_ones_alone(revisions):
    items = [f"urn:{row}" for row in range(9)]
    directories = [Directory().revised(items, [card(0), card(1)], [0, 1])]
    for revision in revisions:
        cards = list(directories[-1].cards)
        added = range(len(cards), max(revision, default=0) + 1)
        cards += [None] * len(added)
        for row, change in revision.items():
            cards[row] = change and card(row, *change)
        directories.append(directories[-1].revised(items, cards, [*added, *revision]))
    for directory in directories:
        cards = directory.cards
        present = {row: one for row, one in enumerate(cards) if one}
        chapters = {
            int(name): [row for row in present if cards[row].programme == name] for name in PROGRAMMES
        }
        times = [inf if not one or one.published is None else one.published for one in cards]
        assert directory.row_of == {items[row]: row for row in present}
        assert directory.row_of_id == {str(row): row for row in present}
        assert directory.chapters_of == {row: rows for row, rows in chapters.items() if rows}
        assert directory.published.tolist() == directory.expires.tolist() == times
        assert directory.is_story.tolist() == [bool(one and not one.kind) for one in cards]
        assert directory.is_chapter.tolist() == [bool(one and one.programme) for one in cards]
