"""Text in, entity mentions out."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from linkedtv.knowledge.base import KnowledgeBase, fame_in
from linkedtv.knowledge.iris import iri_of
from linkedtv.knowledge.layer import CURATED, STARTER
from linkedtv.knowledge.names import key_of
from linkedtv.linking.guidance import Guidance


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    entity: str
    kind: Literal["name", "concept"]
    confidence: float
    salience: float
    degree: float
    candidates: tuple[tuple[str, float], ...] = ()


class Linker:
    def __init__(self, knowledge: KnowledgeBase, pipeline: str | None = None) -> None:
        self._knowledge = knowledge

    def link(self, text: str, lang: str | None = None, guidance: Guidance | None = None) -> list[Mention]:
        words = list(re.finditer(r"\w+", text))
        found, at = [], 0
        while at < len(words):
            for last in range(min(at + 4, len(words) - 1), at - 1, -1):
                start, end = words[at].start(), words[last].end()
                if entity := self._best(text[start:end]):
                    found.append((start, end, entity))
                    at = last
                    break
            at += 1
        counts = Counter(entity for _, _, entity in found)
        return [
            Mention(start, end, iri_of(entity), "concept" if concept else "name", 0.8, salience, salience)
            for start, end, entity in found
            for salience in [counts[entity] / max(counts.values())]
            for concept in ["concept" in self._knowledge.facts(entity).get(STARTER, ())]
        ]

    def _best(self, surface: str) -> str | None:
        named = surface[0].isupper() and " " in surface and surface.istitle()
        entities = {
            self._knowledge.resolve(name.entity)
            for name in self._knowledge.names(key_of(surface))[0]
            if named or (name.source == CURATED and name.spelling in (surface, surface.lower()))
        }
        return max(sorted(entities), key=lambda entity: fame_in(self._knowledge.facts(entity)), default=None)
