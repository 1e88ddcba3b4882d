"""Complete a name with DBpedia Lookup, for editors who look for an entity that the index lacks."""

import html
import re
from contextlib import suppress

import requests

from linkedtv.engine import Engine
from linkedtv.errors import InputError, UnavailableError
from linkedtv.knowledge.concepts import Suggestion
from linkedtv.live.answers import Answers
from linkedtv.live.manners import USER_AGENT, Manners
from linkedtv.live.settings import LiveSettings

_MATCHES = 10
_PATIENCE_SECONDS = 3


class Lookup:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._settings = settings = LiveSettings.load(engine.folder)
        self._manners = Manners("DBpedia Lookup")
        self._answers = Answers(
            engine.folder.cache / "live.sqlite", str(settings.dbpedia_lookup_url), settings.live_cache_days
        )

    def filled_up(self, suggestions: list[Suggestion], words: str, limit: int) -> list[Suggestion]:
        """The local suggestions, then Lookup's where it is set and there is room."""
        found = {suggestion.concept: suggestion for suggestion in suggestions}
        if self._settings.dbpedia_lookup_url and len(found) < limit:
            for spelling, label, kind, description in self._matches(words):
                with suppress(InputError):
                    entity = self._engine.knowledge.canonical(spelling)
                    found.setdefault(
                        entity, Suggestion(entity, label, "entity", kind or None, description or None)
                    )
        return list(found.values())[:limit]

    def _matches(self, words: str) -> list[list[str]]:
        if (matches := self._answers.get(words)) is None:
            try:
                matches = self._manners.call(lambda: self._ask(words))
            except UnavailableError:
                return []
            self._answers.keep({words: matches})
        return list(matches)

    def _ask(self, words: str) -> list[list[str]]:
        response = requests.get(
            str(self._settings.dbpedia_lookup_url),
            {"query": words, "format": "JSON_RAW", "maxResults": str(_MATCHES)},
            headers={"User-Agent": USER_AGENT},
            timeout=min(self._settings.live_timeout_seconds, _PATIENCE_SECONDS),
        )
        response.raise_for_status()
        return [
            [
                match["resource"][0],
                *(_plain(match.get(name) or [""]) for name in ("label", "typeName", "comment")),
            ]
            for match in response.json()["docs"]
        ]


def _plain(values: list[str]) -> str:
    return html.unescape(re.sub(r"</?B>", "", values[0]))
