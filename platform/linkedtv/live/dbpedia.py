"""Ask a DBpedia endpoint about entities of published content that the index lacks."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

from linkedtv.batches import batches
from linkedtv.errors import InputError, UnavailableError
from linkedtv.folder import DataFolder
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change
from linkedtv.graph.terms import address_of, iris
from linkedtv.graph.vocabulary import DBR, RDF, RDFS
from linkedtv.knowledge.base import Entity, KnowledgeBase
from linkedtv.knowledge.inference import Inference
from linkedtv.live.answers import Answers
from linkedtv.live.manners import USER_AGENT, Manners
from linkedtv.live.settings import LiveSettings

Fact = tuple[str, str, str]
"""A predicate, its value and the value's language."""

_ENTITIES_PER_QUERY = 50


class LiveKnowledge(KnowledgeBase):
    """`describe` reads only answers that are already here, so what a viewer types never leaves the machine."""

    def __init__(self, folder: DataFolder, settings: LiveSettings) -> None:
        super().__init__(folder.knowledge)
        self._settings = settings
        self._manners = Manners("The DBpedia endpoint")
        self._answers = Answers(
            folder.cache / "live.sqlite", str(settings.dbpedia_endpoint), settings.live_cache_days
        )
        self.version += f" {settings.dbpedia_endpoint}"

    def describe(self, iri: str) -> Entity:
        entity = super().describe(iri)
        facts = None if entity.known else self._answers.get(entity.iri, however_old=True)
        return self._with_facts(entity, facts) if facts else entity

    def fetch(self, entities: Iterable[str]) -> bool:
        """Returns whether anything new was learned. An outage leaves the rest as they are."""
        describe_locally = super().describe
        missing = (
            entity
            for entity in sorted(entities)
            if entity.startswith(DBR.address)
            and not describe_locally(entity).known
            and self._answers.get(entity) is None
        )
        learned = False
        with suppress(UnavailableError):
            for batch in batches(missing, _ENTITIES_PER_QUERY):
                found = self._complete_facts(batch)
                self._answers.keep(found)
                learned |= any(found.values())
        return learned

    def _complete_facts(self, entities: list[str]) -> dict[str, list[Fact]]:
        """A cut-off answer is never used: the question is halved, and a lone entity stays unknown."""
        if (found := self._manners.call(lambda: self._ask(entities))) is not None:
            return found
        half = len(entities) // 2
        return self._complete_facts(entities[:half]) | self._complete_facts(entities[half:]) if half else {}

    def _ask(self, entities: list[str]) -> dict[str, list[Fact]] | None:
        endpoint = SPARQLWrapper(str(self._settings.dbpedia_endpoint), returnFormat=JSON, agent=USER_AGENT)
        endpoint.setMethod(POST)
        endpoint.setTimeout(self._settings.live_timeout_seconds)
        endpoint.setQuery(query("live/facts.rq", entity=iris(entities)))
        try:
            result = endpoint.query()
        except SPARQLWrapperException as error:
            raise ConnectionError(type(error).__name__) from error
        with result.response as response:
            answer: Any = result.convert()
        rows = answer["results"]["bindings"]
        capped = len(rows) >= int(response.headers.get("X-SPARQL-MaxRows", len(rows) + 1))
        if capped or response.status == 206 or "X-SQL-State" in response.headers:
            return None
        found: dict[str, list[Fact]] = {entity: [] for entity in entities}
        for row in rows:
            found[row["entity"]["value"]].append(
                (row["predicate"]["value"], row["value"]["value"], row["value"].get("xml:lang", ""))
            )
        return found

    def _with_facts(self, entity: Entity, facts: list[Fact]) -> Entity:
        labels, comments, types, relations = {}, {}, set(), set()
        for predicate, value, language in facts:
            if predicate == address_of(RDFS.label):
                labels[language] = value
            elif predicate == address_of(RDFS.comment):
                comments[language] = value
            else:
                # DBpedia holds some invalid IRIs.
                with suppress(InputError):
                    if predicate == address_of(RDF.type):
                        types.add(self.canonical(value))
                    else:
                        relations.add((self.canonical(predicate), self.canonical(value)))
        description = comments.get("en") or comments.get("de")
        return Entity(
            entity.iri,
            True,
            entity.labels | labels,
            description,
            tuple(sorted(types)),
            tuple(sorted(relations)),
        )


class LiveInference(Inference):
    """Fetches before it publishes."""

    def publish(self, entities: set[str], change: Change) -> Change:
        if isinstance(self.knowledge, LiveKnowledge) and self.knowledge.fetch(entities):
            # The workbench may remember them as unknown.
            self.reset()
        return super().publish(entities, change)
