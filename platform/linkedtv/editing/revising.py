"""A document under an editor's hands, with what every operation needs."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from linkedtv.content.annotating import Link, link_part
from linkedtv.content.document import Annotation, Document
from linkedtv.errors import ConflictError


def surviving_id(document: Document, part_id: str | None) -> str:
    """The id of a part, or of the one that it was merged into."""
    if part_id is None or part_id in document.parts:
        return part_id or document.item.id
    for heir, work in document.work.items():
        if part_id in work.replaces:
            return heir
    raise ConflictError(f"{document.item.id!r} has no chapter {part_id!r}; load it again")


@dataclass
class Revising:
    document: Document
    editor: str | None
    link: Link
    canonical: Callable[[str], str]

    def notes(self, part_id: str) -> dict[str, Annotation]:
        return {note.entity: note for note in self.document.annotations.get(part_id, [])}

    def put(self, part_id: str, entity: str, note: Annotation | None) -> None:
        notes = self.notes(part_id) | {entity: note}
        self.document.annotations[part_id] = [kept for kept in notes.values() if kept]

    def decide(self, part_id: str, note: Annotation) -> None:
        self.put(part_id, note.entity, replace(note, maker="editor", editor=self.editor))

    def text(self, part_id: str) -> str:
        return self.document.text_of(self.document.parts[part_id])

    def relink(self, part_id: str) -> None:
        link_part(self.document, self.document.parts[part_id], self.text(part_id), self.link)

    def set_field(self, part_id: str, name: str, value: object) -> None:
        item = self.document.item
        update = {name: value}
        if part_id != item.id:
            chapters = [
                part.model_copy(update=update) if part.id == part_id else part for part in item.chapters
            ]
            update = {"chapters": chapters}
        self.document.item = item.model_copy(update=update)

    def mark(self, part_id: str, field: str, member: str, present: bool = True) -> None:
        """Add to, or take from, one of the sets of a part's `Work`."""
        work = self.document.work_on(part_id)
        members = getattr(work, field) | {member} if present else getattr(work, field) - {member}
        self.document.work[part_id] = replace(work, **{field: members})
