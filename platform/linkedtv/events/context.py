"""Contexts as graph data. Words that a client chooses freely stay in the accounts database."""

from collections.abc import Iterable, Mapping

from linkedtv.accounts.database import Database
from linkedtv.accounts.viewers import Viewer
from linkedtv.graph.names import digest

FACTORS = "https://w3id.org/linkedtv/context/"
KNOWN_VALUES = {
    "company": ("alone", "with_company", "partner", "family", "children", "friends"),
    "time_of_day": ("morning", "afternoon", "evening", "night"),
    "day": ("weekday", "weekend"),
    "device": ("tv", "computer", "tablet", "phone"),
    "mood": ("happy", "relaxed", "curious", "tired", "sad", "stressed"),
}

Words = Mapping[str, str | bool]


class Contexts:
    """A factor is one name with one value, such as company = alone. A situation is a set of factors."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def factors(self, viewer: Viewer, words: Words) -> dict[str, tuple[str, str]]:
        """The IRI of each factor, with its name and value."""
        pairs = [(name, str(value).lower()) for name, value in words.items()]
        return {self._factor(viewer, name, value): (name, value) for name, value in pairs}

    def situation(self, viewer: Viewer, factors: Iterable[str]) -> str:
        return f"{viewer.iri}/situation/{digest(*sorted(factors))}"

    def remember(self, viewer: Viewer, factors: Mapping[str, tuple[str, str]]) -> None:
        free = [
            (factor, viewer.key, *words)
            for factor, words in factors.items()
            if not factor.startswith(FACTORS)
        ]
        if free:
            self._database.run_many(
                "INSERT INTO context_factors VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", free
            )

    def words(self, viewer: Viewer) -> dict[str, tuple[str, str]]:
        """The name and value behind every factor that this viewer's observations can hold."""
        known = {
            f"{FACTORS}{name}/{value}": (name, value)
            for name, values in KNOWN_VALUES.items()
            for value in values
        }
        free = self._database.rows(
            "SELECT iri, name, value FROM context_factors WHERE viewer = ?", viewer.key
        )
        return known | {factor: (name, value) for factor, name, value in free}

    def _factor(self, viewer: Viewer, name: str, value: str) -> str:
        if value in KNOWN_VALUES.get(name, ()):
            return f"{FACTORS}{name}/{value}"
        return f"{viewer.iri}/factor/{self._database.keyed_hash(viewer.key, name, value)}"
