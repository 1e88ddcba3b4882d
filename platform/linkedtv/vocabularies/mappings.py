"""Connect imported classes with DBpedia and with our own topics, so that content reaches them."""

from collections import defaultdict
from collections.abc import Iterable

from linkedtv.graph.terms import Term, address_of, iri
from linkedtv.graph.vocabulary import DBO, LTV, LUMO, RDFS
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.workbench import Workbench
from linkedtv.vocabularies.merge import Links, Statement, above, classes_in, flagged, links_of

# Religion, diseases, treatments, parties, abortion, disabilities, LGBTQ, sexual behaviour and pregnancy.
_SENSITIVE_MEDIA_TOPICS = {
    iri(f"http://cv.iptc.org/newscodes/mediatopic/{code}")
    for code in (12000000, 20000446, 20000464, 20000651, 20000785, 20000791, 20000792, 20000816, 20001359)
}


def given_mappings(offered: Iterable[Statement], knowledge: KnowledgeBase) -> Links:
    """The classes of each entity or DBpedia class. A Wikidata id becomes its DBpedia entity, where one is known."""
    mappings: defaultdict[Term, set[Term]] = defaultdict(set)
    for source, classes in links_of(offered, LTV.mapsTo).items():
        mappings[source if _is_type(source) else iri(knowledge.canonical(address_of(source)))] |= classes
    return mappings


def added_mappings(ours: set[Statement], given: Links, new: set[Term]) -> set[Statement]:
    """Mappings to new classes, beside ours and never in their place.

    `ltv:mapsTo` would replace an entity's types, so an entity gets `ltv:inClass`. And only the nearest mapped
    DBpedia class counts, so each mapped one repeats what it would hide.
    """
    given = {source: classes & new for source, classes in given.items() if classes & new}
    added = {
        Statement(source, LTV.inClass, name)
        for source, classes in given.items()
        if not _is_type(source)
        for name in classes
    }
    own, parents = links_of(ours, LTV.mapsTo), links_of(ours, RDFS.subClassOf)
    for kind in filter(_is_type, {*own, *given}):
        lineage = above(kind, parents)
        mapped = lineage & own.keys()
        nearest = mapped.difference(*(above(each, parents) - {each} for each in mapped))
        classes = set().union(*(given.get(each, ()) for each in lineage), *(own[each] for each in nearest))
        added |= {Statement(kind, LTV.mapsTo, name) for name in classes}
    return added - ours


def sensitive_classes(
    ours: set[Statement], offered: set[Statement], given: Links, knowledge: KnowledgeBase
) -> set[Term]:
    """Those that a sensitive entity is mapped to, or that bear the name of a sensitive class of ours."""
    parents, tops = links_of(ours, RDFS.subClassOf), flagged(ours, LTV.sensitive)
    own = {name for name in classes_in(ours) if above(name, parents) & tops}
    found = _SENSITIVE_MEDIA_TOPICS | {
        name for _, name in _namesakes(ours, own, offered, classes_in(offered))
    }
    if entities := [address_of(source) for source in given if not _is_type(source)]:
        typings = Workbench([each.line for each in ours], knowledge).typings(entities)
        found.update(*(given[iri(entity)] for entity, typing in typings.items() if typing.sensitive))
    for kind, classes in links_of(ours, LTV.mapsTo).items():
        if _is_type(kind) and classes & own:
            found.update(given.get(kind, ()))
    return found


def label_matches(ours: set[Statement], vocabulary: set[Statement]) -> set[Statement]:
    """Each topic of ours goes under an imported topic of the same English name."""
    pairs = _namesakes(ours, _topics(ours), vocabulary, _topics(vocabulary) - classes_in(ours))
    return {Statement(own, RDFS.subClassOf, other) for own, other in pairs}


def _is_type(source: Term) -> bool:
    return address_of(source).startswith(DBO.address)


def _topics(statements: set[Statement]) -> set[Term]:
    parents = links_of(statements, RDFS.subClassOf)
    return {name for name in parents if LUMO.Topics in above(name, parents)}


def _namesakes(
    ours: set[Statement], own: set[Term], offered: set[Statement], others: set[Term]
) -> list[tuple[Term, Term]]:
    own_names, other_names = _by_name(ours, own), _by_name(offered, others)
    return [(one, other) for name, found in other_names.items() for other in found for one in own_names[name]]


def _by_name(statements: set[Statement], classes: set[Term]) -> defaultdict[str, set[Term]]:
    """By English label, whatever its case and without a plural's s."""
    found = defaultdict(set)
    for each in statements:
        if each.predicate == RDFS.label and each.subject in classes and each.value.endswith("@en"):
            found[each.value.removesuffix('"@en').casefold().removesuffix("s")].add(each.subject)
    return found
