"""Every term of ours that is in use is declared, with a label and a comment."""

import re
from pathlib import Path
from typing import get_args

from rdflib import OWL, RDF, RDFS, Graph, URIRef

from linkedtv.content.document import Maker
from linkedtv.events.observations import ACTION_TERMS
from linkedtv.graph.terms import address_of
from linkedtv.graph.vocabulary import LTV
from linkedtv.profiles.stated import State

ROOT = Path(__file__).parents[3]
USE = re.compile(r"(?:\bltv:|\bLTV\.(?!address\b))([A-Za-z]\w*)")


def used_terms():
    paths = [
        path
        for folder in ("platform", "web", "sparql", "ontologies", "mappings")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".rq", ".ru", ".ttl") and path.name != "vocabulary.ttl"
    ]
    written = {name for path in paths for name in USE.findall(path.read_text(encoding="utf-8"))}
    computed = [*ACTION_TERMS.values(), *(LTV[name] for name in (*get_args(Maker), *get_args(State)))]
    return {URIRef(address_of(term)) for term in (*computed, *(LTV[name] for name in written))}


def test_every_term_in_use_is_declared():
    graph = Graph().parse(ROOT / "ontologies/vocabulary.ttl").parse(ROOT / "ontologies/interest-tables.ttl")
    declared = {term for term in graph.subjects(RDFS.label) if graph.value(term, RDFS.comment)}
    assert sorted(term.fragment for term in used_terms() - declared) == []


def test_every_declared_term_is_in_use_and_none_can_be_an_interest():
    graph = Graph().parse(ROOT / "ontologies/vocabulary.ttl")
    assert sorted(term.fragment for term in set(graph.subjects()) - used_terms()) == []
    assert (None, RDF.type, OWL.Class) not in graph
