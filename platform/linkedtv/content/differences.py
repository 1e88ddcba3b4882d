"""What a revision changes in the store. Only the parts that differ are spelt as triples."""

from dataclasses import dataclass

from linkedtv.content.as_triples import decision_triples, part_triples, shot_triples
from linkedtv.content.document import Annotation, Document, Part, Work
from linkedtv.graph.names import Names
from linkedtv.graph.terms import Term, Triple
from linkedtv.graph.vocabulary import GRAPH

Quads = set[tuple[Term, Triple]]
_AboutPart = tuple[Part, str, Work, list[Annotation]]


@dataclass(frozen=True)
class Difference:
    removed: Quads
    added: Quads
    published_parts: list[str]
    """The ids of those whose cards or degrees may have changed."""


def difference(old: Document | None, new: Document | None, names: Names) -> Difference:
    sides = [(document, document.texts() if document else {}) for document in (old, new)]
    (_, old_texts), (_, new_texts) = sides
    changed = old_texts.keys() | new_texts.keys()
    whole = not (old and new and _about_item(old) == _about_item(new))
    noticed = changed
    if old and new and not whole:
        earlier, later = _about_parts(old, old_texts), _about_parts(new, new_texts)
        changed = {part for part in changed if earlier.get(part) != later.get(part)}
        noticed = {
            part for part in changed if _for_viewers(earlier.get(part)) != _for_viewers(later.get(part))
        }
        noticed |= {new.item.id} if noticed - {new.item.id} else set()
    before, after = (
        _quads(document, {part: texts[part] for part in changed & texts.keys()}, whole, names)
        if document
        else set()
        for document, texts in sides
    )
    published = [
        part for document, texts in sides[::-1] if document and not document.item.draft for part in texts
    ]
    return Difference(before - after, after - before, [part for part in published if part in noticed])


def _about_item(document: Document) -> object:
    """All that chapters take from their programme."""
    item = document.item
    own = (document.source_digest, document.only_enrichment, set(document.annotations.get(item.id, [])))
    return dict(item) | {"chapters": None}, own


def _about_parts(document: Document, texts: dict[str, str]) -> dict[str, _AboutPart]:
    return {
        part_id: (part, texts[part_id], document.work_on(part_id), document.annotations.get(part_id, []))
        for part_id, part in document.parts.items()
    }


def _for_viewers(about: _AboutPart | None) -> object:
    """Editors mostly accept suggestions, which changes nothing that the index holds."""
    return about and (
        about[:3],
        {(note.entity, note.degree, note.spans) for note in about[3] if not note.rejected},
    )


def _quads(document: Document, texts: dict[str, str], with_shots: bool, names: Names) -> Quads:
    graph, parts = GRAPH.drafts if document.item.draft else GRAPH.content, document.parts
    quads = {(graph, line) for line in shot_triples(document.item, names)} if with_shots else set()
    for part_id, body in texts.items():
        quads.update((graph, line) for line in part_triples(document, parts[part_id], body, names))
        quads.update((GRAPH.curation, line) for line in decision_triples(document, part_id, body, names))
    return quads
