"""Decide what imported vocabularies add to the ontology. How our own classes relate never changes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from linkedtv.errors import TooLargeError
from linkedtv.graph.terms import Term, Triple, boolean, iri, triple
from linkedtv.graph.vocabulary import LTV, LUMO, RDF, RDFS

MAX_CLASSES = 50_000
MAX_PATHS = 500_000
"""Pairs of a new class and one that it leads to. Subsumption works through all of them."""
MIN_CLASSES_FOR_ROOT = 20

OWL_CLASS = iri("http://www.w3.org/2002/07/owl#Class")
TRUE = boolean(True)

Links = Mapping[Term, set[Term]]


class Statement(NamedTuple):
    subject: Term
    predicate: Term
    value: Term

    @classmethod
    def of(cls, line: Triple) -> Self:
        return cls(*map(Term, line.removesuffix(" .").split(" ", 2)))

    @property
    def line(self) -> Triple:
        return triple(*self)

    @property
    def step(self) -> tuple[Term, Term] | None:
        """The class that it leads from and the one that it leads to, if it is such a link."""
        if self.predicate == LUMO.hasSubTopic:
            return self.value, self.subject
        return (self.subject, self.value) if self.predicate in (RDFS.subClassOf, LUMO.hasTopic) else None


def links_of(statements: Iterable[Statement], predicate: Term) -> defaultdict[Term, set[Term]]:
    links = defaultdict(set)
    for statement in statements:
        if statement.predicate == predicate:
            links[statement.subject].add(statement.value)
    return links


def above(start: Term, links: Links) -> set[Term]:
    """A class with all that its links lead to, also through cycles."""
    found, newest = {start}, {start}
    while newest := {parent for name in newest for parent in links.get(name, ())} - found:
        found |= newest
    return found


def classes_in(statements: Iterable[Statement]) -> set[Term]:
    return {each.subject for each in statements if each.predicate == RDF.type and each.value == OWL_CLASS}


def flagged(statements: Iterable[Statement], flag: Term) -> set[Term]:
    return {each.subject for each in statements if each.predicate == flag and each.value == TRUE}


class Merge:
    """`added` is what goes into the ontology. All vocabularies are merged at once, so none undoes a check."""

    def __init__(
        self, ours: set[Statement], vocabularies: Sequence[set[Statement]], sensitive: Iterable[Term]
    ) -> None:
        self._ours = ours
        self._own = classes_in(ours)
        self._parents = links_of(ours, RDFS.subClassOf)
        described = {statement.subject for statement in ours}
        # The larger vocabulary comes first: a small one that only refers to a class knows no good label for it.
        offered = [
            each for vocabulary in sorted(vocabularies, key=len, reverse=True) for each in sorted(vocabulary)
        ]
        self.new = classes_in(offered) - described
        if len(self.new) > MAX_CLASSES:
            raise TooLargeError(f"the vocabularies would add over {MAX_CLASSES:,} classes; import a part")
        self.added = {each for each in offered if self._concerns_new_class(each)} | self._labels(offered)
        self.added |= {Statement(name, LTV.sensitive, TRUE) for name in self.new.intersection(sensitive)}
        self._refuse_sprawl()
        self.added |= {
            Statement(name, LTV.abstract, TRUE) for each in vocabularies for name in self._roots(each)
        }
        self.added |= self._harmless_parents(offered)

    def _concerns_new_class(self, statement: Statement) -> bool:
        if step := statement.step:
            return step[0] in self.new and (step[1] in self.new or step[1] in self._own)
        return statement.subject in self.new and statement.predicate in (
            RDF.type,
            LTV.abstract,
            LTV.sensitive,
        )

    def _labels(self, offered: list[Statement]) -> set[Statement]:
        """One for each class and language, and ours first."""
        labels: dict[tuple[Term, str], Statement] = {}
        for each in (*self._ours, *offered):
            if each.predicate == RDFS.label and (each.subject in self.new or each.subject in self._own):
                labels.setdefault((each.subject, each.value.rpartition("@")[2]), each)
        return set(labels.values()) - self._ours

    def _refuse_sprawl(self) -> None:
        steps, paths = defaultdict(set), 0
        for start, end in filter(None, (statement.step for statement in self.added)):
            steps[start].add(end)
        for name in self.new:
            if (paths := paths + len(above(name, steps))) > MAX_PATHS:
                raise TooLargeError(
                    f"the hierarchy has over {MAX_PATHS:,} pairs of a class and one above it; import a part"
                )

    def _roots(self, vocabulary: set[Statement]) -> list[Term]:
        """New classes above nearly all of a vocabulary that hangs nowhere: they would top every profile."""
        classes, parents = classes_in(vocabulary) & self.new, links_of(self.added, RDFS.subClassOf)
        below: defaultdict[Term, int] = defaultdict(int)
        for name in classes:
            for parent in above(name, parents) & classes:
                below[parent] += 1
        return [
            name
            for name, count in below.items()
            if count >= max(MIN_CLASSES_FOR_ROOT, 0.9 * len(classes)) and not parents.get(name)
        ]

    def _harmless_parents(self, offered: list[Statement]) -> set[Statement]:
        """A class of ours may get a new parent, unless that gives it a topic, a flag or another class of ours."""
        new_parents = links_of(self.added, RDFS.subClassOf)
        with_topics = {each.step[0] for each in self.added if each.step and each.predicate != RDFS.subClassOf}
        new_sensitive, sensitive = flagged(self.added, LTV.sensitive), flagged(self._ours, LTV.sensitive)
        sources = self._own - flagged(self._ours, LTV.abstract)
        harmless = set()
        for each in offered:
            if each.predicate == RDFS.subClassOf and each.subject in sources and each.value in self.new:
                before, gained = above(each.subject, self._parents), above(each.value, new_parents)
                if (
                    gained - self.new <= before
                    and not gained & with_topics
                    and (before & sensitive or not gained & new_sensitive)
                ):
                    harmless.add(each)
        return harmless
