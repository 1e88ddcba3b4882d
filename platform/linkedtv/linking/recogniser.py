"""A second opinion from a trained spaCy pipeline: which words are names, and which are nouns."""

import threading
from functools import cached_property
from typing import TYPE_CHECKING

from linkedtv.errors import UnavailableError
from linkedtv.linking.senses import Sense
from linkedtv.linking.spotting import Document, Spot
from linkedtv.linking.traits import Sort
from linkedtv.linking.words import Case

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Span

# A pipeline needs about 1 GB for 100,000 characters, so it reads long texts in parts.
_PART = 10_000
_NOUNS = ("NOUN", "PROPN", "X", "")
_PEOPLE = ("PERSON", "PER")
_SORTS = {
    **dict.fromkeys(_PEOPLE, (Sort.PERSON,)),
    **dict.fromkeys(["GPE", "LOC", "FAC"], (Sort.PLACE, Sort.COUNTRY)),
    "ORG": (Sort.ORGANISATION,),
}


class Recogniser:
    def __init__(self, pipeline: str) -> None:
        self._pipeline = pipeline
        self._lock = threading.Lock()

    def judge(self, spots: list[Spot], document: Document) -> None:
        """Adjust the spots. Text in another language than the pipeline's, or without case, is left alone."""
        with self._lock:
            if self._nlp.lang != document.language.code:
                return
            names, no_nouns = self._read(document.text)
        document.surnames.update(
            offset for offset, (start, _, label) in names.items() if label in _PEOPLE and offset > start
        )
        for spot in spots:
            first, last = document.words[spot.first], document.words[spot.last]
            if first.case is not Case.NONE:
                name = names.get(first.start) or names.get(last.start)
                noun = last.start not in no_nouns
                spot.adjust([_fit(sense, (first.start, spot.end), name, noun) for sense in spot.senses])

    @cached_property
    def _nlp(self) -> Language:
        import spacy

        try:
            return spacy.load(self._pipeline, exclude=["parser", "lemmatizer"])
        except (OSError, ValueError) as error:
            raise UnavailableError(
                f"the spaCy pipeline {self._pipeline!r} cannot be loaded; "
                "install it, name the folder that holds its config.cfg, or unset the setting"
            ) from error

    def _read(self, text: str) -> tuple[dict[int, tuple[int, int, str]], set[int]]:
        """The name around each token's offset, and the offsets of tokens that are no nouns."""
        names: dict[int, tuple[int, int, str]] = {}
        no_nouns: set[int] = set()
        text = text.encode(errors="replace").decode()
        for offset in range(0, len(text), _PART):
            with self._nlp.memory_zone():
                tokens = self._nlp(text[offset : offset + _PART])
                no_nouns.update(offset + token.idx for token in tokens if token.pos_ not in _NOUNS)
                for name in tokens.ents:
                    start, end = _bounds(name)
                    found = (offset + start, offset + end, name.label_)
                    names.update((offset + token.idx, found) for token in name)
        return names, no_nouns


def _bounds(name: Span) -> tuple[int, int]:
    core = [token for token in name if not token.is_stop] or list(name)
    return core[0].idx, core[-1].idx + len(core[-1])


def _fit(sense: Sense, span: tuple[int, int], name: tuple[int, int, str] | None, noun: bool) -> float:
    if sense.traits.sort is Sort.CONCEPT:
        return -2.0 if not noun or (name and name[2] in _SORTS) else 0.0
    if not name or name[:2] != span:
        return -1.0
    return 1.5 if sense.traits.sort in _SORTS.get(name[2], ()) else 0.5
