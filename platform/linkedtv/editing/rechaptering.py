"""Give a document other chapters, so that decisions and enrichments follow their text."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

from linkedtv.content.document import Annotation, Document, Span
from linkedtv.content.keeping import hand_on_work, heir_of, shared_seconds
from linkedtv.content.model import Chapter
from linkedtv.content.spans import moved_spans, occurrences
from linkedtv.editing.revising import Revising
from linkedtv.errors import TooLargeError

MOST_CHAPTERS = 2000


def rechapter(revising: Revising, chapters: Iterable[Chapter]) -> None:
    """Text that has changed its chapter is linked again."""
    old = revising.document
    new = revising.document = old.fork(chapters=sorted(chapters, key=lambda chapter: chapter.start))
    if len(new.item.chapters) > MOST_CHAPTERS:
        raise TooLargeError(f"an item takes at most {MOST_CHAPTERS:,} chapters; merge some")
    hand_on_work(old, new, set(old.parts))
    revising.mark(new.item.id, "edited", "chapters")
    moves = _TextMoves(old, new)
    arrived: dict[str, list[Annotation]] = defaultdict(list)
    for part_id in moves.changed:
        for note in new.annotations.pop(part_id, []):
            if note.maker != "linker":
                for target, spans in moves.follow(part_id, note).items():
                    arrived[target].append(replace(note, spans=tuple(sorted(spans))))
    for part_id, notes in arrived.items():
        for note in notes:
            revising.put(part_id, note.entity, _joined(revising.notes(part_id).get(note.entity), note))
    for part_id in moves.changed & moves.texts.keys():
        revising.relink(part_id)


def _joined(one: Annotation | None, other: Annotation) -> Annotation:
    """A chapter is about whatever one of its halves was accepted to be about."""
    if one is None:
        return other
    strongest = max(one, other, key=lambda note: (note.maker == "editor", not note.rejected, note.degree))
    spans = {span for note in (one, other) if note.rejected == strongest.rejected for span in note.spans}
    return replace(strongest, spans=tuple(sorted(spans)))


class _TextMoves:
    """Where the words of each part have gone: exactly by their cue, or else by looking for them."""

    def __init__(self, old: Document, new: Document) -> None:
        self._old, self._new = old, new
        self._old_texts, self.texts = old.texts(), new.texts()
        self.changed = {
            part_id
            for part_id in self._old_texts.keys() | self.texts.keys()
            if self._old_texts.get(part_id) != self.texts.get(part_id)
        }
        self._old_layouts = {
            part_id: _layout(old, part_id) for part_id in self.changed & set(self._old_texts)
        }
        self._places = {
            cue: (part_id, offset)
            for part_id in self.changed & self.texts.keys()
            for offset, cue in _layout(new, part_id)
        }

    def follow(self, part_id: str, note: Annotation) -> dict[str, list[Span]]:
        found: dict[str, list[Span]] = defaultdict(list)
        for span in note.spans:
            if place := self._by_cue(part_id, span) or self._by_words(part_id, span):
                found[place[0]].append(place[1])
        if found:
            return found
        return {part_id if part_id in self.texts else heir_of(self._old.parts[part_id], self._new): []}

    def _by_cue(self, part_id: str, span: Span) -> tuple[str, Span] | None:
        if not (layout := self._old_layouts[part_id]):
            return None
        offset, cue = layout[bisect_right(layout, span[0], key=lambda entry: entry[0]) - 1]
        if cue not in self._places:
            return None
        target, new_offset = self._places[cue]
        start, end = span[0] - offset + new_offset, span[1] - offset + new_offset
        whole = self.texts[target][start:end] == self._old_texts[part_id][span[0] : span[1]]
        return (target, (start, end)) if whole else None

    def _by_words(self, part_id: str, span: Span) -> tuple[str, Span] | None:
        old_text, old_part, parts = self._old_texts[part_id], self._old.parts[part_id], self._new.parts
        near = [
            target
            for target in self.texts
            if target in self.changed and shared_seconds(old_part, parts[target]) > 0
        ]
        for target in near:
            # A merged text holds the old one, and the old one holds each half of a split.
            text = self.texts[target]
            shift = text.find(old_text) if old_text in text else -old_text.find(text)
            if (old_text in text or text in old_text) and 0 <= span[0] + shift <= span[1] + shift <= len(
                text
            ):
                return target, (span[0] + shift, span[1] + shift)
        for target in near:
            if occurrences(old_text[span[0] : span[1]], self.texts[target]):
                return target, moved_spans((span,), old_text, self.texts[target])[0]
        return None


def _layout(document: Document, part_id: str) -> list[tuple[int, int]]:
    """The offset and the identity of each cue in a part's text. Forks of a document share their cues."""
    part = document.parts[part_id]
    cues = [] if part.text else [cue for cue in document.cues_of(part) if cue.text]
    return list(zip(accumulate((len(cue.text) + 1 for cue in cues), initial=0), map(id, cues), strict=False))
