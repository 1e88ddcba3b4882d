"""What is known about entities: the starter knowledge, with every import layered over it."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import log1p
from pathlib import Path

from linkedtv.knowledge import layer as kinds
from linkedtv.knowledge.iris import DBO, FOREIGN, WIKIDATA, entity_id, iri_of, title_of
from linkedtv.knowledge.layer import Facts, Layer, Name, StoredLayer
from linkedtv.knowledge.manifest import read_manifest
from linkedtv.knowledge.names import key_of
from linkedtv.knowledge.plausible_types import plausible_types
from linkedtv.knowledge.starter_layer import starter_layer

MAX_REDIRECTS = 8
_CACHED_ENTITIES = 4_000
# Layers add to these. Of any other kind of fact, the newest layer that has it wins.
_ADDED_UP = (kinds.RELATION, kinds.WIKI_LINK, kinds.INCOMING, kinds.NAMES, kinds.TWIN, kinds.SAME)
_STARTER_FAME = 4.0
_LARGEST_SELECTION = 10_000_000  # bytes of index: some 30,000 entities


@dataclass(frozen=True)
class Entity:
    iri: str
    known: bool
    labels: dict[str, str]
    description: str | None
    types: tuple[str, ...]
    relations: tuple[tuple[str, str], ...]


class KnowledgeBase:
    """A view of the folder as it was when opened. Threads may share it.

    `canonical`, `describe`, `superclasses` and `suggest` speak in IRIs. The other methods
    serve the linker, and speak in the ids of `iris`.
    """

    def __init__(self, folder: Path) -> None:
        files = list(read_manifest(folder))
        self._starter = starter_layer()
        self._stored = [StoredLayer(folder / file) for file in files]
        self._selections = [
            layer
            for file, layer in zip(files, self._stored, strict=True)
            if (folder / file).stat().st_size <= _LARGEST_SELECTION
        ]
        self._layers: list[Layer] = [self._starter, *self._stored]
        self._imported = lru_cache(_CACHED_ENTITIES)(self._read_imported)
        self.version = hashlib.sha256(" ".join([self._starter.digest, *files]).encode()).hexdigest()[:16]

    def close(self) -> None:
        for layer in self._stored:
            layer.close()

    def canonical(self, spelling: str) -> str:
        """The one IRI for any spelling of an entity. Raises InputError for what names none."""
        return iri_of(self.resolve(entity_id(spelling)))

    def describe(self, iri: str) -> Entity:
        entity = self.resolve(entity_id(iri))
        facts = self.facts(entity)
        labels = {
            kind[1:]: values[0] or title_of(entity)
            for kind, values in facts.items()
            if kind[0] == kinds.LABEL
        }
        texts = (
            facts.get(kind + lang) for lang in ("en", "de") for kind in (kinds.DESCRIPTION, kinds.ABSTRACT)
        )
        return Entity(
            iri=iri_of(entity),
            known=bool(facts),
            labels={"en": title_of(entity)} | labels,
            description=next((text[0] for text in texts if text), None),
            types=tuple(DBO + name for name in plausible_types(entity, facts)),
            relations=tuple(sorted(set(self._relations(entity, facts)))),
        )

    def superclasses(self, class_iri: str) -> tuple[str, ...]:
        """The direct parents that an imported ontology gives a class."""
        return tuple(sorted(set(self._imported(FOREIGN + class_iri).get(kinds.PARENT, ()))))

    def suggest(self, prefix: str, lang: str = "en", limit: int = 10) -> list[Entity]:
        """Entities with a name that begins so, the best known first."""
        key = key_of(prefix)
        if not key or limit < 1:
            return []
        found = (entity for layer in self._layers for entity in layer.completions(key, limit))
        pages = [
            page for page in dict.fromkeys(map(self.resolve, found)) if kinds.MEANING not in self.facts(page)
        ]
        pages.sort(key=lambda entity: -self._fit(entity, key, lang))
        return [self.describe(iri_of(entity)) for entity in pages[:limit]]

    def resolve(self, entity: str) -> str:
        """Follow redirects, and links from other editions towards the English one."""
        path = [entity]
        while len(path) <= MAX_REDIRECTS:
            facts = self._imported(path[-1])
            onward = facts.get(kinds.REDIRECT) or facts.get(kinds.SAME)
            if not onward:
                break
            step = min(onward, key=lambda target: target.startswith(FOREIGN))
            if step in path:
                return min(path[path.index(step) :])
            path.append(step)
        if path[-1].startswith(WIKIDATA):
            # With no English page, a German one says more than a number.
            return str(min(self._imported(path[-1]).get(kinds.TWIN, path[-1:])))
        return path[-1]

    def facts(self, entity: str) -> Facts:
        """All that is known of a resolved id, from every layer and edition."""
        imported = self._imported(entity)
        facts = dict(imported)
        for twin in self._twins(imported):
            for kind, values in self._imported(twin).items():
                if kind not in (kinds.SAME, kinds.REDIRECT, kinds.MEANING):
                    spelled = kind[0] == kinds.LABEL and not values[0]
                    facts.setdefault(kind, [title_of(twin)] if spelled else values)
        for starter in self._starter_rows.get(entity, ()):
            for kind, values in starter.items():
                # The starter's labels are the ones to show: "Georgia", not "Georgia (country)".
                facts[kind] = values if kind[0] == kinds.LABEL else [*values, *facts.get(kind, ())]
            facts.pop(kinds.MEANING, None)
        return facts

    def names(self, key: str) -> tuple[list[Name], bool]:
        """The names under a key, and whether longer keys begin with its words."""
        names: list[Name] = []
        continues = False
        for layer in self._layers:
            found, longer = layer.names(key)
            names += found
            continues |= longer
        return names, continues

    def starter_names(self, key: str) -> list[Name]:
        """Quick enough to ask for every part of a word."""
        return self._starter.names(key)[0]

    def keys(self, prefix: str, limit: int) -> list[str]:
        """Keys that begin so: all of them, unless there are `limit` or more."""
        return [key for layer in self._layers for key in layer.keys(prefix, limit)]

    def is_selected(self, entity: str) -> bool:
        """Whether a small import holds it. Somebody chose those entities, whereas DBpedia has everything."""
        return any(layer.facts(entity) for layer in self._selections)

    def is_given_name(self, word: str) -> bool:
        return any(layer.is_given_name(word) for layer in self._layers)

    @cached_property
    def _starter_rows(self) -> dict[str, list[Facts]]:
        """Starter facts by resolved id, since a dump may know a page under a newer title."""
        rows: dict[str, list[Facts]] = {}
        for entity, facts in self._starter.entities.items():
            rows.setdefault(self.resolve(entity), []).append(facts)
        return rows

    def _read_imported(self, entity: str) -> Facts:
        facts: Facts = {}
        for layer in self._stored:
            for kind, values in layer.facts(entity).items():
                facts[kind] = facts[kind] + values if kind in facts and kind[0] in _ADDED_UP else values
        return facts

    def _twins(self, facts: Facts) -> Iterator[str]:
        for twin in facts.get(kinds.TWIN, ()):
            yield from self._imported(twin).get(kinds.TWIN, ()) if twin.startswith(WIKIDATA) else [twin]

    def _relations(self, entity: str, facts: Facts) -> Iterator[tuple[str, str]]:
        for kind, targets in facts.items():
            if kind[0] == kinds.RELATION:
                relation = kind[1:] if ":" in kind else DBO + kind[1:]
                yield from (
                    (relation, iri_of(other)) for other in map(self.resolve, targets) if other != entity
                )

    def _fit(self, entity: str, key: str, lang: str) -> float:
        facts = self.facts(entity)
        label = key_of(facts.get(kinds.LABEL + lang, [""])[0] or title_of(entity))
        return (
            fame_in(facts)
            + _STARTER_FAME * (kinds.STARTER in facts)
            + 3 * label.startswith(key)
            + 3 * (label == key)
        )


def fame_in(facts: Facts) -> float:
    """About the logarithm of the links to an entity. Where nobody counted them, other signs stand in."""
    signs = sum(facts.get(kinds.INCOMING, ())) * 3 + sum(facts.get(kinds.NAMES, ())) * 5
    counted = max(facts.get(kinds.IN_LINKS, [0]))
    return max(log1p(counted), 1.2 * log1p(signs))
