"""Each case is three things: the input in NAME.trig, the queries, and the expected rows in NAME.tsv.

The first comment lines of the input name the query files to run, in order, and their parameters as JSON.
"""

import json
import re
from pathlib import Path

from pyoxigraph import DefaultGraph, RdfFormat, parse

from linkedtv.graph.embedded import EmbeddedStore
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change
from linkedtv.graph.terms import iri, number
from linkedtv.graph.vocabulary import PREFIXES

SHORT = PREFIXES | {"": "urn:x:", "owl": "http://www.w3.org/2002/07/owl#"}


def term(value):
    if isinstance(value, list):
        return tuple(map(term, value))
    if isinstance(value, str):
        prefix, _, name = value.partition(":")
        return iri(SHORT[prefix] + name)
    return number(value)


def shortened(value):
    # Virtuoso spells a computed truth value as a number.
    value = {"true": "1", "false": "0"}.get(value, value)
    if re.fullmatch(r"-?[\d.]+", value or ""):
        return f"{round(float(value), 4):g}"
    for prefix, address in SHORT.items():
        value = (value or "-").replace(address, f"{prefix}:")
    return value


class Case:
    def __init__(self, path):
        self.name, source = path.stem, path.read_text()
        *self._updates, self._question = re.search(r"# run: (.*)", source)[1].split()
        given = json.loads(re.search(r"# with: (.*)", source)[1])
        self._bindings = {name: term(value) for name, value in given.items()}
        prologue = "".join(f"@prefix {prefix}: <{address}> .\n" for prefix, address in SHORT.items())
        self._quads = list(parse(prologue + source, RdfFormat.TRIG, rename_blank_nodes=True))
        lines = path.with_suffix(".tsv").read_text().splitlines()
        self.expected = sorted("\t".join(map(shortened, line.split("\t"))) for line in lines)
        # The others run on the workbench, which is always in this process.
        self.in_store = not any(quad.graph_name == DefaultGraph() for quad in self._quads)

    def rows_from(self, store):
        if isinstance(store, EmbeddedStore):
            store.oxigraph.extend(self._quads)
        else:
            change = Change()
            for quad in self._quads:
                change.add(str(quad.graph_name), [re.sub(r"_:(\w+)", r"<urn:x:node:\1>", f"{quad.triple} .")])
            store.apply(change)
        for update in self._updates:
            store.apply(Change().run(query(update, **self._bindings)))
        rows = store.select(query(self._question, **self._bindings))
        return sorted("\t".join(map(shortened, row)) for row in rows)


CASES = [Case(path) for path in sorted(Path(__file__).with_name("sparql").glob("cases/*.trig"))]
