"""Words as the text index spells them: lower case, without accents, stemmed by language."""

import unicodedata
from functools import cache

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from linkedtv.linking.languages import language_of

_STEMMERS = {"en": "english", "de": "german"}


def _folding() -> TextAnalyzerBuilder:
    return TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.lowercase()).filter(Filter.ascii_fold())


_PLAIN = _folding().build()
_STEMMING = {code: _folding().filter(Filter.stemmer(name)).build() for code, name in _STEMMERS.items()}

_KEPT_APART = {
    form: forms[0]
    for forms in map(
        str.split,
        (
            "animal animals",
            "university universities",
            "universal universally",
            "organic organics",
            "experiment experiments experimented experimenting",
            "important importance importantly",
            "international internationally internationals",
        ),
    )
    for form in forms
}
"""The English stemmer would take these for anime, universe, organ, experience, import and internal."""
_SHARED_STEMS = frozenset(_STEMMING["en"].analyze(" ".join(_KEPT_APART)))


def analyzer_for(lang: str | None) -> TextAnalyzer:
    """A query tries every stemmer, so text in any other language is found under the English one."""
    return _STEMMING.get((lang or "")[:2], _STEMMING["en"])


def composed(text: str) -> str:
    """A combining accent would split its word."""
    return unicodedata.normalize("NFC", text)


def plain_words(text: str) -> list[str]:
    return _PLAIN.analyze(composed(text))


def stems_in(text: str, lang: str | None) -> list[str]:
    stems = analyzer_for(lang).analyze(composed(text))
    if _SHARED_STEMS.isdisjoint(stems):
        return stems
    return [_KEPT_APART.get(word, stem) for word, stem in zip(plain_words(text), stems, strict=True)]


def stems_of(words: str) -> set[tuple[str, ...]]:
    """The words under each stemmer."""
    return {tuple(stems_in(words, code)) for code in _STEMMERS}


@cache
def stop_words(lang: str) -> frozenset[str]:
    return language_of("", lang).stop_words


def telling_words(text: str) -> list[str]:
    """Each word once, without the function words of the text's language unless there is nothing else."""
    words, stop = list(dict.fromkeys(plain_words(text))), language_of(text, None).stop_words
    return [word for word in words if word not in stop] or words
