"""What sort of thing an entity is, as far as linking needs to know."""

import re
from collections.abc import Container
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import chain

from linkedtv.knowledge import layer as kinds
from linkedtv.knowledge.base import fame_in
from linkedtv.knowledge.iris import title_of
from linkedtv.knowledge.layer import Facts
from linkedtv.knowledge.names import LEGAL_FORMS, key_of
from linkedtv.knowledge.plausible_types import class_parents, is_defined_as_noun, lineage, types_in


class Sort(Enum):
    PERSON = auto()
    COUNTRY = auto()
    PLACE = auto()
    ORGANISATION = auto()
    WORK = auto()  # and whatever else likes to borrow common words for its name
    VEHICLE = auto()
    CONCEPT = auto()
    OTHER = auto()


_SORTS = {
    **dict.fromkeys(["Country", "Continent"], Sort.COUNTRY),
    "Person": Sort.PERSON,
    "Place": Sort.PLACE,
    **dict.fromkeys(["Organisation", "PeriodicalLiterature", "Website"], Sort.ORGANISATION),
    **dict.fromkeys(["Work", "Band", "Group", "FictionalCharacter"], Sort.WORK),
    "MeanOfTransportation": Sort.VEHICLE,
    **dict.fromkeys(["Event", "Award", "Name", "Language", "EthnicGroup"], Sort.OTHER),
}
_PUBLIC_BODIES = (
    "EducationalInstitution",
    "GovernmentAgency",
    "Legislature",
    "MilitaryUnit",
    "PoliticalParty",
)
_FIRM_QUALIFIER = re.compile(r"\b(company|airline|bank|organi[sz]ation|newspaper|magazine)$")
WORK_QUALIFIER = re.compile(r"\b(film|song|album|band|series|novel|play|game|opera|comics|EP|book|musical)$")


@dataclass(slots=True, eq=False)
class Traits:
    entity: str
    sort: Sort
    curated: bool = False
    fame: float = 0.0
    title: str = ""
    german: str = ""  # its label, where that is not the title
    qualifier: str = ""  # the key of "Georgia" in "Augusta, Georgia", or of "planet" in "Mercury (planet)"
    home: str = ""  # the id of its country
    neighbours: Container[str] = ()
    team: bool = False
    public: bool = False  # a body that is no firm


def traits_of(entity: str, facts: Facts) -> Traits:
    title = title_of(entity)
    qualifier = title[:-1].partition(" (")[2] if title.endswith(")") else title.partition(", ")[2]
    links = (targets for kind, targets in facts.items() if kind[0] in (kinds.RELATION, kinds.WIKI_LINK))
    classes = {name for own in types_in(facts) for name in lineage(own)}
    return Traits(
        entity,
        _sort(title, qualifier, facts),
        kinds.STARTER in facts,
        fame_in(facts),
        title,
        facts.get(kinds.LABEL + "de", [""])[0],
        key_of(qualifier),
        (facts.get(kinds.RELATION + "country") or facts.get(kinds.RELATION + "nationality") or [""])[0],
        dict.fromkeys(chain.from_iterable(links)),  # the garbage collector would walk a set
        not classes.isdisjoint(["SportsTeam", "SportsClub"]),
        not classes.isdisjoint(_PUBLIC_BODIES) and "Company" not in classes,
    )


def _sort(title: str, qualifier: str, facts: Facts) -> Sort:
    if starter := facts.get(kinds.STARTER):
        if "concept" in starter or "Currency" in starter:
            return Sort.CONCEPT
        sort = _sort_of_class(starter[1]) if len(starter) > 1 else Sort.OTHER
        return Sort.OTHER if sort is Sort.CONCEPT else sort
    name = title.partition(" (")[0]
    if is_defined_as_noun(name, facts):
        return Sort.CONCEPT
    if WORK_QUALIFIER.search(qualifier):
        return Sort.WORK
    if _FIRM_QUALIFIER.search(qualifier) or key_of(name).rpartition(" ")[2] in LEGAL_FORMS - {"company"}:
        return Sort.ORGANISATION
    sorts = [_sort_of_class(name) for name in types_in(facts)]
    sort = min(sorts, key=lambda sort: sort.value, default=Sort.PLACE if ", " in title else Sort.OTHER)
    if sort is Sort.CONCEPT:
        return sort if name[1:].islower() else Sort.OTHER
    doubtful = not sorts or sort in (Sort.PERSON, Sort.ORGANISATION, Sort.VEHICLE)
    return Sort.CONCEPT if doubtful and sort is not Sort.PLACE and _reads_as_noun(name, facts) else sort


def _reads_as_noun(name: str, facts: Facts) -> bool:
    """Wikipedia capitalises every word of a name, and German keeps a name where it translates a noun."""
    if not name[1:].islower():
        return False
    german = key_of(facts.get(kinds.LABEL + "de", [""])[0])
    return " " in name or (bool(german) and key_of(name)[:4] not in german)


@cache
def _sort_of_class(name: str) -> Sort:
    if name in _SORTS:
        return _SORTS[name]
    parent = class_parents().get(name)
    return _sort_of_class(parent) if parent else Sort.CONCEPT if name in class_parents() else Sort.OTHER
