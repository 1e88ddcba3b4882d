"""Keep mentions on their words when a text changes."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from linkedtv.content.document import Span


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def occurrences(words: str, text: str) -> list[Span]:
    """Where the words stand by themselves or, failing that, within longer ones."""
    escaped = re.escape(words)
    found = list(re.finditer(rf"(?<!\w){escaped}(?!\w)", text)) or re.finditer(escaped, text)
    return [match.span() for match in found] if words else []


def moved_spans(spans: tuple[Span, ...], old_text: str, text: str) -> tuple[Span, ...]:
    """The second "Paris" of the old text becomes the second of the new, or the last if there are fewer."""
    if text == old_text:
        return spans
    moved = set()
    for start, end in spans:
        words = old_text[start:end]
        if found := occurrences(words, text):
            moved.add(found[min(bisect_left(occurrences(words, old_text), (start, end)), len(found) - 1)])
    return tuple(sorted(moved))
