"""Take the weights of a KRSS profile as a viewer's stated preferences."""

from dataclasses import dataclass
from urllib.parse import unquote

from linkedtv.accounts.viewers import Viewer
from linkedtv.content.readers.source import Source
from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError
from linkedtv.graph.vocabulary import LUMO, LUMOX
from linkedtv.lifr.profile import read_profile
from linkedtv.profiles import editing


@dataclass(frozen=True)
class LeftOut:
    concepts: list[str]
    weight: float
    cause: str


@dataclass(frozen=True)
class KrssImport:
    stated: dict[str, float]
    """The weights that were taken, by concept."""
    unused: list[str]
    """Those of them that no published item has so far."""
    unknown: list[str]
    """Names that are no class of the ontology. They were left out, with any rule that holds them."""
    left_out: list[LeftOut]


def import_krss(engine: Engine, viewer: Viewer, source: Source) -> KrssImport:
    """Other statements of the viewer stay, and so does a block, which KRSS cannot tell from a weight of -1."""
    source.refuse_binary()
    classes = _by_bare_name(engine)
    profile = read_profile(
        source.text, lambda name: classes.get(name) or classes.get(name.lower()), source.name
    )
    left_out = [
        LeftOut(list(concepts), weight, "a rule is learned and cannot be stated")
        for concepts, weight in profile.rules
    ]
    weights = {}
    for concept, weight in profile.weights.items():
        try:
            weights[engine.concepts.resolve(concept)] = weight
        except NotFoundError:
            profile.unknown.append(concept)
    with engine.profiles.lock_of(viewer.iri):
        for concept in engine.profiles.sources(viewer).stated.concepts("blocked"):
            if concept in weights:
                left_out.append(LeftOut([concept], weights.pop(concept), "it is blocked, and stays so"))
        editing.state(
            engine,
            viewer,
            {concept: editing.statement("stated", weight) for concept, weight in weights.items()},
        )
    in_use = engine.snapshots.current.index.column_of
    return KrssImport(
        weights, [concept for concept in weights if concept not in in_use], profile.unknown, left_out
    )


def _by_bare_name(engine: Engine) -> dict[str, str]:
    """Each LUMO class under its exact name, and under that in lower case."""
    exact = {
        unquote(concept.removeprefix(namespace)): concept
        for namespace in (LUMO.address, LUMOX.address)
        for concept in sorted(engine.concepts.classes())
        if concept.startswith(namespace)
    }
    return {name.lower(): concept for name, concept in exact.items()} | exact
