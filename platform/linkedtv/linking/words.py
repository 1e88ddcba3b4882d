"""Text as words, each with what its letters and its place in the sentence say about it."""

import re
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from linkedtv.knowledge.names import key_of
from linkedtv.linking.languages import Language

if TYPE_CHECKING:
    from spacy.tokens import Doc

# Longer runs without a space are addresses or data, and slow to tokenize.
_LONGEST_CHUNK = 80
_MOST_LEXEMES = 200_000
_CHUNKS = re.compile(r"\S+|\n\s*").finditer
# spaCy leaves German compounds such as "US-Präsident" whole, and some marks on their words.
_PIECES = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f\xad]|[.'’&](?=[^\W_]))*+(?:(?<!\w{6})\.)?|.").finditer
# Most chunks need no tokenizer. A short word before a full stop may be an abbreviation, and does.
_PLAIN = re.compile(r'([("“]?)(\d++(?:[.,]\d++)++|[^\W_]++)([,;:)"”]?|(?<=[a-z]{5})\.)').fullmatch
_NEEDS_TOKENIZER = re.compile(r"[.'’&]|\d,").search
_POSSESSIVE = re.compile(r"['’][sS]$").search
_LOWER_IN_HEADLINES = frozenset(
    ["a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"]
)
_ADDRESS = re.compile(r"://|^www\.|\w@\w").search


class Gap(IntEnum):
    """What parts a word from the one before it."""

    SPACE = 0
    HYPHEN = 1
    LINE = 2
    COMMA = 3
    MARK = 4
    QUOTE = 5
    SENTENCE = 6


class Case(IntEnum):
    LOWER = 0
    CAPITAL = 1
    INITIAL = 2  # a capital that the start of a sentence, or a headline, explains
    NONE = 3  # in text that has capitals only, or none


@dataclass(slots=True, eq=False)
class Form:
    """One spelling in one language. Its occurrences share it, so that it can key a cache by identity."""

    text: str
    key: str
    case: Case
    stop: bool
    inner_keys: tuple[str, ...]  # its keys inside a name
    stems: tuple[str, ...]  # its other keys at the end of a name
    possessive: bool
    bare_key: str  # without a possessive ending
    all_keys: tuple[str, ...]


@dataclass(slots=True)
class Word:
    start: int
    end: int
    form: Form
    gap: Gap
    case: Case


_GAPS = {
    **dict.fromkeys("-‐‑", Gap.HYPHEN),
    **dict.fromkeys('"“„«»‘‚', Gap.QUOTE),
    **dict.fromkeys(".!?:…", Gap.SENTENCE),
    ",": Gap.COMMA,
}
_tokenizing = threading.Lock()


def read_words(text: str, language: Language) -> list[Word]:
    with _tokenizing:
        _tokenizer(language.code)  # whatever the text, so that a server's first word loads it for good
    words: list[Word] = []
    gap, space = Gap.SENTENCE, Gap.SPACE
    for chunk in _CHUNKS(text):
        offset = chunk.start()
        for start, end, part in _parts(chunk[0], language):
            if isinstance(part, Form):
                words.append(Word(offset + start, offset + end, part, gap, part.case))
                gap = space
            elif part > gap:
                gap = part
    _discount_capitals(words, text, language)
    return words


@lru_cache(100_000)
def _parts(chunk: str, language: Language) -> tuple[tuple[int, int, Form | Gap], ...]:
    if chunk[0] == "\n":
        return ((0, 0, Gap.SENTENCE if chunk.count("\n") > 1 else Gap.LINE),)
    if len(chunk) > _LONGEST_CHUNK or _ADDRESS(chunk) or chunk == "-":
        return ((0, 0, Gap.MARK),)
    if chunk.isalnum():
        return ((0, len(chunk), _form(chunk, language) or Gap.MARK),)
    return tuple(
        (start, end, _form(chunk[start:end], language) or _GAPS.get(chunk[start], Gap.MARK))
        for start, end in _tokens(chunk, language)
    )


def _tokens(chunk: str, language: Language) -> Iterator[tuple[int, int]]:
    if plain := _PLAIN(chunk):
        yield from (plain.span(group) for group in (1, 2, 3) if plain[group])
        return
    if not _NEEDS_TOKENIZER(chunk):
        yield from (piece.span() for piece in _PIECES(chunk))
        return
    with _tokenizing:
        # spaCy stores words as UTF-8, which has no form for half of a surrogate pair.
        tokens = _tokenizer(language.code)(chunk.encode(errors="replace").decode())
        starts = [token.idx for token in tokens if not token.idx or not _is_clitic(token.text)]
        if len(tokens.vocab) > _MOST_LEXEMES:
            _tokenizer.cache_clear()
    for start, end in pairwise([*starts, len(chunk)]):
        yield from (piece.span() for piece in _PIECES(chunk, start, end))


def _is_clitic(token: str) -> bool:
    return token.lower().replace("’", "'") in ("'s", "n't", "'re", "'ve", "'ll", "'d", "'m")


@cache
def _tokenizer(code: str) -> Callable[[str], Doc]:
    import spacy

    blank = spacy.blank(code)
    # Word shapes and the like are slow to compute, and not needed.
    blank.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
    return blank.make_doc


@lru_cache(100_000)
def _form(text: str, language: Language) -> Form | None:
    key = key_of(text)
    if not key:
        return None
    case = Case.LOWER if text == text.lower() else Case.CAPITAL
    acronym = len(text) > 1 and text.isupper()
    bare = text.lower().replace("’", "'").partition("'")[0]
    stop = not acronym and (bare in language.stop_words or key in language.before_verbs or key == "and")
    possessive = bool(_POSSESSIVE(text))
    stems = (key[:-1],) if possessive else language.stems(key)
    inner_keys, bare_key = language.declensions(key), stems[0] if possessive else key
    return Form(text, key, case, stop, inner_keys, stems, possessive, bare_key, inner_keys + stems)


def _discount_capitals(words: list[Word], text: str, language: Language) -> None:
    """Mark the words whose case says nothing about whether they are names."""
    uncased = text.islower() or text.isupper()
    breaks = (Gap.SENTENCE, Gap.LINE)
    starts = [at for at, word in enumerate(words) if word.gap in breaks]
    for start, end in pairwise([*starts, len(words)]):
        line = words[start:end]
        if uncased or (len(line) > 2 and text[line[0].start : line[-1].end].isupper()):
            for word in line:
                word.form, word.case = _form(word.form.text.lower(), language) or word.form, Case.NONE
        elif _is_headline(line) and language.code == "en":
            for word in line:
                word.case = Case.INITIAL if word.case else word.case
        elif line[0].case:
            line[0].case = Case.INITIAL
    cased = [word for word in words if word.case]
    capitalised = {word.form.bare_key for word in cased if word.case is Case.CAPITAL and not word.form.stop}
    for word in cased:
        if word.case is Case.INITIAL and word.form.bare_key in capitalised:
            word.case = Case.CAPITAL


def _is_headline(line: list[Word]) -> bool:
    return len(line) > 4 and all(word.case or word.form.key in _LOWER_IN_HEADLINES for word in line)
