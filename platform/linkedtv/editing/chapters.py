"""Add, split, merge, move and rename chapters."""

import secrets
from math import inf

from linkedtv.content.document import Document
from linkedtv.content.keeping import shared_seconds
from linkedtv.content.model import Chapter
from linkedtv.editing.operations import AddChapter, Merge, Move, Rename, Split, expect
from linkedtv.editing.rechaptering import rechapter
from linkedtv.editing.revising import Revising, surviving_id
from linkedtv.errors import ConflictError, InputError

# Each operation returns the id of the part to look at next.


def add(revising: Revising, edit: AddChapter) -> str:
    chapters = revising.document.item.chapters
    following = next((chapter.start for chapter in chapters if chapter.start > edit.start), None)
    end = following if edit.end is None else edit.end
    if end is not None and end <= edit.start:
        raise InputError(f"end: the chapter must end after its start at {edit.start:g} s")
    added = _new_chapter(revising.document, start=edit.start, end=end, title=edit.title or None)
    if taken := next((chapter for chapter in chapters if shared_seconds(chapter, added) > 0), None):
        raise ConflictError(f"that time belongs to the chapter {taken.title or taken.id!r}; split it instead")
    rechapter(revising, [*chapters, added])
    return str(added.id)


def split(revising: Revising, edit: Split) -> str:
    """Where no chapter holds the second, one begins there."""
    document = revising.document
    chapters = document.item.chapters
    if not chapters and edit.at > 0:
        chapters = [_new_chapter(document, start=0, title=document.item.title)]
    whole = next((chapter for chapter in chapters if chapter.start <= edit.at < (chapter.end or inf)), None)
    if whole is None:
        return add(revising, AddChapter(op="add", start=edit.at, title=edit.title))
    if whole.start == edit.at:
        return str(whole.id)
    text, cut = whole.text or "", edit.offset or len(whole.text or "")
    first = whole.model_copy(update={"end": edit.at, "text": text[:cut].rstrip() or None})
    fields = {"title": edit.title or None, "text": text[cut:].lstrip() or None, "lang": whole.lang}
    second = _new_chapter(document, start=edit.at, end=whole.end, kind=whole.kind, **fields)
    rechapter(revising, [*(chapter for chapter in chapters if chapter is not whole), first, second])
    return str(second.id)


def merge(revising: Revising, edit: Merge) -> str:
    document = revising.document
    chapters = document.item.chapters
    place, next_place = sorted(_place_of(document, chapter_id) for chapter_id in (edit.chapter, edit.other))
    first, second = chapters[place], chapters[next_place]
    if next_place > place + 1:
        raise ConflictError("another chapter lies between the two; merge neighbours")
    if first is not second:
        texts = filter(None, map(document.text_of, (first, second)))
        fields: dict[str, object] = {
            "end": first.end and second.end and max(first.end, second.end),
            "title": first.title or second.title,
            "text": "\n\n".join(texts) if first.text or second.text else None,
            "entities": None if None in (first.entities, second.entities) else [],
        }
        rechapter(revising, [*chapters[:place], first.model_copy(update=fields), *chapters[next_place + 1 :]])
    return str(first.id)


def move(revising: Revising, edit: Move) -> str:
    chapters = list(revising.document.item.chapters)
    place = _place_of(revising.document, edit.chapter)
    chapter = chapters[place]
    stored = getattr(chapter, edit.edge)
    expect(edit.edge, edit.was, stored, edit.to)
    if stored == edit.to:
        return str(chapter.id)
    chapters[place] = chapter.model_copy(update={edit.edge: edit.to})
    beside, facing, step = (place - 1, "end", -1) if edit.edge == "start" else (place + 1, "start", 1)
    if 0 <= beside < len(chapters):
        touch = getattr(chapters[beside], facing)
        if touch == stored or step * (edit.to - touch) > 0:
            chapters[beside] = chapters[beside].model_copy(update={facing: edit.to})
    if emptied := next((one for one in chapters if one.end is not None and one.end <= one.start), None):
        raise InputError(
            f"to: nothing would be left of the chapter {emptied.title or emptied.id!r}; merge it instead"
        )
    rechapter(revising, chapters)
    return str(chapter.id)


def rename(revising: Revising, edit: Rename) -> str:
    part_id = surviving_id(revising.document, edit.chapter)
    stored = revising.document.parts[part_id].title or ""
    expect("title", edit.was, stored, edit.title)
    if stored != edit.title:
        revising.set_field(part_id, "title", edit.title or None)
        revising.mark(part_id, "edited", "title")
        revising.relink(part_id)
    return part_id


def _new_chapter(document: Document, **fields: object) -> Chapter:
    # Random, so that it never takes over the events of a chapter that has gone.
    return Chapter.model_validate({"id": f"{document.item.id[:400]}-{secrets.token_hex(4)}", **fields})


def _place_of(document: Document, chapter_id: str) -> int:
    ids, surviving = [chapter.id for chapter in document.item.chapters], surviving_id(document, chapter_id)
    if surviving not in ids:
        raise InputError(f"chapter: {chapter_id!r} is the item itself; name one of its chapters")
    return ids.index(surviving)
