"""Which of an entity's imported types to believe.

Some dumps type whatever a property points to by that property's range. Then anything that was ever given as a
`genre` is a MusicGenre. Such a type has no support in the entity's own relations or description.
"""

import re
from functools import cache
from importlib.resources import files
from itertools import pairwise

from pyoxigraph import NamedNode, RdfFormat, parse

from linkedtv.knowledge import layer as kinds
from linkedtv.knowledge.iris import DBO, title_of
from linkedtv.knowledge.layer import Facts

# Their members have proper names. Those of other classes, such as Disease, are often common nouns.
_NAMED = frozenset(["Agent", "Award", "Event", "Place", "Work"])
# Below these, classes exclude each other: no university is a league, and no plant an insect.
_FORKS = frozenset(["Agent", "Organisation", "Species", "Eukaryote", "Animal"])
# How a description speaks of a class's members, beside the last word of the class's name.
_CUES = {
    "AnatomicalStructure": "organ bone muscle body tissue nerve arter vein gland brain",
    "Animal": "phylum invertebrate vertebrate",
    "Band": "duo trio group",
    "ChemicalSubstance": "chemical compound element acid metal alloy molecul polymer",
    "Colour": "color",
    "Company": "publisher manufacturer corporation firm airline",
    "Currency": "money monetary coin",
    "Device": "machine computer console engine electronic",
    "Disease": "disorder infect illness syndrome cancer tumo condition inflamm symptom medical injur deficien",
    "Drug": "medic pharma antibiotic",
    "Election": "referendum vote ballot",
    "EthnicGroup": "ethnic people nation citizen ancestry descent",
    "Event": "tournament champion competition cup race racing prix game match league series season festival "
    "war battle attack operation campaign revol rebel uprising siege invasion massacre crisis show ceremon mission",
    "Food": "dish drink edible cuisine sauce bread cake meat cheese dessert cook baked dairy vegetable condiment",
    "Language": "dialect spoken",
    "MeanOfTransportation": "vehicle vessel boat craft car plane",
    "MusicGenre": "music rock jazz metal punk blues hip.hop song pop\\b",
    "Person": "born actor actress singer poet author king queen emperor ruler "
    "producer director writer musician historian prince",
    "PersonFunction": "person who occupation profession rank title position",
    "Place": "capital city town village municipal commune state province region county district island",
    "Plant": "tree shrub herb flower grass",
    "SoccerClub": "soccer association.football national.{,12}football.team",
    "Sport": "game athlet racing martial",
    "SportsTeam": "team franchise",
    "Weapon": "gun firearm rifle missile",
}
_TOO_WIDE = frozenset(["Genre", "Group", "Concept", "Function", "Structure"])
_END_OF_NOUN = re.compile(r"(s|es)?\W").match
_ABSTRACT_NOUN = re.compile(r"...(ing|ion|ity|ism|ics|logy|ment|ness)$").search
_LAST_WORD = re.compile(r"(?<=.)(?=[A-Z][a-z])").split


def types_in(facts: Facts) -> list[str]:
    """Local names of DBpedia classes. Automatic types count only where there are no others."""
    return sorted(set(facts.get(kinds.TYPE) or facts.get(kinds.AUTOMATIC_TYPE, [])))


def plausible_types(entity: str, facts: Facts) -> list[str]:
    """The entity's types, less those that the rest of its facts speak against."""
    types, title = types_in(facts), title_of(entity)
    about = " ".join(facts.get(kind + "en", [""])[0] for kind in (kinds.DESCRIPTION, kinds.ABSTRACT)).strip()
    curated = facts.get(kinds.STARTER, [])
    text = f"{title} {about}".lower()
    supported = [name for name in types if name in curated or _cue(name).search(text)]
    if about or curated:
        types = [
            name for name in types if not supported or any(_are_related(name, other) for other in supported)
        ]
    return [
        name
        for name in types
        if name in curated
        or name not in class_parents()
        or _fits(name, name in supported, about, title, facts)
    ]


def is_defined_as_noun(name: str, facts: Facts) -> bool:
    """DBpedia types `Bank` as a university, but its abstract gives it away: "A bank is ..."."""
    abstract = facts.get(kinds.ABSTRACT + "en", [""])[0]
    ending = abstract.partition(f" {name.lower()}")[2][:3] if name[1:].islower() else ""
    return bool(_END_OF_NOUN(ending))


@cache
def lineage(name: str) -> tuple[str, ...]:
    """A class and its ancestors, the most general first."""
    parent = class_parents().get(name)
    return (*lineage(parent), name) if parent else (name,)


@cache
def class_parents() -> dict[str, str | None]:
    parents: dict[str, str | None] = {}
    for triple in parse(
        (files("linkedtv.ontologies") / "dbpedia-classes.ttl").read_bytes(), RdfFormat.TURTLE
    ):
        if isinstance(triple.subject, NamedNode) and isinstance(triple.object, NamedNode):
            name = triple.subject.value.removeprefix(DBO)
            parents.setdefault(name, None)
            if triple.predicate.value.endswith("#subClassOf"):
                parents[name] = triple.object.value.removeprefix(DBO)
    return parents


def _fits(name: str, supported: bool, about: str, title: str, facts: Facts) -> bool:
    root, bare = lineage(name)[0], title.partition(" (")[0]
    concept = "concept" in facts.get(kinds.STARTER, ())
    # A true type comes from an infobox, which gives relations, too.
    infobox = not concept and any(kind[0] == kinds.RELATION for kind in facts)
    if root not in _NAMED:
        # Books and films have a `genre`, too, so an encyclopedia's music genre needs some sign of music.
        genre = name == "MusicGenre" and (kinds.TWIN in facts or kinds.NAMES in facts)
        doubted = bool(about) or genre or _may_be_noun(bare, facts, name)
        return supported or (infobox and root != "Species") or not (doubted and _is_sentence_case(bare, root))
    if infobox:
        return True
    if concept or (bare == title and is_defined_as_noun(bare, facts)):
        return False
    if supported:
        return True
    if root == "Event" and about and not re.search(r"\d", title + about):
        return False
    return not _may_be_noun(bare, facts, name)


def _is_sentence_case(name: str, root: str) -> bool:
    """Ships and cars have names, but no genre is called `The New York Times`."""
    return name[1:].islower() or root == "TopicalConcept"


def _may_be_noun(name: str, facts: Facts, judged: str) -> bool:
    """Wikipedia capitalises every word of a name, and German translates a noun."""
    if not name[1:].islower():
        return False
    roots = {lineage(other)[0] for other in types_in(facts) if other in class_parents()}
    if len(roots) > 1 and not roots <= _NAMED:
        return True
    if lineage(judged)[0] not in _NAMED:
        return False
    german = facts.get(kinds.LABEL + "de", [""])[0].partition(" (")[0]
    translated = german not in ("", name)
    described = kinds.DESCRIPTION + "en" in facts or kinds.ABSTRACT + "en" in facts
    if " " in name:
        return translated or described
    if _ABSTRACT_NOUN(name):
        return translated or described
    # German respells names, too: "Herodot".
    return translated and lineage(judged)[0] != "Place" and not set(pairwise(name)) & set(pairwise(german))


def _branch(name: str) -> str:
    return next((ancestor for ancestor in lineage(name) if ancestor not in _FORKS), name)


def _are_related(one: str, other: str) -> bool:
    unknown = one not in class_parents() or other not in class_parents()
    return unknown or _branch(one) == _branch(other) or one in lineage(other) or other in lineage(one)


@cache
def _cue(name: str) -> re.Pattern[str]:
    # The words for events in general, such as "game", do not make an election.
    classes = (name,) if name == "Election" else lineage(name)[lineage(name).index(_branch(name)) :]
    words = [word for ancestor in classes if (word := _LAST_WORD(ancestor)[-1]) not in _TOO_WIDE]
    cues = [re.escape(word.lower().removesuffix("y")) + "(y|ies|e?s)?\\b" for word in words]
    cues += [cue for ancestor in classes for cue in _CUES.get(ancestor, "").split()]
    return re.compile(rf"\b({'|'.join(cues or [re.escape(name.lower())])})")
