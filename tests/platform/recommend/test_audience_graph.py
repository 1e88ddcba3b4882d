import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from linkedtv.graph.embedded import EmbeddedStore
from linkedtv.graph.store import Change
from linkedtv.graph.terms import iri, number, triple
from linkedtv.graph.vocabulary import GRAPH, LTV
from linkedtv.snapshots.audience_graph import write_audience
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Audience

ITEMS = 120
INDEX = Index(items=[f"urn:x:item-{row}" for row in range(ITEMS)], concepts=["urn:x:one", "urn:x:other"])


def model(seed):
    """With few weights, so that two models share some of their triples."""
    chance = np.random.default_rng(seed)
    links = np.zeros((ITEMS, ITEMS))
    links[:, :3] = chance.choice([0, 0.5, -0.25], (ITEMS, 3))
    return Audience(csr_array(links), chance.choice([0, 0.5, 1], ITEMS), chance.choice([0, 0.5], 2))


def store_with(audience, path=None):
    store = EmbeddedStore(path)
    write_audience(store, INDEX, audience, None)
    return store


def held(store):
    return set(store.triples(GRAPH.audience))


@given(st.integers(0, 99), st.integers(0, 99))
def test_writing_the_differences_gives_the_same_graph_as_writing_all(first, second):
    store = store_with(model(first))
    store.empty = None
    write_audience(store, INDEX, model(second), model(first))
    assert held(store) == held(store_with(model(second)))


@pytest.mark.parametrize("spoil", [Change.add, Change.remove])
def test_a_graph_that_differs_from_the_known_model_is_written_anew(tmp_path, spoil):
    store, right = store_with(model(1), tmp_path), held(store_with(model(1)))
    line = triple(iri("urn:x:gone"), LTV.prior, number(1)) if spoil is Change.add else min(right)
    store.apply(spoil(Change(), GRAPH.audience, [line]))
    write_audience(store, INDEX, model(1), model(1))
    assert held(store) == right
