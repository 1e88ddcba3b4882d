import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from hand_made_model import (
    ARTS,
    DAY,
    NOTHING,
    POLITICS,
    SPORT,
    UNIVERSAL,
    catalogue_of,
    history_of,
    newsroom,
    no_audience,
    stories_on,
    totals_of,
    weights_of,
)
from linkedtv.profiles.fitting import MAX_CONCEPTS, MAX_SOURCES, fit_profile
from linkedtv.snapshots.model import Audience, History
from linkedtv.snapshots.weighing import MOST_ENTRIES, USUAL_ENTRIES, focus_of, latest, strongest

NEWS = newsroom()
seeds = st.integers(0, 2**32)


def learn(history, catalogue=NEWS, barred=NOTHING):
    return weights_of(fit_profile(history, catalogue, no_audience(catalogue), barred), catalogue)


def random_case(seed, items=320, concepts=900):
    """Few distinct values, so that ties are everywhere, and enough entries to pass both limits."""
    random = np.random.default_rng(seed)
    degrees = random.choice([0.6, 0.8], (items, concepts)) * (random.random((items, concepts)) < 0.008)
    links = random.choice([-0.1, 0.3, 0.9], (items, items)) * (random.random((items, items)) < 0.02)
    taste = random.choice([0, 0, 0.02, -0.02], concepts)
    audience = Audience(csr_array(links), random.choice([0, 0.5], items), taste)
    entries = random.choice([1, 3, 40, 300])
    history = history_of(
        random.permutation(items)[:entries],
        random.choice([-1, -0.5, 0, 0.5, 1], entries),
        np.sort(random.integers(0, 4, entries)) * DAY,
        random.choice([0.3, 1], entries),
    )
    return history, catalogue_of(degrees), audience


def test_focus_damps_broad_items_only():
    assert focus_of(np.empty(0)) == focus_of(np.ones(1)) == 1
    assert 1 > focus_of(np.ones(10)) > focus_of(np.ones(100)) > 0


def test_one_like_lifts_its_topic_and_keeps_its_entities():
    fit = fit_profile(history_of([0]), NEWS, no_audience(NEWS), NOTHING)
    weights, totals = weights_of(fit, NEWS), totals_of(fit, NEWS, no_audience(NEWS))
    assert weights[POLITICS] > 0.1
    assert weights[UNIVERSAL] < weights[POLITICS] / 10
    assert (weights[5:15] > 0).all()
    assert totals[stories_on(POLITICS)].min() > 10 * totals[stories_on(SPORT)].max()


def test_a_topic_is_not_crowded_out_by_hundreds_of_entities():
    weights = learn(history_of(stories_on(POLITICS)[:45]))
    assert weights.argmax() == POLITICS
    assert 0.2 < weights[POLITICS] <= 0.8


def test_a_dislike_alone_gives_negative_weights():
    weights = learn(history_of([1], -1))
    assert weights[SPORT] < -0.1
    assert weights.max() == 0


def test_one_dislike_shows_among_many_likes():
    assert learn(history_of([*stories_on(POLITICS)[:40], 1], [1] * 40 + [-1]))[SPORT] < 0


def test_neutral_entries_alone_teach_no_concept():
    assert not learn(history_of([0, 1], 0)).any()


def test_a_catalogue_of_two_items():
    assert np.sign(learn(history_of([0]), catalogue_of([[1, 0.8, 0], [0, 0.8, 1]]))).tolist() == [1, 1, 0]


def test_more_and_stronger_evidence_gives_larger_weights():
    histories = history_of([0], 0.1), history_of([0]), history_of([0, 4, 8])
    faint, single, several = (learn(history)[POLITICS] for history in histories)
    assert 0 < faint < single < several


def test_emphasis_sets_an_entrys_say():
    weights = learn(history_of([0, 1, 2], seconds=0, emphasis=[1, 0.25, 0]))
    assert weights[SPORT] == pytest.approx(weights[POLITICS] / 4)
    assert weights[ARTS] == 0


def test_old_evidence_fades_only_against_newer_evidence():
    seconds = np.array([0, 365 * DAY])
    weights = learn(history_of([0, 1], seconds=seconds))
    assert 0 < weights[POLITICS] < weights[SPORT] / 2
    assert learn(history_of([0, 1], seconds=seconds + 1e9)) == pytest.approx(weights)


def test_barred_concepts_get_no_weight():
    weights = learn(history_of([0, 4]), barred=np.array([POLITICS]))
    assert weights[POLITICS] == 0
    assert weights.any()


def test_a_long_history_is_capped_without_splitting_one_time():
    assert len(latest(history_of(range(3_000))).items) == USUAL_ENTRIES
    assert len(latest(history_of(range(3_000), seconds=np.arange(3_000) // 600)).items) == 1_200
    assert len(latest(history_of(range(9_000), seconds=0)).items) == MOST_ENTRIES


def test_a_tie_at_the_cut_is_dropped_whole():
    assert strongest(np.array([0.1 + 0.2, 1, 0.3, 0]), 2).tolist() == [1]
    assert strongest(np.array([0.1 + 0.2, 1, 0.3, 0]), 9).tolist() == [0, 1, 2]


@given(seeds)
def test_a_profile_is_short_bounded_and_true_to_its_evidence(seed):
    history, catalogue, audience = random_case(seed)
    fit = fit_profile(history, catalogue, audience, NOTHING)
    assert len(fit.concepts) <= MAX_CONCEPTS
    assert len(fit.sources) <= MAX_SOURCES
    assert np.abs(np.r_[fit.weights, fit.source_weights]).max(initial=0) <= 1
    disliked = catalogue.degrees[history.items[history.interest < 0]].indices
    others = catalogue.degrees[history.items[history.interest >= 0]].indices
    assert set(fit.concepts[fit.weights < 0]) <= set(disliked)
    assert not set(fit.concepts[fit.weights > 0]) & (set(disliked) - set(others))


@given(seeds)
def test_numbering_padding_and_the_order_of_equal_times_change_nothing(seed):
    history, catalogue, audience = random_case(seed)
    random = np.random.default_rng(seed)
    (items, concepts), extra = catalogue.degrees.shape, 30
    rows, columns = random.permutation(items + extra), random.permutation(concepts + extra)

    def moved(array, *orders):
        return np.pad(array, (0, extra))[np.ix_(*orders)]

    order = np.lexsort((random.random(len(history.items)), history.seconds))
    other = fit_profile(
        History(
            np.argsort(rows)[history.items[order]],
            history.interest[order],
            history.seconds,
            history.emphasis[order],
        ),
        catalogue_of(moved(catalogue.degrees.toarray(), rows, columns)),
        Audience(
            csr_array(moved(audience.neighbours.toarray(), rows, rows)),
            moved(audience.prior, rows),
            moved(audience.taste, columns),
        ),
        NOTHING,
    )
    fit = fit_profile(history, catalogue, audience, NOTHING)
    for numbers, values, other_numbers, other_values in (
        (fit.concepts, fit.weights, columns[other.concepts], other.weights),
        (fit.sources, fit.source_weights, rows[other.sources], other.source_weights),
    ):
        assert sorted(numbers) == sorted(other_numbers)
        np.testing.assert_allclose(values[np.argsort(numbers)], other_values[np.argsort(other_numbers)])
