"""A profile in the formats of other programs."""

from pyoxigraph import RdfFormat, parse, serialize

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.graph.vocabulary import PREFIXES
from linkedtv.lifr.profile import write_profile
from linkedtv.profiles.as_triples import profile_triples
from linkedtv.profiles.report import ProfileReport


def as_turtle(engine: Engine, viewer: Viewer) -> bytes:
    triples = profile_triples(viewer, engine.profiles.get(viewer)) + engine.store.triples(
        viewer.graphs.stated
    )
    parsed = parse("\n".join(sorted(triples)), RdfFormat.N_TRIPLES)
    return serialize(parsed, format=RdfFormat.TURTLE, prefixes=PREFIXES | {"viewer": f"{viewer.iri}/"}) or b""


def as_krss(report: ProfileReport) -> str:
    weights = {preference.concept: preference.weight for preference in report.preferences}
    rules = [(tuple(named.concept for named in rule.concepts), rule.weight) for rule in report.rules]
    return write_profile(report.viewer, weights, rules)
