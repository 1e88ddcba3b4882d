"""Each case is three things: the input in NAME.trig, the queries, and the expected rows in NAME.tsv.

The first comment lines of the input name the query files to run, in order, and their parameters as JSON.
"""

import json
import re
from pathlib import Path

import pytest
from pyoxigraph import RdfFormat

from linkedtv.graph.embedded import EmbeddedStore
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change
from linkedtv.graph.terms import iri, number
from linkedtv.graph.vocabulary import PREFIXES

CASES = sorted(Path(__file__).with_name("cases").glob("*.trig"))
SHORT = PREFIXES | {"": "urn:x:", "owl": "http://www.w3.org/2002/07/owl#"}


def term(value):
    if isinstance(value, list):
        return tuple(map(term, value))
    if isinstance(value, str):
        prefix, _, name = value.partition(":")
        return iri(SHORT[prefix] + name)
    return number(value)


def shortened(value):
    if re.fullmatch(r"-?[\d.]+", value or ""):
        return f"{round(float(value), 4):g}"
    for prefix, address in SHORT.items():
        value = (value or "-").replace(address, f"{prefix}:")
    return value


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_the_queries_give_the_expected_rows(case, tmp_path):
    source = case.read_text()
    *updates, question = re.search(r"# run: (.*)", source)[1].split()
    bindings = {
        name: term(value) for name, value in json.loads(re.search(r"# with: (.*)", source)[1]).items()
    }
    store = EmbeddedStore(tmp_path)
    store.oxigraph.load(
        "".join(f"@prefix {prefix}: <{address}> .\n" for prefix, address in SHORT.items()) + source,
        RdfFormat.TRIG,
    )
    for update in updates:
        store.apply(Change().run(query(update, **bindings)))
    rows = ["\t".join(map(shortened, row)) for row in store.select(query(question, **bindings))]
    assert sorted(rows) == sorted(case.with_suffix(".tsv").read_text().splitlines())
