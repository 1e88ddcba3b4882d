"""Give each part of a document its annotations."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from linkedtv.content.document import Annotation, Document, Part
from linkedtv.content.model import GivenEntity, Item
from linkedtv.content.spans import moved_spans, overlaps
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.linking.linker import Mention

Link = Callable[[str, str | None], Sequence[Mention]]

ENRICHMENT_SALIENCE = 0.3
"""A related article keeps only the entities above this."""


def given_annotations(entities: list[GivenEntity], knowledge: KnowledgeBase) -> list[Annotation]:
    degrees: dict[str, float] = defaultdict(float)
    for given in entities:
        entity = knowledge.canonical(given.iri)
        degrees[entity] = max(degrees[entity], given.degree)
    return [Annotation(entity, degree, "source") for entity, degree in degrees.items()]


def linked_annotations(document: Document, part: Part, body: str, link: Link) -> list[Annotation]:
    if isinstance(part, Item) and part.chapters and not body:
        # The name of a bulletin says nothing about its stories.
        return []
    heading = f"{part.title}\n\n" if part.title and not body.startswith(part.title) else ""
    mentions = defaultdict(list)
    for mention in link(heading + body, part.lang or document.item.lang) if heading or body else ():
        if not document.only_enrichment or mention.salience > ENRICHMENT_SALIENCE:
            mentions[mention.entity].append(mention)
    shift = len(heading)
    return [
        Annotation(
            entity,
            round(max(mention.degree for mention in found), 3),
            "linker",
            round(max(mention.confidence for mention in found), 3),
            tuple(
                (mention.start - shift, mention.end - shift) for mention in found if mention.start >= shift
            ),
        )
        for entity, found in mentions.items()
    ]


def with_decisions(linked: list[Annotation], standing: Iterable[Annotation]) -> list[Annotation]:
    """The source's word stands over the linker's, and an editor's over both."""
    notes = {note.entity: note for note in sorted(standing, key=lambda note: note.maker == "editor")}
    taken = [span for note in notes.values() if not note.rejected for span in note.spans]
    for found in linked:
        free = tuple(span for span in found.spans if not overlaps(span, taken))
        if (note := notes.get(found.entity)) is None:
            if free or not found.spans:
                notes[found.entity] = replace(found, spans=free)
        elif note.maker == "editor" and not note.rejected:
            notes[found.entity] = replace(note, spans=tuple(sorted((*note.spans, *free))))
    return list(notes.values())


def link_part(document: Document, part: Part, body: str, link: Link) -> None:
    """Replace the linker's annotations of one part, whose text is `body`."""
    standing = [note for note in document.annotations.get(str(part.id), []) if note.maker != "linker"]
    linked = linked_annotations(document, part, body, link) if part.entities is None else []
    document.annotations[str(part.id)] = with_decisions(linked, standing)


def annotate(document: Document, earlier: Document | None, link: Link) -> None:
    """Link the parts that were given no entities, and carry over editors' decisions from `earlier`."""
    texts, old_texts = document.texts(), earlier.texts() if earlier else {}
    for part_id, part in document.parts.items():
        notes = [note for note in document.annotations.get(part_id, []) if note.maker == "source"]
        for old_id in (*sorted(document.work_on(part_id).replaces), part_id):
            notes += [
                replace(note, spans=moved_spans(note.spans, old_texts[old_id], texts[part_id]))
                for note in (earlier.annotations.get(old_id, []) if earlier else [])
                if note.maker == "editor"
            ]
        document.annotations[part_id] = notes
        link_part(document, part, texts[part_id], link)
