import numpy as np
import pytest

from hand_made_model import (
    ARTS,
    DAY,
    NOTHING,
    POLITICS,
    SPORT,
    catalogue_of,
    history_of,
    newsroom,
    stories_on,
    totals_of,
    weights_of,
)
from linkedtv.profiles.fitting import fit_profile
from linkedtv.recommend import audience_fitting, neighbour_fitting
from linkedtv.recommend.audience_fitting import fit_audience

NEWS = newsroom()
UNRELATED = catalogue_of(np.eye(120))


def totals(history, catalogue, audience):
    return totals_of(fit_profile(history, catalogue, audience, NOTHING), catalogue, audience)


def clubs():
    """Six clubs of viewers, each of which sees only its own twenty items."""
    random = np.random.default_rng(0)
    return [history_of(viewer % 6 * 20 + random.permutation(20)[:12]) for viewer in range(180)]


@pytest.mark.parametrize("histories", [[], [history_of([])], [history_of([0, 1])] * 4])
def test_too_few_viewers_give_an_empty_model(histories):
    audience = fit_audience(histories, NEWS)
    assert audience.neighbours.shape == (200, 200)
    assert not (audience.neighbours.nnz or audience.prior.any() or audience.taste.any())


@pytest.mark.parametrize("interest", [-1, 0, 1])
@pytest.mark.parametrize("items", [[0], [0, 1]])
def test_the_smallest_audiences_give_finite_totals(items, interest):
    audience = fit_audience([history_of(items, interest)] * 5, NEWS)
    assert np.isfinite(totals(history_of([0]), NEWS, audience)).all()


def test_what_fewer_than_five_saw_leaves_no_trace():
    plain = [history_of([0, 4, 1], seconds=[0, 60, 120])] * 6
    with_rare = [history_of([0, 2, 4, 1], seconds=[0, 30, 60, 120])] * 3 + plain[3:] + [history_of([2])]
    first, second = fit_audience(plain, NEWS), fit_audience(with_rare, NEWS)
    assert first.neighbours.nnz
    assert (first.neighbours != second.neighbours).nnz == 0
    assert np.array_equal(first.prior, second.prior)
    assert np.array_equal(first.taste, second.taste)
    assert second.taste[ARTS] == 0


def test_a_newcomer_gets_what_is_popular_and_new_items_like_it():
    audience = fit_audience([history_of([0, 4])] * 10 + [history_of([0, 1])] * 5, NEWS)
    ranked = totals(history_of([]), NEWS, audience)
    assert ranked[0] > ranked[4] > ranked[1] > ranked[5]
    assert ranked[8] > ranked[5]


def test_one_like_puts_a_new_story_above_a_popular_one_on_another_topic():
    histories = [history_of(stories_on(topic)[:5]) for topic in (SPORT, SPORT, POLITICS)] * 10
    audience = fit_audience(histories, NEWS)
    ranked = totals(history_of([100]), NEWS, audience)
    assert ranked[104] > ranked[stories_on(SPORT)].max()


def test_a_topic_that_everyone_likes_still_shows_after_one_like():
    audience = fit_audience([history_of(stories_on(POLITICS)[:9])] * 20, NEWS)
    assert weights_of(fit_profile(history_of([100]), NEWS, audience, NOTHING), NEWS)[POLITICS] > 0.1


def test_links_point_forward_in_time():
    neighbours = fit_audience([history_of([0, 1])] * 10, UNRELATED).neighbours
    assert neighbours[0, 1] > neighbours[1, 0] > neighbours[0, 0] == 0


@pytest.mark.parametrize("block", [120, 50])
def test_similar_viewers_find_items_that_share_no_concept(monkeypatch, block):
    monkeypatch.setattr(neighbour_fitting, "BLOCK_ITEMS", block)
    monkeypatch.setattr(neighbour_fitting, "BLOCK_SOURCES", block // 2)
    audience = fit_audience(clubs(), UNRELATED)
    for first in range(0, 120, 20):
        ranked = np.argsort(-totals(history_of([first, first + 1]), UNRELATED, audience))
        assert set(ranked[:15]) <= set(range(first, first + 20))


def test_the_model_keeps_within_its_size(monkeypatch):
    monkeypatch.setattr(neighbour_fitting, "MAX_LINKS", 500)
    monkeypatch.setattr(audience_fitting, "MAX_TASTES", 3)
    audience = fit_audience(clubs(), NEWS)
    assert 300 < audience.neighbours.nnz <= 500
    assert np.count_nonzero(audience.taste) == 3


def test_neighbours_weigh_less_where_items_go_stale():
    def link(days_between_viewers):
        histories = [
            history_of([2 * week, 2 * week + 1], seconds=(7 * week + viewer * days_between_viewers) * DAY)
            for week in range(4)
            for viewer in range(8)
        ]
        return fit_audience(histories, UNRELATED).neighbours[0, 1]

    assert 0 < link(0.1) < link(5) / 4


def test_shared_concepts_alone_make_no_link():
    apart = [history_of([0]), history_of([4])] * 5
    disliked = [history_of([0, 4], -1)] * 5
    assert fit_audience(apart, NEWS).neighbours.nnz == fit_audience(disliked, NEWS).neighbours.nnz == 0
