"""Link text with DBpedia Spotlight."""

from bisect import bisect_left
from contextlib import suppress
from itertools import accumulate

import requests

from linkedtv.errors import InputError, UnavailableError
from linkedtv.folder import DataFolder
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.linking.guidance import Guidance
from linkedtv.linking.languages import language_of
from linkedtv.linking.linker import Linker, Mention
from linkedtv.linking.salience import Occurrence, degree_of, saliences_of
from linkedtv.linking.settings import LinkingSettings
from linkedtv.live.answers import Answers
from linkedtv.live.manners import USER_AGENT, Manners
from linkedtv.live.settings import LiveSettings

Resource = tuple[int, str, str, float]
"""Spotlight's offset, the words, the entity and the confidence."""

_CONCEPT_SPECIFICITY = 0.5


class SpotlightLinker(Linker):
    """While Spotlight fails, the built-in linker answers, so no import is lost."""

    def __init__(
        self, knowledge: KnowledgeBase, pipeline: str | None, folder: DataFolder, settings: LiveSettings
    ) -> None:
        super().__init__(knowledge, pipeline, guess_names=LinkingSettings.load(folder).guess_names)
        self._knowledge = knowledge
        self._settings = settings
        self._manners = Manners("DBpedia Spotlight")
        service = f"{settings.spotlight_url} {settings.spotlight_confidence}"
        self._answers = Answers(folder.cache / "live.sqlite", service, settings.live_cache_days)

    def link(self, text: str, lang: str | None = None, guidance: Guidance | None = None) -> list[Mention]:
        lang = lang or language_of(text, None).code.replace("xx", "en")
        question = f"{lang} {text}"
        if (resources := self._answers.get(question) if text.strip() else []) is None:
            try:
                resources = self._manners.call(lambda: self._ask(text, lang))
            except UnavailableError:
                return super().link(text, lang, guidance)
            self._answers.keep({question: resources})
        return _mentions(text, self._placed(text, resources, guidance or Guidance()))

    def _ask(self, text: str, lang: str) -> list[Resource]:
        response = requests.post(
            str(self._settings.spotlight_url).replace("{lang}", lang),
            {"text": text, "confidence": str(self._settings.spotlight_confidence)},
            headers={"Accept": "application/json", "User-Agent": USER_AGENT},
            timeout=self._settings.live_timeout_seconds,
        )
        response.raise_for_status()
        answer = response.json()
        if len(answer["@text"].strip()) < len(text.strip()):
            raise ValueError("the answer covers only part of the text")
        return [
            (int(found["@offset"]), found["@surfaceForm"], found["@URI"], float(found["@similarityScore"]))
            for found in answer.get("Resources", [])
        ]

    def _placed(self, text: str, resources: list[Resource], guidance: Guidance) -> list[Resource]:
        """In code points, where Spotlight counts UTF-16 units, and without what editors reject."""
        units = [0, *accumulate(1 + (ord(letter) > 0xFFFF) for letter in text)]
        placed, end = [], 0
        for offset, words, spelling, confidence in sorted(resources):
            start = bisect_left(units, offset)
            with suppress(InputError):
                choice = (words, self._knowledge.canonical(spelling))
                rejected = guidance.rejected.get(choice, 0) > guidance.accepted.get(choice, 0)
                if start >= end and text.startswith(words, start) and not rejected:
                    placed.append((start, *choice, confidence))
                    end = start + len(words)
        return placed


def _mentions(text: str, placed: list[Resource]) -> list[Mention]:
    words = len(text.split())
    occurrences = [
        Occurrence(entity, start * words // len(text), _CONCEPT_SPECIFICITY if said.islower() else 1.0)
        for start, said, entity, _ in placed
    ]
    salience = saliences_of(occurrences, words)
    surest = dict(sorted((entity, confidence) for _, _, entity, confidence in placed))
    return [
        Mention(
            *(start, start + len(said), entity, "concept" if said.islower() else "name"),
            *(confidence, salience[entity], degree_of(salience[entity], surest[entity])),
        )
        for start, said, entity, confidence in placed
    ]
