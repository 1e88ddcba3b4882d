"""Read a query: which of its words name concepts, and which are only words."""

from collections import defaultdict
from dataclasses import dataclass

from linkedtv.engine import Engine
from linkedtv.knowledge.concepts import NamedClass
from linkedtv.search.concept_words import ConceptWords
from linkedtv.search.words import composed, plain_words, stems_of, telling_words
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Numbers

MOST_WORDS = 32
_LONGEST_LABEL = 4


@dataclass(frozen=True)
class Meaning:
    """Some words of a query, and the concepts that they may stand for."""

    words: frozenset[str]
    concepts: tuple[str, ...]
    is_name: bool


@dataclass(frozen=True)
class Reading:
    text: str
    words: list[str]
    meanings: list[Meaning]
    namesakes: list[Numbers]
    """For each word, the columns of the concepts that have it in their name."""

    @property
    def concepts(self) -> list[str]:
        return list(dict.fromkeys(concept for meaning in self.meanings for concept in meaning.concepts))

    @property
    def other_words(self) -> list[str]:
        return [word for word in self.words if not any(word in meaning.words for meaning in self.meanings)]


class _ClassNames:
    def __init__(self, engine: Engine) -> None:
        self._concepts = engine.concepts
        self._made: tuple[dict[str, NamedClass], dict[tuple[str, ...], list[str]]] = ({}, {})

    def named(self, words: list[str]) -> list[str]:
        """The classes with this label in any language; or else with its singular or plural."""
        classes = self._concepts.classes()
        if self._made[0] is not classes:
            collected = defaultdict(list)
            for name, named in classes.items():
                for label in named.labels.values():
                    collected[tuple(plain_words(label))].append(name)
            self._made = (classes, dict(collected))
        by_label, (*first, last) = self._made[1], words
        forms = (last + "s", last.removesuffix("s"), last + "n", last + "e", last.removesuffix("n"))
        for form in (last, *forms):
            if (found := by_label.get((*first, form))) and stems_of(form) & stems_of(last):
                return found
        return []


def read_query(engine: Engine, index: Index, text: str) -> Reading:
    text = composed(text)
    words = telling_words(text)[:MOST_WORDS]
    found = _classes(engine, plain_words(text)[:MOST_WORDS]) + _entities(engine, text) if words else []
    meanings: dict[frozenset[str], Meaning] = {}
    for meaning in sorted(found, key=lambda meaning: -len(meaning.words)):
        if same := meanings.get(meaning.words):
            concepts = tuple(dict.fromkeys(same.concepts + meaning.concepts))
            meanings[meaning.words] = Meaning(meaning.words, concepts, same.is_name and meaning.is_name)
        elif meaning.words.intersection(words) and not any(meaning.words & taken for taken in meanings):
            meanings[meaning.words] = meaning
    namesakes = [engine.feature(ConceptWords).columns(index, word) for word in words]
    return Reading(text, words, list(meanings.values()), namesakes)


def _classes(engine: Engine, words: list[str]) -> list[Meaning]:
    names = engine.feature(_ClassNames)
    return [
        Meaning(frozenset(words[start:end]), tuple(classes), False)
        for start in range(len(words))
        for end in range(start + 1, min(start + _LONGEST_LABEL, len(words)) + 1)
        if (classes := names.named(words[start:end]))
    ]


def _entities(engine: Engine, text: str) -> list[Meaning]:
    """A query is too short to show its language, and people type names without capitals."""
    return [
        Meaning(
            frozenset(plain_words(spelling[mention.start : mention.end])),
            (mention.entity,),
            mention.kind == "name",
        )
        for spelling, lang in dict.fromkeys([(text, "en"), (text.title(), "en"), (text.title(), "de")])
        for mention in engine.link(spelling, lang)
    ]
