import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from linkedtv.errors import InputError
from linkedtv.lifr.krss import read_krss
from linkedtv.lifr.matching import match
from linkedtv.lifr.profile import KrssProfile, read_profile, write_profile
from linkedtv.lifr.reasoner import reason
from linkedtv.snapshots.model import Catalogue

LUMO = "http://data.linkedtv.eu/ontologies/lumo/"
DBR = "http://dbpedia.org/resource/"
CLASSES = {name: LUMO + name for name in ("Sports", "Nature_&_Environment", "rule1")}
CLASSES["Comics"] = "https://w3id.org/linkedtv/lumo/Comics"


def test_the_written_form():
    rules = [((LUMO + "Sports", DBR + "Berlin"), 0.25)]
    assert write_profile("ann", {LUMO + "Sports": 0.8, CLASSES["Comics"]: -3, LUMO + "Idle": 0}, rules) == (
        "(IMPLIES (SOME has_interest (OR Sports rule1)) ann)\n"
        "(IMPLIES (SOME has_interest Comics) ann_dis)\n"
        "(IMPLIES (AND (SOME inRule Sports) (SOME inRule dbr:Berlin)) rule1)\n"
        "(DISJOINT ann ann_dis)\n"
        "(WEIGHT Sports 0.8)\n(WEIGHT Comics 1)\n(WEIGHT rule1 0.25)\n"
    )


@pytest.mark.parametrize("name", ["ann", "Ann (home); 100%", "x_dis", "rule2"])
def test_a_profile_round_trips(name):
    entities = [DBR + local for local in ("Queen_(band)", "Köln", "100%25", "Steins;Gate", "Category:Pop")]
    concepts = [*CLASSES.values(), *entities, "http://cv.iptc.org/newscodes/mediatopic/20000035"]
    weights = {concept: (-1) ** number * (number + 1) / 16 for number, concept in enumerate(concepts)}
    rules = [((concepts[0], entities[0]), 0.25), (tuple(concepts[1:4]), -0.125)]
    assert read_profile(write_profile(name, weights, rules), CLASSES.get) == KrssProfile(name, weights, rules)


def test_an_empty_profile_round_trips():
    assert read_profile(write_profile("ann", {}, []), CLASSES.get) == KrssProfile("ann")


def test_a_viewer_named_like_a_concept_stays_apart_from_it():
    assert "(SOME has_interest Sports) sports_)" in write_profile("sports", {LUMO + "Sports": 1}, [])


def test_only_the_top_twenty_of_each_sign_are_written():
    weights = {f"{DBR}E{number}": number / 100 for number in range(-30, 31)}
    kept = read_profile(write_profile("ann", weights, []), CLASSES.get).weights
    assert kept == {concept: weight for concept, weight in weights.items() if abs(weight) > 0.1}


def test_unknown_names_are_reported_and_take_their_rules_along():
    text = """(IMPLIES (SOME has_interest (OR Sports Quidditch r)) u) (INSTANCE x Sports < -1.0)
              (IMPLIES (AND (SOME inrule Sports) (SOME inrule Quidditch)) r)"""
    assert read_profile(text, CLASSES.get) == KrssProfile("u", {LUMO + "Sports": 1}, [], ["Quidditch"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(IMPLIES a b)", "holds no profile"),
        ("(IMPLIES (SOME has_interest a) u)\n(IMPLIES (SOME has_interest b) v)", "line 2.*one viewer"),
        ("(IMPLIES (SOME has_interest a) u)\n(IMPLIES (SOME has_interest a) u_dis)", "line 2.*both"),
        ("(IMPLIES (SOME has_interest (AND a b)) u)", "line 1.*cannot hold"),
        ("(IMPLIES (SOME has_interest dbr:) u)", "line 1.*names no entity"),
    ],
)
def test_faults(text, cause):
    with pytest.raises(InputError, match=cause):
        read_profile(text, CLASSES.get)


def catalogue_of(degrees):
    return Catalogue(csr_array(degrees), np.ones(len(degrees)), len(degrees), (degrees > 0).sum(axis=0))


def test_match_takes_the_maximum_and_vetoes():
    degrees = np.array([[1, 1, 0], [0, 0, 0.5], [1, 0, 0.1], [0, 0.5, 0.1], [0, 0, 0]])
    assert match(catalogue_of(degrees), {0: 0.8, 1: 0.4, 2: -1}, []) == pytest.approx([0.8, -0.5, -1, 0.1, 0])
    assert not match(catalogue_of(degrees), {}, []).any()


def reasoned(profile, degrees):
    facts = "(RELATED item rule has_interest)" + "".join(
        f"(INSTANCE x{column} c{column} >= {degrees[column]})"
        f"(RELATED item x{column} has_interest) (RELATED rule x{column} inRule)"
        for column in np.flatnonzero(degrees)
    )
    model = reason([*profile, *read_krss(facts)])
    return (
        -1 if model.refuted else model.degrees.get(("u", "item"), 0) - model.degrees.get(("u_dis", "item"), 0)
    )


@given(st.integers(0, 10_000), st.integers(3, 60))
def test_match_equals_the_reasoner(seed, width):
    random = np.random.default_rng(seed)
    degrees = random.choice([0.2, 0.5, 0.9, 1], (10, width)) * (random.random((10, width)) < 2.5 / width)
    weights = {column: random.uniform(-1.2, 1.2) for column in range(width) if random.random() < 0.85}
    rules = [(tuple(np.flatnonzero(row)[:3]), random.uniform(-1, 1)) for row in degrees[:5] if row.any()]
    text = write_profile(
        "u",
        {f"{LUMO}c{column}": weight for column, weight in weights.items()},
        [(tuple(f"{LUMO}c{column}" for column in columns), weight) for columns, weight in rules],
    )
    profile = read_krss(text)
    assert match(catalogue_of(degrees), weights, rules) == pytest.approx(
        [reasoned(profile, row) for row in degrees]
    )
