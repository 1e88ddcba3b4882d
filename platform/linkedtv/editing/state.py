"""What an editor sees of a programme: its running order, and one chapter in full."""

from dataclasses import dataclass

from linkedtv.content.document import Annotation, Document, Maker, Part, Span
from linkedtv.content.model import Chapter
from linkedtv.editing.corrections import Correction, corrections_of, type_label
from linkedtv.editing.decisions import verdict_of
from linkedtv.editing.enrichments import Enrichment, enrichments_of
from linkedtv.editing.operations import Verdict
from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError
from linkedtv.knowledge.concepts import NamedClass


@dataclass(frozen=True)
class Named:
    iri: str
    label: str


@dataclass(frozen=True)
class Outline:
    id: str
    title: str | None
    start: float | None
    end: float | None
    open: int
    """The suggestions that nobody has accepted or rejected."""


@dataclass(frozen=True)
class Explained:
    """An annotation, with the types and topics that follow from it."""

    entity: str
    label: str
    verdict: Verdict
    degree: float
    confidence: float | None
    spans: tuple[Span, ...]
    maker: Maker
    editor: str | None
    types: list[Named]
    topics: list[Named]
    correction: Correction


@dataclass(frozen=True)
class Detail(Outline):
    text: str
    annotations: list[Explained]
    """In the order of their first mention."""
    enrichments: list[Enrichment]


@dataclass(frozen=True)
class State:
    item: Outline
    draft: bool
    chapters: list[Outline]
    chapter: Detail
    """The chapter that was asked for or edited, or the item itself."""


def state_of(engine: Engine, document: Document, part_id: str, lang: str) -> State:
    part = document.parts[part_id]
    notes = sorted(document.annotations.get(part_id, []), key=lambda note: (note.spans[:1], note.entity))
    detail = Detail(
        **vars(_outline(document, part)),
        text=document.text_of(part),
        annotations=_explained(engine, notes, lang),
        enrichments=_enrichments(engine, document, part_id),
    )
    chapters = [_outline(document, chapter) for chapter in document.item.chapters]
    return State(_outline(document, document.item), document.item.draft, chapters, detail)


def _enrichments(engine: Engine, document: Document, part_id: str) -> list[Enrichment]:
    try:
        found = (
            enrichments_of(engine, part_id, with_drafts=True) if document.work_on(part_id).enrichments else []
        )
    except NotFoundError:
        # Another editor has just merged the chapter away.
        return []
    return [enrichment for enrichment in found if enrichment.chapter == part_id]


def _outline(document: Document, part: Part) -> Outline:
    start, end = (part.start, part.end) if isinstance(part, Chapter) else (None, None)
    suggested = sum(note.maker == "linker" for note in document.annotations.get(str(part.id), []))
    return Outline(str(part.id), part.title, start, end, suggested)


def _topics(degrees: dict[str, float], classes: dict[str, NamedClass]) -> list[str]:
    topics = (name for name in degrees if name in classes and classes[name].is_topic)
    return sorted(topics, key=lambda name: (-degrees[name], name))


def _explained(engine: Engine, notes: list[Annotation], lang: str) -> list[Explained]:
    entities = [note.entity for note in notes]
    typings, reach = engine.inference.typings(entities), engine.inference.reach(entities)
    corrections, classes = corrections_of(engine, entities), engine.concepts.classes()
    topics = {entity: _topics(reach.get(entity, {}), classes) for entity in entities}
    labels = engine.concepts.labels([*entities, *(name for names in topics.values() for name in names)], lang)
    return [
        Explained(
            *(note.entity, labels[note.entity], verdict_of(note), note.degree, note.confidence, note.spans),
            *(note.maker, note.editor),
            types=[Named(kind, type_label(kind)) for kind in typings[note.entity].specific_types],
            topics=[Named(name, labels[name]) for name in topics[note.entity]],
            correction=corrections[note.entity],
        )
        for note in notes
    ]
