"""Give each part of a document its annotations."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from linkedtv.content.document import Annotation, Document, Part
from linkedtv.content.model import GivenEntity, Item
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.linking.linker import Mention

Link = Callable[[str, str | None], Sequence[Mention]]


def given_annotations(entities: list[GivenEntity], knowledge: KnowledgeBase) -> list[Annotation]:
    degrees: dict[str, float] = defaultdict(float)
    for given in entities:
        entity = knowledge.canonical(given.iri)
        degrees[entity] = max(degrees[entity], given.degree)
    return [Annotation(entity, degree, "source") for entity, degree in degrees.items()]


def linked_annotations(document: Document, part: Part, link: Link) -> list[Annotation]:
    body = document.text_of(part)
    if isinstance(part, Item) and part.chapters and not body:
        # The name of a bulletin says nothing about its stories.
        return []
    heading = f"{part.title}\n\n" if part.title and not body.startswith(part.title) else ""
    mentions = defaultdict(list)
    for mention in link(heading + body, part.lang or document.item.lang) if heading or body else ():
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


def with_decisions(
    fresh: list[Annotation], earlier: list[Annotation], old_text: str, text: str
) -> list[Annotation]:
    """What an editor decided about an entity stands, whatever the source or the linker now says."""
    found = {note.entity: note for note in fresh}
    for note in earlier:
        if note.maker == "editor":
            spans = note.spans if text == old_text else _moved_spans(note, old_text, text)
            found[note.entity] = Annotation(
                note.entity, note.degree, "editor", note.confidence, spans, note.rejected
            )
    return list(found.values())


def _moved_spans(note: Annotation, old_text: str, text: str) -> tuple[tuple[int, int], ...]:
    spans, position = [], 0
    for start, end in note.spans:
        if (found := text.find(old_text[start:end], position)) >= 0:
            position = found + end - start
            spans.append((found, position))
    return tuple(spans)


def annotate(document: Document, earlier: Document | None, link: Link) -> None:
    """Link the parts that were given no entities, and carry over editors' decisions from `earlier`."""
    old_parts = earlier.parts if earlier else {}
    annotations = {}
    for part_id, part in document.parts.items():
        given = [note for note in document.annotations.get(part_id, []) if note.maker == "source"]
        notes = linked_annotations(document, part, link) if part.entities is None else given
        if earlier and part_id in old_parts:
            old_text = earlier.text_of(old_parts[part_id])
            notes = with_decisions(
                notes, earlier.annotations.get(part_id, []), old_text, document.text_of(part)
            )
        annotations[part_id] = notes
    document.annotations = annotations
