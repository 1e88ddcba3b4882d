"""Take back one edit, field by field, and keep what anyone has done since."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from linkedtv.content.document import Annotation, Document
from linkedtv.content.keeping import shared_seconds
from linkedtv.content.model import Chapter
from linkedtv.content.spans import moved_spans
from linkedtv.editing.rechaptering import rechapter
from linkedtv.editing.revising import Revising, surviving_id
from linkedtv.errors import ConflictError


def undo(revising: Revising, before: Document, after: Document) -> None:
    """The edit had turned `before` into `after`."""
    now = revising.document.fork()
    if rechaptered := _outline(before) != _outline(after):
        rechapter(revising, _earlier_chapters(before, after, now))
    else:
        _restore_fields(revising, before, after)
    texts, later_texts, parts = before.texts(), after.texts(), revising.document.parts
    decided_since = {entity for _, entity, _ in _stances(after) ^ _stances(now)} if rechaptered else set()
    for part_id in before.parts:
        if rechaptered and part_id not in parts:
            continue
        for entity, old, new in _changed_notes(before, after, part_id):
            if entity in decided_since:
                # That decision has followed its text, and stands.
                continue
            target = surviving_id(revising.document, part_id)
            stored = next((note for note in now.annotations.get(target, []) if note.entity == entity), None)
            if _stance(stored) == _stance(new):
                _restore_note(revising, target, entity, old, texts[part_id])
            elif not rechaptered and _stance(stored) != _stance(old) and _decided(old, new):
                raise _changed_since("annotation")
        if rechaptered and later_texts.get(part_id) != texts[part_id] == revising.text(part_id):
            _restore_suggestions(revising, before, part_id)
        _restore_work(revising, before, after, part_id)


def _changed_since(what: str) -> ConflictError:
    return ConflictError(
        f"this cannot be undone, because the {what} has been changed since; change it by hand"
    )


def _outline(document: Document) -> list[tuple[object, ...]]:
    return [(chapter.id, chapter.start, chapter.end) for chapter in document.item.chapters]


def _restore_fields(revising: Revising, before: Document, after: Document) -> None:
    later, parts = after.parts, revising.document.parts
    for part_id, part in before.parts.items():
        for name in ("title", "draft"):
            old, new = (getattr(version, name, None) for version in (part, later[part_id]))
            if old != new:
                if part_id not in parts or getattr(parts[part_id], name) not in (old, new):
                    raise _changed_since(name)
                revising.set_field(part_id, name, old)


def _earlier_chapters(before: Document, after: Document, now: Document) -> list[Chapter]:
    old, new, chapters = ({one.id: one for one in version.item.chapters} for version in (before, after, now))
    for chapter_id in old.keys() | new.keys():
        if old.get(chapter_id) == new.get(chapter_id):
            continue
        if chapter_id not in new:
            chapters[chapter_id] = old[chapter_id]
        elif chapter_id not in chapters:
            raise _changed_since("chapter")
        elif chapter_id not in old:
            if chapters.pop(chapter_id) != new[chapter_id]:
                raise _changed_since("chapter")
        else:
            fields = {
                name: value for name, value in old[chapter_id] if value != getattr(new[chapter_id], name)
            }
            if any(getattr(chapters[chapter_id], name) != getattr(new[chapter_id], name) for name in fields):
                raise _changed_since("chapter")
            chapters[chapter_id] = chapters[chapter_id].model_copy(update=fields)
    restored = sorted(chapters.values(), key=lambda chapter: chapter.start)
    if _defects(restored) > max(_defects(version.item.chapters) for version in (before, now)):
        raise _changed_since("running order")
    return restored


def _defects(chapters: list[Chapter]) -> int:
    empty = sum(shared_seconds(chapter, chapter) <= 0 for chapter in chapters)
    return empty + sum(shared_seconds(*pair) > 0 for pair in pairwise(chapters))


def _changed_notes(
    before: Document, after: Document, part_id: str
) -> Iterator[tuple[str, Annotation | None, Annotation | None]]:
    old, new = ({note.entity: note for note in side.annotations.get(part_id, [])} for side in (before, after))
    for entity in old.keys() | new.keys():
        if old.get(entity) != new.get(entity):
            yield entity, old.get(entity), new.get(entity)


def _stance(note: Annotation | None) -> object:
    """What people said. The linker's figures and the spans change by themselves."""
    return (note.degree, note.rejected, note.maker) if note and note.maker != "linker" else None


def _stances(document: Document) -> set[tuple[str, str, object]]:
    notes = ((part_id, note) for part_id, found in document.annotations.items() for note in found)
    return {(part_id, note.entity, stance) for part_id, note in notes if (stance := _stance(note))}


def _decided(*notes: Annotation | None) -> bool:
    return any(map(_stance, notes))


def _restore_note(
    revising: Revising, part_id: str, entity: str, old: Annotation | None, old_text: str
) -> None:
    text = revising.text(part_id)
    if text == old_text or _decided(old, revising.notes(part_id).get(entity)):
        revising.put(part_id, entity, old and replace(old, spans=moved_spans(old.spans, old_text, text)))


def _restore_suggestions(revising: Revising, before: Document, part_id: str) -> None:
    """The linker may have learned since, and an undo should bring no surprises."""
    suggested = {note.entity: note for note in before.annotations.get(part_id, []) if note.maker == "linker"}
    decided = {entity: note for entity, note in revising.notes(part_id).items() if note.maker != "linker"}
    revising.document.annotations[part_id] = list((suggested | decided).values())


def _restore_work(revising: Revising, before: Document, after: Document, part_id: str) -> None:
    for field, old in vars(before.work_on(part_id)).items():
        for member in old ^ getattr(after.work_on(part_id), field):
            # Other edits may rely on the mark that keeps an import from replacing the chapters.
            if (field, member) != ("edited", "chapters"):
                revising.mark(surviving_id(revising.document, part_id), field, member, member in old)
