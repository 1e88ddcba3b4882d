from dataclasses import replace

import numpy as np
import pytest

from linkedtv.errors import InputError
from linkedtv.events.classifier import (
    CLASSIFIERS,
    Condition,
    InterestRule,
    PseudoShot,
    Viewing,
    apply_interest_rules,
    cross_validate,
    cross_validate_each,
    learn_interest_rules,
)
from simulated_viewing import simulated_viewing

REWIND = PseudoShot(frozenset({("seek-", None)}), 0)


def quiet(label):
    return PseudoShot(frozenset(), label)


def test_a_rule_can_look_at_the_next_pseudo_shot_even_an_unlabelled_one():
    shots = [quiet(0), quiet(0), quiet(1), replace(REWIND, label=None), quiet(None)] * 10
    assert learn_interest_rules([Viewing("a", shots)]) == [
        InterestRule((Condition(1, "seek-", None),), 1, 10, 1),
        InterestRule((), 0, 20, 1),
    ]


def test_a_window_ends_with_its_viewing():
    rules = [InterestRule((Condition(-1, "seek-", None),), 1, 1, 1)]
    assert apply_interest_rules(rules, [quiet(0), REWIND, quiet(0), REWIND]) == [0, 0, 1, 0]
    learned = learn_interest_rules([Viewing("a", [quiet(1)]), Viewing("a", [REWIND])] * 10)
    assert {condition.offset for rule in learned for condition in rule.conditions} == {0}


def test_learned_rules_carry_over_to_other_simulated_viewers():
    rules = learn_interest_rules(simulated_viewing(seed) for seed in range(8))
    shots = simulated_viewing(99, 1000).shots
    labels = np.array([shot.label for shot in shots])
    assert np.abs(apply_interest_rules(rules, shots) - labels).mean() < 0.8 * np.abs(labels).mean()


def test_every_classifier_beats_the_most_frequent_class_on_a_simulated_viewer():
    errors = cross_validate([simulated_viewing(1, 600)], folds=3)
    assert tuple(errors) == CLASSIFIERS
    assert max(errors[name] for name in CLASSIFIERS[1:]) < errors["most frequent"]


def test_no_classifier_sees_the_labels_that_it_is_tested_on():
    random = np.random.default_rng(0)
    shots = [replace(shot, label=int(random.choice([-1, 1]))) for shot in simulated_viewing(1, 300).shots]
    assert min(cross_validate([Viewing("a", shots)], folds=3).values()) > 0.85


@pytest.mark.filterwarnings("error")
def test_viewers_with_one_class_a_rare_class_or_few_labels():
    viewings = [
        Viewing("one", [quiet(1)] * 20),
        Viewing("rare", [quiet(1)] * 19 + [quiet(-1)]),
        Viewing("few", [REWIND] * 19),
    ]
    assert cross_validate_each(viewings) == {
        "one": dict.fromkeys(CLASSIFIERS, 0),
        "rare": dict.fromkeys(CLASSIFIERS, 0.1),
    }


def test_bad_input_is_refused():
    with pytest.raises(InputError, match=r"needs 20 labelled pseudo-shots \(got 0\)"):
        learn_interest_rules([Viewing("a", [quiet(None)] * 50)])
    with pytest.raises(InputError, match="-1, 0 or 1"):
        quiet(2)
