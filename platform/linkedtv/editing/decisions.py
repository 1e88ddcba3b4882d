"""Accept, reject, add and weigh annotations."""

from dataclasses import replace

from linkedtv.content.document import Annotation, Span
from linkedtv.content.spans import occurrences, overlaps
from linkedtv.editing.operations import AcceptAll, Annotate, ClashError, Decide, SetDegree, Verdict, expect
from linkedtv.editing.revising import Revising, surviving_id
from linkedtv.errors import ConflictError, TooLargeError

MOST_ANNOTATIONS = 2000


def verdict_of(note: Annotation) -> Verdict:
    return "rejected" if note.rejected else "suggested" if note.maker == "linker" else "accepted"


def decide(revising: Revising, edit: Decide) -> str:
    part_id, note = _find(revising, edit.chapter, edit.entity)
    wanted = f"{edit.op}ed"
    expect("verdict", edit.was, verdict_of(note), wanted)
    if verdict_of(note) != wanted:
        revising.decide(part_id, replace(note, rejected=edit.op == "reject"))
    return part_id


def accept_all(revising: Revising, edit: AcceptAll) -> str:
    part_id = surviving_id(revising.document, edit.chapter)
    for each in [part_id] if edit.chapter else revising.document.parts:
        for note in revising.notes(each).values():
            if note.maker == "linker" and (note.confidence or 0) >= edit.threshold:
                revising.decide(each, note)
    return part_id


def set_degree(revising: Revising, edit: SetDegree) -> str:
    """To weigh a suggestion is to accept it."""
    part_id, note = _find(revising, edit.chapter, edit.entity)
    if note.rejected and edit.was is not None:
        raise ClashError("degree", edit.degree, "rejected")
    expect("degree", edit.was, note.degree, edit.degree)
    revising.decide(part_id, replace(note, degree=edit.degree, rejected=False))
    return part_id


def annotate(revising: Revising, edit: Annotate) -> str:
    part_id, entity = surviving_id(revising.document, edit.chapter), revising.canonical(edit.entity)
    spans: list[Span] = []
    if edit.words:
        part_id, span = _find_words(revising, part_id, edit.words, edit.start or 0)
        spans = [span]
        _free_words(revising, part_id, span, entity)
    notes = revising.notes(part_id)
    if entity not in notes and len(notes) >= MOST_ANNOTATIONS:
        raise TooLargeError(f"a chapter takes at most {MOST_ANNOTATIONS:,} annotations; split it")
    note = notes.get(entity) or Annotation(entity, 1.0, "editor")
    spans += [span for span in note.spans if not overlaps(span, spans)]
    degree = note.degree if edit.degree is None else edit.degree
    revising.decide(part_id, replace(note, degree=degree, spans=tuple(sorted(spans)), rejected=False))
    return part_id


def _free_words(revising: Revising, part_id: str, span: Span, entity: str) -> None:
    """Words mean one thing. An entity that loses its last mention to another was wrong."""
    for note in revising.notes(part_id).values():
        if note.entity != entity and not note.rejected and overlaps(span, note.spans):
            if rest := tuple(other for other in note.spans if not overlaps(other, [span])):
                revising.put(part_id, note.entity, replace(note, spans=rest))
            elif span in note.spans or note.maker != "linker":
                revising.decide(part_id, replace(note, rejected=True))
            else:
                # "York" within "New York" says nothing against York elsewhere.
                revising.put(part_id, note.entity, None)


def _nearby(revising: Revising, part_id: str) -> list[str]:
    """The part, then its neighbours: another editor may just have moved the text there."""
    ids = list(revising.document.parts)
    place = ids.index(part_id)
    return [part_id, *ids[place + 1 : place + 2], *ids[max(place - 1, 0) : place]]


def _find(revising: Revising, chapter: str | None, spelling: str) -> tuple[str, Annotation]:
    entity = revising.canonical(spelling)
    for part_id in _nearby(revising, surviving_id(revising.document, chapter)):
        if note := revising.notes(part_id).get(entity):
            return part_id, note
    raise ConflictError(f"entity: the chapter has no annotation with {entity}; load it again, or add one")


def _find_words(revising: Revising, part_id: str, words: str, start: int) -> tuple[str, Span]:
    if revising.text(part_id).startswith(words, start):
        return part_id, (start, start + len(words))
    for near in _nearby(revising, part_id):
        if found := occurrences(words, revising.text(near)):
            return near, min(found, key=lambda span: abs(span[0] - start))
    raise ConflictError(f"words: the chapter's text does not hold {words!r}; load it again")
