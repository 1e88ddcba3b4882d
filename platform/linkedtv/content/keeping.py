"""Carry editors' work on chapters, titles and enrichments over to a new import of an item."""

from dataclasses import replace
from math import inf

from linkedtv.content.document import Document, Part, Work
from linkedtv.content.model import Chapter


def keep_editors_work(document: Document, earlier: Document, *, proposed: bool) -> None:
    """`proposed` says that the source has no chapters, so that any in `document` are our own guess."""
    item, edited = document.item, earlier.work_on(earlier.item.id).edited
    old_parts = earlier.parts
    worked_on = {part_id for part_id in old_parts if _has_work(earlier, part_id)}
    chapters = item.chapters
    if "chapters" in edited or (proposed and worked_on - {item.id}):
        chapters = _editors_chapters(document, earlier)
    fields = {"chapters": [chapter.model_copy(update=_kept(earlier, chapter)) for chapter in chapters]}
    document.item = item.model_copy(update=fields | _kept(earlier, item))
    document.annotations = {
        part_id: document.annotations.get(part_id, earlier.annotations.get(part_id, []))
        for part_id in document.parts
    }
    hand_on_work(earlier, document, worked_on)


def hand_on_work(earlier: Document, document: Document, part_ids: set[str]) -> None:
    """Give `document` the work on these parts. That of a chapter which has gone passes to its heir."""
    parts, old_parts = document.parts, earlier.parts
    document.work = {part_id: earlier.work_on(part_id) for part_id in part_ids & parts.keys()}
    for gone in part_ids - parts.keys():
        heir = heir_of(old_parts[gone], document)
        own, inherited = document.work_on(heir), earlier.work_on(gone)
        document.work[heir] = Work(
            own.edited, own.enrichments | inherited.enrichments, own.replaces | inherited.replaces | {gone}
        )
    for part_id, work in document.work.items():
        document.work[part_id] = replace(work, replaces=work.replaces.difference(parts))


def shared_seconds(one: Part, other: Part) -> float:
    """An item spans all of its time."""
    spans = [
        (part.start, part.end or inf) if isinstance(part, Chapter) else (0, inf) for part in (one, other)
    ]
    return min(end for _, end in spans) - max(start for start, _ in spans)


def heir_of(gone: Part, document: Document) -> str:
    """The chapter that has most of its time now, or else the item."""
    best = max(document.item.chapters, key=lambda chapter: shared_seconds(gone, chapter), default=None)
    return str(best.id) if best and shared_seconds(gone, best) > 0 else document.item.id


def _has_work(document: Document, part_id: str) -> bool:
    decided = any(note.maker == "editor" for note in document.annotations.get(part_id, []))
    return decided or document.work_on(part_id) != Work()


def _kept(earlier: Document, part: Part) -> dict[str, object]:
    fields = earlier.work_on(str(part.id)).edited & {"title", "draft"}
    return {name: getattr(earlier.parts[str(part.id)], name) for name in fields}


def _editors_chapters(document: Document, earlier: Document) -> list[Chapter]:
    """The editors' boundaries stand. The source may still retitle a chapter, or add some where none is."""
    offered = {chapter.id: chapter for chapter in document.item.chapters}
    kept = [_described_anew(old, offered.pop(old.id, None)) for old in earlier.item.chapters]
    merged_away = {part_id for work in earlier.work.values() for part_id in work.replaces}
    added = [
        chapter
        for chapter in offered.values()
        if chapter.id not in merged_away and all(shared_seconds(chapter, old) <= 0 for old in kept)
    ]
    for chapter in kept:
        if chapter.entities is None or not document.annotations.get(str(chapter.id)):
            document.annotations.pop(str(chapter.id), None)
    return sorted(kept + added, key=lambda chapter: chapter.start)


def _described_anew(old: Chapter, offered: Chapter | None) -> Chapter:
    if offered is None:
        return old
    if (offered.start, offered.end) == (old.start, old.end):
        return offered
    return old.model_copy(update={"title": offered.title, "url": offered.url})
