"""Browse the ontology and its mappings. It shows nothing that the public graphs do not hold."""

import re

from flask import Blueprint, render_template, request

from linkedtv.errors import NotFoundError
from linkedtv.graph.vocabulary import DBO, LUMO
from linkedtv.knowledge.class_map import ClassMap
from linkedtv.web.callers import current_engine
from linkedtv.web.wording import language

blueprint = Blueprint("ontology", __name__)

_SHOWN_TYPES = 200


def _named(concepts: list[str]) -> list[tuple[str, str]]:
    """Each concept with its label, in the order of the labels."""
    labels = current_engine().concepts.labels(concepts, language())
    words = {
        name: re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.removeprefix(DBO.address))
        for name in concepts
        if name.startswith(DBO.address)
    }
    return sorted((labels | words).items(), key=lambda pair: pair[1].casefold())


@blueprint.get("/ontology")
def page() -> str:
    engine = current_engine()
    class_map, index = engine.feature(ClassMap), engine.snapshots.current.index
    links, chosen = class_map.links(), request.args.get("class", f"{LUMO.address}Topics")
    if chosen not in links:
        raise NotFoundError("the ontology has no such class")
    path = [chosen]
    while parents := [parent for parent in links[path[-1]].outward["subClassOf"] if parent not in path]:
        path.append(min(parents))
    mapped = links[chosen].inward["mapsTo"]
    return render_template(
        "staff/ontology.html",
        named=_named,
        path=path[::-1],
        roots=class_map.roots(),
        links=links,
        types=[name for name in mapped if name.startswith(DBO.address)],
        entities=[name for name in mapped if not name.startswith(DBO.address)],
        items_under=lambda concept: int(index.catalogue.items_per_concept[index.columns([concept])].sum()),
    )


@blueprint.get("/ontology/unmapped")
def unmapped() -> str:
    engine = current_engine()
    rows = engine.feature(ClassMap).unmapped_types()[:_SHOWN_TYPES]
    labels = dict(_named([name for kind, _, example in rows for name in (kind, example)]))
    fallbacks = engine.concepts.type_labels([example for _, _, example in rows], language())
    return render_template("staff/unmapped.html", rows=rows, labels=labels, fallbacks=fallbacks)


@blueprint.get("/ontology/classes")
def suggest_classes() -> dict[str, object]:
    words, concepts = request.args.get("q", "").casefold(), current_engine().concepts
    matches = [
        (concept, label) for concept, label in _named(list(concepts.classes())) if words in label.casefold()
    ]
    matches.sort(key=lambda match: (not match[1].casefold().startswith(words), len(match[1])))
    return {"concepts": [{"concept": concept, "label": label} for concept, label in matches[:8]]}
