"""The stretch of a text that shows best why it was found. It stays plain text, with offsets."""

from collections.abc import Set

from linkedtv.search.results import Snippet
from linkedtv.search.words import analyzer_for, stems_in

LENGTH = 220
_LEAD = 50
_MOST_READ = 200_000
_MOST_MARKS = 200


def snippet_of(text: str, lang: str | None, stems: Set[str]) -> tuple[Snippet, int | None]:
    """Also the offset in `text` of the first marked word."""
    found = _occurrences(text[:_MOST_READ], lang, stems)

    def variety(place: int) -> int:
        return len(
            {stem for _, end, stem in found[place : place + 20] if end < found[place][0] + LENGTH - _LEAD}
        )

    anchor = found[max(range(len(found)), key=variety)][0] if found else None
    earliest = min((anchor or 0) - _LEAD, len(text) - LENGTH)
    start = text.find(" ", earliest, anchor) + 1 or anchor if anchor and earliest > 0 else 0
    end = start + LENGTH
    if end < len(text) and (space := text.rfind(" ", end - _LEAD, end)) > 0:
        end = space
    before, after = "… " * (start > 0), " …" * (end < len(text))
    shift = len(before) - start
    marks = [(first + shift, last + shift) for first, last, _ in found if start <= first and last <= end]
    return Snippet(before + text[start:end] + after, marks), anchor


def _occurrences(text: str, lang: str | None, stems: Set[str]) -> list[tuple[int, int, str]]:
    tokens = analyzer_for(lang).pre_tokenize(text).tokens if stems else []
    spelled = zip(tokens, stems_in(text, lang) if tokens else [], strict=False)
    found = [(token.char_offset_from, token.char_offset_to, stem) for token, stem in spelled if stem in stems]
    return found[:_MOST_MARKS]
