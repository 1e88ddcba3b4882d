"""Concepts, and entity links for text."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from linkedtv.content.model import Language, Text
from linkedtv.engine import Engine
from linkedtv.knowledge.concepts import Suggestion
from linkedtv.knowledge.workbench import Typing
from linkedtv.linking.linker import Mention
from linkedtv.records import Id, Record
from linkedtv.web.callers import ADMINS, ANYONE, EDITORS
from linkedtv.web.routes import MEGABYTE, route


class TextToLink(Record):
    id: Id | None = None
    text: Text
    lang: Language | None = None


class SuggestOptions(Record):
    q: str = Field(min_length=1, max_length=500, description="The start of a name, or a link")
    lang: Language = "en"
    top: int = Field(10, ge=1, le=50)


@dataclass(frozen=True)
class Candidate:
    entity: str
    confidence: float


@dataclass(frozen=True)
class TypedMention:
    start: int
    end: int
    text: str
    entity: str
    label: str
    kind: Literal["name", "concept"]
    types: list[str]
    classes: list[str]
    confidence: float
    salience: float
    degree: float
    candidates: list[Candidate]


@dataclass(frozen=True)
class LinkedText:
    id: str | None
    mentions: list[TypedMention]


@dataclass(frozen=True)
class LinkedTexts:
    texts: list[LinkedText]


@dataclass(frozen=True)
class Suggestions:
    concepts: list[Suggestion]


@route("POST", "/annotate", EDITORS, max_bytes=16 * MEGABYTE, batch_of="text")
def annotate_texts(
    engine: Engine, body: Annotated[list[TextToLink], Field(max_length=2000, fail_fast=True)]
) -> LinkedTexts:
    """Link one text or an array, and store nothing. Offsets count code points."""
    linked = [engine.link(entry.text, entry.lang) for entry in body]
    typings = engine.inference.typings({mention.entity for mentions in linked for mention in mentions})
    texts = []
    for entry, mentions in zip(body, linked, strict=True):
        labels = engine.concepts.labels((mention.entity for mention in mentions), (entry.lang or "en")[:2])
        typed = [_typed(found, entry.text, labels[found.entity], typings[found.entity]) for found in mentions]
        texts.append(LinkedText(entry.id, typed))
    return LinkedTexts(texts)


def _typed(found: Mention, text: str, label: str, typing: Typing) -> TypedMention:
    return TypedMention(
        start=found.start,
        end=found.end,
        text=text[found.start : found.end],
        entity=found.entity,
        label=label,
        kind=found.kind,
        types=typing.specific_types,
        classes=typing.classes,
        confidence=round(found.confidence, 3),
        salience=round(found.salience, 3),
        degree=round(found.degree, 3),
        candidates=[Candidate(entity, round(confidence, 3)) for entity, confidence in found.candidates],
    )


@route("GET", "/concepts", ANYONE)
def suggest_concepts(engine: Engine, params: SuggestOptions) -> Suggestions:
    """Complete a name to topics, classes and entities."""
    return Suggestions(engine.concepts.suggest(params.q, params.lang[:2], params.top))


@route("POST", "/knowledge/refresh", ADMINS)
def refresh_knowledge(engine: Engine) -> None:
    """Take up newly imported knowledge: the facts of entities in use, and all that follows from them."""
    engine.reopen_knowledge()
