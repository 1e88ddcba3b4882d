from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from linkedtv.rules.viewer_rules import MAX_RULES, MAX_WEIGHT, mine_viewer_rules
from linkedtv.snapshots.model import Catalogue, History

FOOTBALL, BERLIN, WEATHER, SPORT = range(4)
NONE = np.array([], dtype=np.intp)


def random_items(count=300, concepts=120, seed=0):
    random = np.random.default_rng(seed)
    holds = random.random((count, concepts)) < np.r_[[0.35] * 4, random.uniform(0.02, 0.4, concepts - 4)]
    holds[:, SPORT] |= holds[:, FOOTBALL]
    return holds


def inputs(holds, interest):
    catalogue = Catalogue(csr_array(holds.astype(float)), np.ones(len(holds)), len(holds), holds.sum(axis=0))
    rows = np.arange(len(interest))
    return History(rows, np.asarray(interest, dtype=float), rows * 60.0, np.ones(len(rows))), catalogue


def rules_of(holds, interest, barred=NONE, **options):
    return mine_viewer_rules(*inputs(holds, interest), barred, **options)


def liking(holds, *concepts):
    return holds[:, concepts].all(axis=1) * 1.0


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("concepts", [(FOOTBALL, BERLIN), (FOOTBALL, BERLIN, WEATHER)])
def test_finds_the_conjunction_and_none_of_its_variants(concepts, sign):
    holds = random_items(600)
    interest = sign * liking(holds, *concepts)
    (rule,) = rules_of(holds, interest)
    assert sorted(rule.concepts) == list(concepts)
    assert 0.15 < sign * rule.weight <= MAX_WEIGHT
    assert (rule.support, rule.confidence) == (np.count_nonzero(interest), 1)


def test_finds_a_conjunction_through_noise():
    holds = random_items()
    chance = np.where(liking(holds, FOOTBALL, BERLIN), 0.9, 0.25)
    interest = np.where(np.random.default_rng(1).random(len(holds)) < chance, 1, -1)
    assert [sorted(rule.concepts) for rule in rules_of(holds, interest)] == [[FOOTBALL, BERLIN]]


def test_a_liking_for_one_concept_makes_no_rule_even_with_its_superclass():
    holds = random_items()
    assert rules_of(holds, 2 * liking(holds, FOOTBALL) - 1) == []


@pytest.mark.parametrize("entries", [30, 100, 500])
def test_random_histories_yield_almost_no_rules(entries):
    found = [
        rules_of(random_items(entries, seed=seed), np.random.default_rng(seed + 99).uniform(-1, 1, entries))
        for seed in range(50)
    ]
    assert sum(map(len, found)) <= 1


def test_little_support_or_another_context_shrinks_the_weight():
    holds = random_items(600)
    interest = liking(holds, FOOTBALL, BERLIN)
    history, catalogue = inputs(holds, interest)
    (full,) = mine_viewer_rules(history, catalogue, NONE)
    (short,) = rules_of(holds, interest[:80])
    (elsewhere,) = mine_viewer_rules(replace(history, emphasis=history.emphasis / 5), catalogue, NONE)
    assert 0 < short.weight < full.weight > elsewhere.weight > 0


def test_a_barred_concept_is_in_no_rule():
    holds = random_items()
    assert rules_of(holds, liking(holds, FOOTBALL, BERLIN), np.array([BERLIN])) == []


@pytest.mark.parametrize("interest", [[], [1, -1, 1], [1] * 300])
def test_short_or_uniform_histories_have_no_rules(interest):
    assert rules_of(random_items(), interest) == []


def test_items_without_concepts_have_no_rules():
    assert rules_of(np.zeros((40, 3), dtype=bool), [1, -1] * 20) == []


def test_the_narrower_of_two_concepts_with_the_same_entries_is_named():
    holds = random_items(400)
    holds[:300, SPORT] = holds[:300, FOOTBALL]
    (rule,) = rules_of(holds, liking(holds, FOOTBALL, BERLIN)[:300])
    assert sorted(rule.concepts) == [FOOTBALL, BERLIN]


def test_synonyms_share_a_rule_unless_names_decide():
    holds = random_items()
    holds[:, SPORT] = holds[:, FOOTBALL]
    interest = liking(holds, FOOTBALL, BERLIN)
    (whole,) = rules_of(holds, interest, name_of=lambda column: "a" if column == SPORT else "b")
    assert sorted(whole.concepts) == [BERLIN, SPORT]
    assert [rule.weight for rule in rules_of(holds, interest)] == [whole.weight / 2] * 2


def test_the_number_of_rules_is_bounded():
    random = np.random.default_rng(0)
    holds = np.zeros((2500, 30), dtype=bool)
    left, right = random.integers(15, size=(2, len(holds)))
    right = np.where(random.random(len(holds)) < 0.4, left, right)
    holds[np.arange(len(holds)), left] = holds[np.arange(len(holds)), 15 + right] = True
    assert len(rules_of(holds, left == right)) == MAX_RULES


@given(st.integers(0, 10_000))
def test_rules_do_not_depend_on_column_numbers(seed):
    holds = random_items(250, seed=seed)
    holds[:, 9] = holds[:, BERLIN]
    interest = liking(holds, FOOTBALL, BERLIN) - liking(holds, WEATHER, SPORT)
    order = np.random.default_rng(seed).permutation(holds.shape[1])
    renumbered = {
        replace(rule, concepts=tuple(order[list(rule.concepts)]))
        for rule in rules_of(holds[:, order], interest)
    }
    assert renumbered == set(rules_of(holds, interest)) != set()
