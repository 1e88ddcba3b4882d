"""What sort of thing an entity is, as far as linking needs to know."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from importlib.resources import files

from pyoxigraph import NamedNode, RdfFormat, parse

from linkedtv.knowledge import layer as kinds
from linkedtv.knowledge.base import fame_in, types_in
from linkedtv.knowledge.iris import DBO, title_of
from linkedtv.knowledge.layer import Facts
from linkedtv.knowledge.names import key_of


class Sort(Enum):
    PERSON = auto()
    COUNTRY = auto()
    PLACE = auto()
    ORGANISATION = auto()
    WORK = auto()  # and whatever else likes to borrow common words for its name
    CONCEPT = auto()
    OTHER = auto()


_SORTS = {
    **dict.fromkeys(["Country", "Continent"], Sort.COUNTRY),
    "Person": Sort.PERSON,
    "Place": Sort.PLACE,
    **dict.fromkeys(["Organisation", "PeriodicalLiterature", "Website"], Sort.ORGANISATION),
    **dict.fromkeys(["Work", "Band", "Group", "FictionalCharacter", "MeanOfTransportation"], Sort.WORK),
    **dict.fromkeys(["Event", "Award", "Name", "Language", "EthnicGroup"], Sort.OTHER),
}
_WORK_QUALIFIER = re.compile(r"\b(film|song|album|band|series|novel|play|game|opera|comics|EP|book|musical)$")


@dataclass(frozen=True, slots=True)
class Traits:
    entity: str
    sort: Sort
    curated: bool
    fame: float
    title: str
    qualifier: str  # the key of "Georgia" in "Augusta, Georgia", or of "planet" in "Mercury (planet)"
    neighbours: frozenset[str]


def traits_of(entity: str, facts: Facts) -> Traits:
    title = title_of(entity)
    qualifier = title[:-1].partition(" (")[2] if title.endswith(")") else title.partition(", ")[2]
    links = (targets for kind, targets in facts.items() if kind[0] in (kinds.RELATION, kinds.WIKI_LINK))
    return Traits(
        entity,
        _sort(title, qualifier, facts),
        kinds.STARTER in facts,
        fame_in(facts),
        title,
        key_of(qualifier),
        frozenset().union(*links),
    )


def _sort(title: str, qualifier: str, facts: Facts) -> Sort:
    if starter := facts.get(kinds.STARTER):
        # Starter types come first, and are to be trusted over the imported ones.
        sort = _sort_of_class(facts[kinds.TYPE][0]) if facts.get(kinds.TYPE) else Sort.OTHER
        return Sort.CONCEPT if starter[0] == "concept" else Sort.OTHER if sort is Sort.CONCEPT else sort
    name = title.partition(" (")[0]
    if _is_defined_as_noun(name, facts):
        return Sort.CONCEPT
    if _WORK_QUALIFIER.search(qualifier):
        return Sort.WORK
    if sorts := [_sort_of_class(name) for name in types_in(facts)]:
        sort = min(sorts, key=lambda sort: sort.value)
        return Sort.OTHER if sort is Sort.CONCEPT and not name[1:].islower() else sort
    if ", " in title:
        return Sort.PLACE
    return Sort.CONCEPT if _reads_as_noun(name, facts) else Sort.OTHER


def _is_defined_as_noun(name: str, facts: Facts) -> bool:
    """DBpedia types `Bank` as a university, but its abstract gives it away: "A bank is ..."."""
    abstract = facts.get(kinds.ABSTRACT + "en", [""])[0]
    return f" {name.lower()}" in abstract.partition(" is ")[0][:120] and not name.islower()


def _reads_as_noun(name: str, facts: Facts) -> bool:
    """Wikipedia capitalises every word of a name, and German keeps a name where it translates a noun."""
    if not name[1:].islower():
        return False
    german = facts.get(kinds.LABEL + "de", [""])[0]
    abstract = facts.get(kinds.ABSTRACT + "en", [""])[0]
    translated = bool(german) and key_of(name) not in key_of(german).split()
    return " " in name or translated or f" {name.lower()}" in abstract


@cache
def _sort_of_class(name: str) -> Sort:
    if name in _SORTS:
        return _SORTS[name]
    parent = _parents().get(name)
    return _sort_of_class(parent) if parent else Sort.CONCEPT if name in _parents() else Sort.OTHER


@cache
def _parents() -> dict[str, str | None]:
    parents: dict[str, str | None] = {}
    for triple in parse((files("linkedtv.ontologies") / "dbpedia-classes.ttl").read_bytes(), RdfFormat.TURTLE):
        if isinstance(triple.subject, NamedNode) and isinstance(triple.object, NamedNode):
            name = triple.subject.value.removeprefix(DBO)
            parents.setdefault(name, None)
            if triple.predicate.value.endswith("#subClassOf"):
                parents[name] = triple.object.value.removeprefix(DBO)
    return parents
