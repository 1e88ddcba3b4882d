import json
import re

import pytest

from linkedtv.errors import InputError
from linkedtv.lifr.krss import read_krss
from linkedtv.lifr.reasoner import reason


def model_of(text):
    return reason(read_krss(text))


def test_the_answers_of_the_real_reasoner(shared_data):
    cases = json.loads((shared_data / "lifr" / "cases.json").read_text())
    assert len(cases) == 25
    for case in cases:
        model = model_of(case["krss"])
        assert model.refuted == (case["lifr_output"] == "REFUTED"), case["name"]
        if model.refuted:
            continue
        facts = re.findall(r"(?:^|; )(\w+)\((\w+)\)\S+ \S+ ([-\d.]+)", case["lifr_output"])
        # LiFR prints a degree for a rule's own individual that is not the one it passes on to the goal.
        expected = {(concept, member): float(degree) for concept, member, degree in facts if member != "rule"}
        derived = {key: degree for key, degree in model.degrees.items() if key[1] != "rule"}
        assert derived == pytest.approx(expected), case["name"]


def test_and_is_the_minimum_or_the_maximum_and_weights_multiply_upwards():
    degrees = model_of(
        "(IMPLIES (AND a b a) both) (IMPLIES (OR a b) either) (IMPLIES either top) (IMPLIES (AND a z) no)"
        "(WEIGHT either 0.5) (WEIGHT top 0.5) (INSTANCE x a >= 0.8) (INSTANCE x a >= 0.7)"
        "(INSTANCE x b >= 0.4)"
    ).degrees
    assert {concept: degree for (concept, _), degree in degrees.items()} == pytest.approx(
        {"a": 0.8, "b": 0.4, "both": 0.4, "either": 0.4, "top": 0.2}
    )


@pytest.mark.parametrize(("assertion", "degree"), [(">= 1", 0.9), ("< -1", -0.9)])
def test_cycles_of_concepts_and_roles_end(assertion, degree):
    model = model_of(
        "(EQUIVALENT a b) (WEIGHT a 0.9) (ROLE r :parent s) (ROLE s :PARENT r) (IMPLIES b (ALL s c))"
        f"(RELATED x y r) (INSTANCE x a {assertion})"
    )
    assert model.degrees["c", "y"] == degree


def test_a_weak_relation_caps_the_degree():
    assert model_of("(IMPLIES (SOME r a) b) (INSTANCE y a) (RELATED x y r >= 0.3)").degrees["b", "x"] == 0.3


@pytest.mark.parametrize(
    ("facts", "refuted"),
    [
        ("(INSTANCE x a >= 0.5) (INSTANCE x b >= 0.1)", True),
        ("(INSTANCE x a >= 0.49) (INSTANCE x b >= 0.49)", False),
        ("(INSTANCE x a) (INSTANCE y b)", False),
        ("(INSTANCE x a) (INSTANCE x b < -1)", False),
        ("(INSTANCE x a) (INSTANCE x (NOT a))", True),
    ],
)
def test_refutation(facts, refuted):
    assert model_of(f"(DISJOINT a b) {facts}").refuted == refuted


@pytest.mark.parametrize("statement", ["(IMPLIES (NOT a) b)", "(ROLE r :INVERSE s)", "(IMPLIES a BOTTOM)"])
def test_what_it_cannot_reason_with_is_refused(statement):
    with pytest.raises(InputError, match="line 2: the reasoner"):
        model_of("\n" + statement)
