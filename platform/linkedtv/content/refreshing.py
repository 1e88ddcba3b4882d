"""Derive the facts and conclusions of all content anew, after the knowledge or the ontology has changed."""

from dataclasses import replace

from linkedtv.batches import batches
from linkedtv.content.document import Annotation
from linkedtv.content.library import Library
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import Term, iris
from linkedtv.graph.vocabulary import GRAPH
from linkedtv.knowledge.inference import Inference
from linkedtv.operation.progress import tracked


def refresh_facts(store: Store, library: Library, inference: Inference) -> None:
    _follow_redirects(store, library, inference)
    store.empty(GRAPH.facts)
    store.empty(GRAPH.inferred)
    for entities in batches(tracked("Typing entities", _entities_in(store, GRAPH.content)), 5000):
        store.apply(inference.publish(set(entities), Change()))


def _entities_in(store: Store, graph: Term) -> list[str]:
    return [row[0] for row in store.select(query("knowledge/entities-in-use.rq", graph=graph))]


def _follow_redirects(store: Store, library: Library, inference: Inference) -> None:
    """New knowledge may show that two IRIs in use name one entity."""
    for graph in (GRAPH.content, GRAPH.drafts):
        canonical = {entity: inference.knowledge.canonical(entity) for entity in _entities_in(store, graph)}
        moved = {old: new for old, new in canonical.items() if old != new}
        affected = store.select(query("content/annotated-with.rq", graph=graph, entity=iris(moved)))
        for ids in batches((row[0] for row in affected), 500):
            revisions = [(old, old.fork()) for old in library.documents(ids).values()]
            for _, document in revisions:
                document.annotations = {
                    part: _renamed(notes, moved) for part, notes in document.annotations.items()
                }
            library.save(revisions)


def _renamed(notes: list[Annotation], moved: dict[str, str]) -> list[Annotation]:
    weakest_first = sorted(notes, key=lambda note: (note.maker == "editor", note.degree))
    renamed = (replace(note, entity=moved.get(note.entity, note.entity)) for note in weakest_first)
    return list({note.entity: note for note in renamed}.values())
