"""Spell a document as triples."""

from collections import defaultdict

from linkedtv.content.document import Annotation, Document, Part, Work
from linkedtv.content.model import Chapter, Item
from linkedtv.graph.names import Names, digest
from linkedtv.graph.terms import Term, Triple, boolean, describe, iri, moment, number, text
from linkedtv.graph.vocabulary import DCT, LTV, MA, OA, PROV, RDF


def media_fragment(item: str, start: float, end: float | None) -> str:
    times = (f"{seconds:.3f}".rstrip("0").rstrip(".") for seconds in (start, end) if seconds is not None)
    return f"{item}#t={','.join(times)}"


def annotation_address(part_address: str, entity: str, names: Names) -> str:
    return f"{names.base}annotation/{digest(part_address, entity)}"


def surface_forms(note: Annotation, body: str) -> set[str]:
    """Without short forms: "Johnson" means Boris Johnson only in a text that has named him."""
    forms = {body[start:end] for start, end in note.spans}
    return forms - {word for form in forms if " " in form for word in form.split()}


def part_triples(document: Document, part: Part, body: str, names: Names) -> list[Triple]:
    part_id = str(part.id)
    address = names.item(part_id)
    subject = iri(address)
    triples = _described_triples(part, part_id, subject, body)
    if isinstance(part, Chapter):
        triples += _chapter_triples(part, subject, names.item(document.item.id))
    else:
        triples += _item_triples(document, address)
    if work := document.work.get(part_id):
        triples += _work_triples(work, subject, names)
    for annotation in document.annotations.get(part_id, []):
        triples += _annotation_triples(annotation, address, names)
    return triples


def decision_triples(document: Document, part_id: str, body: str, names: Names) -> list[Triple]:
    """Who decided, and what that teaches the linker. These are not public."""
    return [
        line
        for note in document.annotations.get(part_id, [])
        if note.maker == "editor"
        for line in describe(
            iri(annotation_address(names.item(part_id), note.entity, names)),
            (DCT.creator, _optional(note.editor)),
            (LTV.rejects if note.rejected else LTV.accepts, iri(note.entity)),
            *((LTV.surfaceForm, text(words)) for words in surface_forms(note, body)),
        )
    ]


def _optional(value: str | None) -> Term | None:
    return text(value) if value else None


def _described_triples(part: Part, part_id: str, subject: Term, body: str) -> list[Triple]:
    return describe(
        subject,
        (DCT.identifier, text(part_id)),
        (LTV.kind, _optional(part.kind)),
        (MA.title, _optional(part.title)),
        (LTV.text, _optional(body)),
        (LTV.textFromShots, boolean(True) if body and not part.text else None),
        (DCT.language, _optional(part.lang)),
        (LTV.url, _optional(part.url)),
        (LTV.entitiesGiven, None if part.entities is None else boolean(True)),
    )


def _item_triples(document: Document, address: str) -> list[Triple]:
    item = document.item
    return describe(
        iri(address),
        (RDF.type, MA.MediaResource),
        (MA.locator, _optional(item.media)),
        (LTV.image, _optional(item.image)),
        (DCT.issued, moment(item.published) if item.published else None),
        (LTV.expires, moment(item.expires) if item.expires else None),
        (LTV.sourceDigest, text(document.source_digest)),
        (LTV.onlyEnrichment, boolean(True) if document.only_enrichment else None),
    )


def _work_triples(work: Work, subject: Term, names: Names) -> list[Triple]:
    return describe(
        subject,
        *((LTV.edited, text(name)) for name in work.edited),
        *((LTV.enrichedBy, iri(names.item(item_id))) for item_id in work.enrichments),
        *((DCT.replaces, iri(names.item(chapter_id))) for chapter_id in work.replaces),
    )


def _chapter_triples(chapter: Chapter, subject: Term, programme: str) -> list[Triple]:
    return describe(
        subject,
        (RDF.type, LTV.Chapter),
        (MA.isFragmentOf, iri(programme)),
        (LTV.start, number(chapter.start)),
        (LTV.end, None if chapter.end is None else number(chapter.end)),
        (LTV.mediaFragment, iri(media_fragment(programme, chapter.start, chapter.end))),
    )


def shot_triples(item: Item, names: Names) -> list[Triple]:
    address, together = names.item(item.id), defaultdict(list)
    for cue in item.cues:
        together[round(cue.start, 3), round(cue.end, 3)].append(cue.text)
    return [
        line
        for (start, end), texts in together.items()
        for line in describe(
            iri(media_fragment(address, start, end)),
            (LTV.shotOf, iri(address)),
            (LTV.start, number(start)),
            (LTV.end, number(end)),
            (LTV.text, _optional(" ".join(filter(None, texts)))),
        )
    ]


def _annotation_triples(note: Annotation, target: str, names: Names) -> list[Triple]:
    return describe(
        iri(annotation_address(target, note.entity, names)),
        (RDF.type, OA.Annotation),
        (OA.hasTarget, iri(target)),
        (LTV.rejects if note.rejected else OA.hasBody, iri(note.entity)),
        (LTV.degree, number(note.degree)),
        (PROV.wasAttributedTo, LTV[note.maker]),
        (LTV.confidence, None if note.confidence is None else number(note.confidence)),
        *((LTV.mention, iri(f"{target}#char={start},{end}")) for start, end in note.spans),
    )
