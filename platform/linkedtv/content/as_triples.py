"""Spell a document as triples."""

from collections import defaultdict

from linkedtv.content.document import Annotation, Document, Part
from linkedtv.content.model import Chapter, Item
from linkedtv.graph.names import Names, digest
from linkedtv.graph.terms import Term, Triple, boolean, describe, iri, moment, number, text
from linkedtv.graph.vocabulary import DCT, LTV, MA, OA, PROV, RDF


def media_fragment(item: str, start: float, end: float | None) -> str:
    times = (f"{seconds:.3f}".rstrip("0").rstrip(".") for seconds in (start, end) if seconds is not None)
    return f"{item}#t={','.join(times)}"


def document_triples(document: Document, names: Names) -> list[Triple]:
    item, address = document.item, names.item(document.item.id)
    triples = _item_triples(item, address, document.source_digest) + _shot_triples(item, address)
    for part_id, part in document.parts.items():
        part_address = names.item(part_id)
        triples += _part_triples(part, part_id, iri(part_address), document.text_of(part))
        if isinstance(part, Chapter):
            triples += _chapter_triples(part, iri(part_address), address)
        for annotation in document.annotations.get(part_id, []):
            triples += _annotation_triples(annotation, part_address, names)
    return triples


def _optional(value: str | None) -> Term | None:
    return text(value) if value else None


def _part_triples(part: Part, part_id: str, subject: Term, body: str) -> list[Triple]:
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


def _item_triples(item: Item, address: str, source_digest: str) -> list[Triple]:
    return describe(
        iri(address),
        (RDF.type, MA.MediaResource),
        (MA.locator, _optional(item.media)),
        (LTV.image, _optional(item.image)),
        (DCT.issued, moment(item.published) if item.published else None),
        (LTV.expires, moment(item.expires) if item.expires else None),
        (LTV.sourceDigest, text(source_digest)),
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


def _shot_triples(item: Item, address: str) -> list[Triple]:
    together = defaultdict(list)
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
        iri(f"{names.base}annotation/{digest(target, note.entity)}"),
        (RDF.type, OA.Annotation),
        (OA.hasTarget, iri(target)),
        (LTV.rejects if note.rejected else OA.hasBody, iri(note.entity)),
        (LTV.degree, number(note.degree)),
        (PROV.wasAttributedTo, LTV[note.maker]),
        (LTV.confidence, None if note.confidence is None else number(note.confidence)),
        *((LTV.mention, iri(f"{target}#char={start},{end}")) for start, end in note.spans),
    )
