import re
from importlib.resources import files
from pathlib import Path

import pyoxigraph
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from linkedtv.errors import InputError
from linkedtv.graph.embedded import EmbeddedStore
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change
from linkedtv.graph.terms import iri, number, text
from linkedtv.graph.vocabulary import LTV

ROOT = Path(str(files("linkedtv.sparql")))
FILES = sorted(str(path.relative_to(ROOT)) for path in ROOT.rglob("*.r[qu]"))


@pytest.mark.parametrize("name", FILES)
def test_each_file_is_valid_by_itself_and_names_its_parameters(name):
    source, store = (ROOT / name).read_text(), pyoxigraph.Store()
    if "SERVICE" not in source:
        (store.update if name.endswith(".ru") else store.query)(source)
    header = re.match(r"(#.*\n)+", source)[0]
    for parameter in re.findall(r"\$\w+|(?<=VALUES )\?\w+(?= \{ UNDEF)", source):
        assert parameter in header


@given(st.text())
@example('" } } ; DROP ALL ; #')
@example("\\u0022 $name VALUES ?x { UNDEF }\n# \u2028")
def test_any_text_stays_text(words):
    store = EmbeddedStore()
    store.apply(Change().run(query("graph/set-mark.ru", name=LTV.probe, value=text(words))))
    assert store.select(query("graph/mark.rq", name=LTV.probe)) == [(words,)]


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_number_comes_back_the_same(value):
    store = EmbeddedStore()
    store.apply(Change().run(query("graph/set-mark.ru", name=LTV.probe, value=number(value))))
    assert float(store.select(query("graph/mark.rq", name=LTV.probe))[0][0]) == value


@pytest.mark.parametrize("address", ["urn:a> . <urn:b", "urn:a b", "urn:a\\u003e", "urn:{a}"])
def test_an_iri_cannot_break_out(address):
    with pytest.raises(InputError, match="is not an IRI"):
        iri(address)
