"""Concepts as people meet them: by label, and by typing the start of a name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from linkedtv.errors import InputError, NotFoundError
from linkedtv.graph.queries import query
from linkedtv.graph.store import Store
from linkedtv.graph.terms import iris, is_true
from linkedtv.graph.vocabulary import LUMO, LUMOX
from linkedtv.knowledge.base import Entity
from linkedtv.knowledge.inference import Inference

_CACHED_LABELS = 200_000
_KIND_LABELS = {True: {"en": "Topic", "de": "Thema"}, False: {"en": "Category", "de": "Kategorie"}}
_MENTIONED = {"en": "mentioned", "de": "erwähnt"}
_SHORT_FORMS = {"lumo:": LUMO.address, "lumox:": LUMOX.address}


@dataclass(frozen=True)
class Suggestion:
    concept: str
    label: str
    kind: str
    """`topic`, `class` or `entity`."""
    type: str | None = None
    description: str | None = None


@dataclass(frozen=True)
class NamedClass:
    labels: dict[str, str]
    is_topic: bool


def in_language(labels: dict[str, str], lang: str) -> str:
    return labels.get(lang) or labels.get("en") or labels[min(labels)]


class Concepts:
    def __init__(self, store: Store, inference: Inference) -> None:
        self._store = store
        self._inference = inference
        self._generation = inference.generation
        self._labels: dict[str, dict[str, str]] = {}
        self._classes: dict[str, NamedClass] | None = None
        self._class_labels: dict[str, set[str]] = {}

    def labels(self, concepts: Iterable[str], lang: str = "en") -> dict[str, str]:
        self._forget_if_outdated()
        cache, wanted = self._labels, set(concepts)
        if missing := [concept for concept in wanted if concept not in cache]:
            found: dict[str, dict[str, str]] = defaultdict(dict)
            for concept, language, label in self._store.select(
                query("knowledge/labels.rq", concept=iris(missing))
            ):
                found[concept][language[:2]] = label
            for concept in missing:
                cache[concept] = found[concept] or self._inference.knowledge.describe(concept).labels
        return {concept: in_language(cache[concept], lang) for concept in wanted}

    def distinct_labels(self, concepts: Iterable[str], lang: str = "en") -> dict[str, str]:
        """For lists that mix both: the entity Football is told from the topic of that name."""
        classes = self.classes()
        if lang not in self._class_labels:
            self._class_labels[lang] = {in_language(named.labels, lang) for named in classes.values()}
        taken, mark = self._class_labels[lang], in_language(_MENTIONED, lang)
        return {
            concept: f"{label} ({mark})" if label in taken and concept not in classes else label
            for concept, label in self.labels(concepts, lang).items()
        }

    def classes(self) -> dict[str, NamedClass]:
        """The ontology's classes that can be someone's interest."""
        self._forget_if_outdated()
        if (classes := self._classes) is None:
            classes = {}
            with self._inference.workbench() as workbench:
                for name, language, label, topic in workbench.ask("named-classes.rq"):
                    classes.setdefault(name, NamedClass({}, is_true(topic))).labels[language[:2]] = label
            self._classes = classes
        return classes

    def resolve(self, spelling: str) -> str:
        """The concept that an IRI in any spelling, or an exact label, names."""
        spelling = spelling.strip()
        for prefix, namespace in _SHORT_FORMS.items():
            if spelling.startswith(prefix):
                spelling = namespace + spelling.removeprefix(prefix)
        if spelling.startswith(tuple(_SHORT_FORMS.values())) and spelling not in self.classes():
            raise NotFoundError(f"{spelling} is no class of the ontology, or too general to be an interest")
        if re.match(r"[\w.+-]+:\S", spelling):
            return self._inference.knowledge.canonical(spelling)
        for lang in ("en", "de"):
            for suggestion in self.suggest(spelling, lang):
                if suggestion.label.casefold() == spelling.casefold():
                    return suggestion.concept
        raise NotFoundError(
            f"no concept is called {spelling!r}; give its IRI, or a label that autocomplete offers"
        )

    def suggest(self, prefix: str, lang: str = "en", limit: int = 10) -> list[Suggestion]:
        """Topics and classes with a word that begins so, then entities; or what a pasted link names."""
        if re.match(r"https?://\S", prefix):
            try:
                return self._entity_suggestions([self._inference.knowledge.describe(prefix)], lang)
            except InputError:
                # The link is still being typed.
                return []
        start = " " + prefix.strip().casefold()
        labelled = (
            (in_language(named.labels, lang), name, named.is_topic) for name, named in self.classes().items()
        )
        matches = [match for match in labelled if start in " " + match[0].casefold()]
        matches.sort(
            key=lambda match: (" " + match[0].casefold() != start, not match[2], len(match[0]), match[1])
        )
        entities = self._inference.knowledge.suggest(prefix, lang, limit)
        suggestions = [
            Suggestion(
                name, label, "topic" if is_topic else "class", in_language(_KIND_LABELS[is_topic], lang)
            )
            for label, name, is_topic in matches[: max(limit - len(entities), (limit + 1) // 2)]
        ]
        return suggestions + self._entity_suggestions(entities[: limit - len(suggestions)], lang)

    def _entity_suggestions(self, entities: list[Entity], lang: str) -> list[Suggestion]:
        types = self.type_labels([entity.iri for entity in entities], lang)
        return [
            Suggestion(
                entity.iri, in_language(entity.labels, lang), "entity", types[entity.iri], entity.description
            )
            for entity in entities
        ]

    def type_labels(self, entities: list[str], lang: str = "en") -> dict[str, str | None]:
        """What each entity is, in a word or two."""
        typings = self._inference.typings(entities)
        labels = self.labels((name for typing in typings.values() for name in typing.classes), lang)
        return {
            entity: ", ".join(labels[name] for name in typing.classes[:2]) or None
            for entity, typing in typings.items()
        }

    def _forget_if_outdated(self) -> None:
        if self._generation != self._inference.generation or len(self._labels) > _CACHED_LABELS:
            self._generation, self._labels, self._classes = self._inference.generation, {}, None
            self._class_labels = {}
