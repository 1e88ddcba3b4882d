"""A viewer's profile as KRSS, out and in."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from urllib.parse import unquote

from linkedtv.errors import InputError, TooLargeError
from linkedtv.graph.vocabulary import LUMO, LUMOX
from linkedtv.knowledge.iris import DBR, entity_id, iri_of
from linkedtv.lifr.krss import Form, Term, degree_of, escape, form, read_krss, write_krss

TOP_OF_EACH_SIGN = 20
MAX_PREFERENCES = 1000
MAX_RULE_CONCEPTS = 10

_DISINTEREST = "_dis"
_DECIMALS = 6


@dataclass
class KrssProfile:
    """Signed weights by IRI. `unknown` lists the names that were left out, along with their rules."""

    name: str = ""
    weights: dict[str, float] = field(default_factory=dict)
    rules: list[tuple[tuple[str, ...], float]] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)


def strongest[Key](preferences: Iterable[tuple[Key, float]]) -> list[tuple[Key, float]]:
    """The top 20 of each sign, with weights as KRSS holds them. Of equal weights, the earlier wins."""
    ranked = sorted(preferences, key=lambda preference: -abs(preference[1]))
    rounded = [(key, round(max(-1.0, min(1.0, float(weight))), _DECIMALS)) for key, weight in ranked]
    liked = [preference for preference in rounded if preference[1] > 0]
    disliked = [preference for preference in rounded if preference[1] < 0]
    return liked[:TOP_OF_EACH_SIGN] + disliked[:TOP_OF_EACH_SIGN]


def write_profile(
    name: str, weights: Mapping[str, float], rules: Sequence[tuple[tuple[str, ...], float]]
) -> str:
    preferences = [(_spelling(concept), weight) for concept, weight in strongest(weights.items())]
    conjunctions = [(list(map(_spelling, concepts)), weight) for concepts, weight in strongest(rules)]
    taken = {"top", "bottom"} | {concept.lower() for concept, _ in preferences}
    taken |= {concept.lower() for concepts, _ in conjunctions for concept in concepts}
    goal = escape(name) or "viewer"
    while taken & {goal.lower(), goal.lower() + _DISINTEREST}:
        goal += "_"
    taken.add(goal.lower())
    rule_names = (f"rule{number}" for number in count(1) if f"rule{number}" not in taken)

    definitions = []
    for (concepts, weight), rule in zip(conjunctions, rule_names, strict=False):
        preferences.append((rule, weight))
        parts = (form("SOME", "inRule", concept) for concept in concepts)
        definitions.append(form("IMPLIES", form("AND", *parts), rule))
    goals = []
    for side, sign in ((goal, 1), (goal + _DISINTEREST, -1)):
        if members := [concept for concept, weight in preferences if weight * sign > 0]:
            either = form("OR", *members) if len(members) > 1 else members[0]
            goals.append(form("IMPLIES", form("SOME", "has_interest", either), side))
    sizes = [
        form("WEIGHT", key, f"{abs(weight):.{_DECIMALS}f}".rstrip("0").rstrip("."))
        for key, weight in preferences
    ]
    return write_krss([*goals, *definitions, form("DISJOINT", goal, goal + _DISINTEREST), *sizes])


def _spelling(iri: str) -> str:
    for namespace in (LUMO.address, LUMOX.address):
        if iri.startswith(namespace) and (name := iri.removeprefix(namespace)) and ":" not in name:
            return escape(name)
    return escape("dbr:" + iri.removeprefix(DBR) if iri.startswith(DBR) else iri)


def iri_spelled(name: str) -> str | None:
    """The IRI that a KRSS name spells out, or None for a bare name."""
    name = unquote(name)
    return iri_of(entity_id(name)) if "://" in name or name.startswith(("dbr:", "urn:")) else None


def read_profile(text: str, resolve: Callable[[str], str | None], source: str = "KRSS") -> KrssProfile:
    """`resolve` gives the IRI of a bare name, or None. It may also replace an IRI, as for a redirect."""
    statements = read_krss(text, source)
    sizes = {each.arguments[0]: degree_of(each) for each in statements if each.operator == "WEIGHT"}
    conjunctions = dict(_conjunctions(statements, source))
    name, signed = _goals(statements, source)
    profile = KrssProfile(unquote(name))

    def concept_of(spelling: str, line: int) -> str | None:
        try:
            iri = iri_spelled(spelling)
        except InputError as error:
            raise InputError(f"{source}, line {line}: {error}") from error
        concept = resolve(iri or unquote(spelling)) or iri
        if concept is None and unquote(spelling) not in profile.unknown:
            profile.unknown.append(unquote(spelling))
        return concept

    for key, (sign, line) in signed.items():
        found = [concept_of(part, line) for part in conjunctions.get(key, [key])]
        concepts = tuple(concept for concept in found if concept)
        if (weight := sign * sizes.get(key, 1.0)) and len(concepts) == len(found):
            if len(concepts) > 1:
                profile.rules.append((concepts, weight))
            else:
                profile.weights[concepts[0]] = weight
    return profile


def _goals(statements: list[Form], source: str) -> tuple[str, dict[str, tuple[int, int]]]:
    """The viewer's name, and the sign and line of each concept or rule that the profile lists."""
    pairs = [list(map(str, each.arguments)) for each in statements if each.operator == "DISJOINT"]
    name = next((min(pair) for pair in pairs if max(pair) == min(pair) + _DISINTEREST), None)
    signed: dict[str, tuple[int, int]] = {}
    for statement in statements:
        place = f"{source}, line {statement.line}"
        members = _fillers(statement, "has_interest", "OR", place)
        if not members:
            continue
        goal = str(statement.arguments[1])
        name = name or goal.removesuffix(_DISINTEREST)
        if goal not in (name, name + _DISINTEREST):
            raise InputError(
                f"{place}: {goal!r} is neither {name!r} nor its disinterests; keep one viewer a file"
            )
        sign = 1 if goal == name else -1
        for member in members:
            if signed.setdefault(member, (sign, statement.line))[0] != sign:
                raise InputError(f"{place}: {member!r} is both an interest and a disinterest; remove one")
        if len(signed) > MAX_PREFERENCES:
            raise TooLargeError(f"{place}: lists more than {MAX_PREFERENCES} preferences; keep the strongest")
    if name is None:
        raise InputError(
            f"{source}: holds no profile; it needs (IMPLIES (SOME has_interest Football) viewer)"
        )
    return name, signed


def _conjunctions(statements: list[Form], source: str) -> Iterator[tuple[str, list[str]]]:
    seen = set()
    for statement in statements:
        place = f"{source}, line {statement.line}"
        if parts := _fillers(statement, "inRule", "AND", place):
            rule = str(statement.arguments[1])
            if rule in seen:
                raise InputError(f"{place}: the rule {rule!r} is defined twice; give each rule its own name")
            if len(parts) > MAX_RULE_CONCEPTS:
                raise TooLargeError(f"{place}: a rule has at most {MAX_RULE_CONCEPTS} concepts; shorten it")
            seen.add(rule)
            yield rule, parts


def _fillers(statement: Form, role: str, joint: str, place: str) -> list[str]:
    """The names that an implication's condition reaches by `role`, where `joint` joins them."""
    if statement.operator != "IMPLIES":
        return []
    parts = _operands(statement.arguments[0], joint)
    reached = [part.arguments[1] for part in parts if isinstance(part, Form) and _crosses(part, role)]
    names = [name for filler in reached for name in _operands(filler, joint)]
    if names and (
        len(reached) < len(parts) or not all(isinstance(n, str) for n in [*names, statement.arguments[1]])
    ):
        raise InputError(f"{place}: a profile cannot hold this; join only names under {role}, with {joint}")
    return list(map(str, names))


def _crosses(concept: Form, role: str) -> bool:
    return concept.operator == "SOME" and str(concept.arguments[0]).lower() == role.lower()


def _operands(concept: Term, joint: str) -> list[Term]:
    if isinstance(concept, Form) and concept.operator == joint:
        return [inner for operand in concept.arguments for inner in _operands(operand, joint)]
    return [concept]
