"""A document's annotations as W3C Web Annotation JSON-LD and as NIF, and its chapters as WebVTT."""

import html
import json
from collections.abc import Iterator
from typing import Any

from pyoxigraph import RdfFormat, parse, serialize

from linkedtv.content.as_triples import annotation_address, media_fragment
from linkedtv.content.document import Annotation, Document, Span
from linkedtv.content.model import MAX_SECONDS, Chapter
from linkedtv.graph.names import Names, digest
from linkedtv.graph.terms import Term, Triple, describe, iri, number, text
from linkedtv.graph.vocabulary import LTV, PROV, RDF, XSD, Namespace

NIF = Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
ITS = Namespace("http://www.w3.org/2005/11/its/rdf#")

_QUOTED_CONTEXT = 32
_AGENT_TYPES = {"linker": "Software", "source": "Organization", "editor": "Person"}


def _standing(document: Document, part_id: str) -> list[Annotation]:
    notes = (note for note in document.annotations.get(part_id, []) if not note.rejected)
    return sorted(notes, key=lambda note: (note.spans, note.entity))


def web_annotations(document: Document, names: Names, *, with_editors: bool) -> str:
    """One collection. Each annotation targets its chapter, the chapter's seconds, and each mention."""
    address, texts = names.item(document.item.id), document.texts()
    annotations = [
        {
            "id": annotation_address(names.item(part_id), note.entity, names),
            "type": "Annotation",
            "motivation": "tagging",
            "body": {"type": "SpecificResource", "source": note.entity, "purpose": "tagging"},
            "target": [
                names.item(part_id),
                *([_seconds(address, part)] if isinstance(part, Chapter) else []),
                *(_mention(names.item(part_id), texts[part_id], span) for span in note.spans),
            ],
            "creator": _creator(note, names, with_editors),
            "ltv:degree": note.degree,
        }
        | ({} if note.confidence is None else {"ltv:confidence": note.confidence})
        for part_id, part in document.parts.items()
        for note in _standing(document, part_id)
    ]
    collection: dict[str, Any] = {
        "@context": ["http://www.w3.org/ns/anno.jsonld", {"ltv": LTV.address}],
        "id": f"{address}#annotations",
        "type": "AnnotationCollection",
        "label": document.item.title or document.item.id,
        "total": len(annotations),
    }
    if annotations:
        page = {"id": f"{address}#annotations-1", "type": "AnnotationPage", "startIndex": 0}
        collection["first"] = page | {"items": annotations}
    return json.dumps(collection, ensure_ascii=False, indent=2) + "\n"


def _creator(note: Annotation, names: Names, with_editors: bool) -> dict[str, str]:
    if with_editors and note.editor:
        return {"id": f"{names.base}editor/{digest(note.editor)}", "type": "Person", "nickname": note.editor}
    return {"id": LTV.address + note.maker, "type": _AGENT_TYPES[note.maker]}


def _seconds(programme: str, chapter: Chapter) -> dict[str, Any]:
    selector = {
        "type": "FragmentSelector",
        "conformsTo": "http://www.w3.org/TR/media-frags/",
        "value": media_fragment("", chapter.start, chapter.end).removeprefix("#"),
    }
    return {"type": "SpecificResource", "source": programme, "selector": selector}


def _mention(part: str, body: str, span: Span) -> dict[str, Any]:
    start, end = span
    quote = {
        "type": "TextQuoteSelector",
        "exact": body[start:end],
        "prefix": body[max(start - _QUOTED_CONTEXT, 0) : start],
        "suffix": body[end : end + _QUOTED_CONTEXT],
    }
    position = {"type": "TextPositionSelector", "start": start, "end": end}
    return {"type": "SpecificResource", "source": part, "selector": [position, quote]}


def nif(document: Document, names: Names) -> str:
    """Turtle, with a context for each text. An annotation without a mention has no place in NIF."""
    triples = [
        line
        for part_id, body in document.texts().items()
        if body
        for line in _nif_triples(names.item(part_id), body, _standing(document, part_id))
    ]
    prefixes = {"nif": NIF, "itsrdf": ITS, "prov": PROV, "ltv": LTV, "xsd": XSD}
    turtle = serialize(
        parse("\n".join(triples), RdfFormat.N_TRIPLES),
        format=RdfFormat.TURTLE,
        prefixes={prefix: namespace.address for prefix, namespace in prefixes.items()},
    )
    return (turtle or b"").decode()


def _nif_triples(address: str, body: str, notes: list[Annotation]) -> Iterator[Triple]:
    def string(start: int, end: int, *statements: tuple[Term, Term | None]) -> list[Triple]:
        indexes = [Term(f"{text(str(index))}^^{XSD.nonNegativeInteger}") for index in (start, end)]
        bounds = zip((NIF.beginIndex, NIF.endIndex), indexes, strict=True)
        return describe(
            iri(f"{address}#char={start},{end}"), (RDF.type, NIF.RFC5147String), *statements, *bounds
        )

    yield from string(0, len(body), (RDF.type, NIF.Context), (NIF.isString, text(body)))
    for note in notes:
        for start, end in note.spans:
            yield from string(
                start,
                end,
                (RDF.type, NIF.Phrase),
                (NIF.referenceContext, iri(f"{address}#char=0,{len(body)}")),
                (NIF.anchorOf, text(body[start:end])),
                (ITS.taIdentRef, iri(note.entity)),
                (ITS.taConfidence, None if note.confidence is None else number(note.confidence)),
                (PROV.wasAttributedTo, LTV[note.maker]),
            )


def webvtt_chapters(document: Document) -> str:
    """A last chapter without an end runs to the last subtitle or, without any, for as long as an item can."""
    last = max((cue.end for cue in document.item.cues), default=0)
    blocks = ["WEBVTT"]
    for place, chapter in enumerate(document.item.chapters, 1):
        end = chapter.end or (last if last > chapter.start else MAX_SECONDS)
        title = html.escape(" ".join((chapter.title or "").split()) or str(place), quote=False)
        name = str(place) if "-->" in str(chapter.id) else chapter.id
        blocks.append(f"{name}\n{vtt_time(chapter.start)} --> {vtt_time(end)}\n{title}")
    return "\n\n".join(blocks) + "\n"


def vtt_time(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
