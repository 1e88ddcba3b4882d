"""What related content is wanted for: a part of an item, a position in a programme, or live text."""

from dataclasses import dataclass

from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError
from linkedtv.graph.queries import query
from linkedtv.graph.terms import iris
from linkedtv.search.text_index import Texts

AROUND_SECONDS = 60
MOST_CHARACTERS = 6000


@dataclass(frozen=True)
class Subject:
    text: str
    lang: str | None
    degrees: dict[str, float]
    """By concept."""
    programme: str | None = None
    """The id of the item that it belongs to, which is not related to itself."""


def live_subject(engine: Engine, text: str, lang: str | None, programme: str | None = None) -> Subject:
    text = text[-MOST_CHARACTERS:]
    return Subject(
        text, lang, {mention.entity: mention.degree for mention in engine.link(text, lang)}, programme
    )


def published_subject(texts: Texts, item_id: str, position: float | None) -> Subject:
    """A position picks the chapter, and within it the cues around that moment."""
    index = texts.index
    if (row := index.row_of_id.get(item_id)) is None:
        raise NotFoundError(f"{item_id!r} is not a published item or chapter")
    chapters = sorted(index.chapters_of.get(row, ()), key=lambda chapter: index.card(chapter).start or 0)
    if chapters and position is not None:
        begun = [chapter for chapter in chapters if (index.card(chapter).start or 0) <= position]
        row, chapters = (begun or chapters[:1])[-1], []
    card, passage = index.card(row), texts.passage(row)
    spoken = "" if position is None else passage.spoken(position - AROUND_SECONDS, position + AROUND_SECONDS)
    openings = (texts.passage(chapter).text[: MOST_CHARACTERS // len(chapters)] for chapter in chapters)
    text = "\n.".join([card.title or "", spoken or passage.text, *openings])
    columns, degrees = index.degrees_of(row)
    concepts = dict(zip((index.concepts[column] for column in columns), degrees.tolist(), strict=True))
    return Subject(text[:MOST_CHARACTERS], card.lang, concepts, card.programme or card.id)


def draft_subject(engine: Engine, item_id: str, position: float | None) -> Subject:
    owners = engine.store.select(query("content/owners.rq", unit=iris([engine.names.item(item_id)])))
    document = engine.library.get(owners[0][1] or item_id if owners else item_id)
    part = document.parts[item_id]
    parts = list(document.parts.values()) if part is document.item else [part]
    if position is not None and part is document.item and (chapters := document.item.chapters):
        parts = [([chapter for chapter in chapters if chapter.start <= position] or chapters[:1])[-1]]
    bodies = document.texts()
    text = "\n.".join(
        f"{one.title or ''}\n.{bodies[str(one.id)][: MOST_CHARACTERS // len(parts)]}" for one in parts
    )
    notes = (note for one in parts for note in document.annotations.get(str(one.id), []))
    degrees = {note.entity: note.degree for note in notes if not note.rejected}
    return Subject(text, part.lang or document.item.lang, degrees, document.item.id)
