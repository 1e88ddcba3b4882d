"""Read the few parts of a SPARQL text that the parser does not hand out, and explain its errors."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from pyoxigraph import NamedNode, QuerySolutions, Store

from linkedtv.endpoint.jobs import Dataset
from linkedtv.errors import InputError
from linkedtv.graph.vocabulary import PREFIXES as OUR_PREFIXES

PREFIXES = OUR_PREFIXES | {
    "owl": "http://www.w3.org/2002/07/owl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
}

_TOKEN = re.compile(
    r"""(?P<skipped>\#[^\r\n]*|'''(?:[^'\\]++|\\.|'(?!''))*+'''|\"\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\"
            |'(?:[^'\\\r\n]++|\\.)*+'|"(?:[^"\\\r\n]++|\\.)*+"|@[a-zA-Z-]+)
        |(?P<iri><[^<>"{}|^`\x00-\x20]*+>)
        |(?P<variable>[?$]\w+)
        |(?P<name>(?:(?<![.-])[^\W\d][\w-]*+(?:\.++[\w-]++)*+)?:(?:[\w:%-]|\\.|\.++(?=[\w:%\\-]))*+)
        |(?P<word>[^\W\d]\w*)
        |(?P<mark>[{};])""",
    re.VERBOSE,
)
_PLACE = re.compile(r"error at (\d+):(\d+): (.*)", re.DOTALL)
_CAUSES = {
    "Prefix not found": "a prefix is not declared; add a PREFIX line for it",
    "variable that is unbound": "a selected variable is neither grouped nor aggregated; add it to GROUP BY",
    "IRI parsing failed": "an IRI is not valid; percent-encode its spaces and quotes",
}


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    """In capitals, if it is a keyword."""
    start: int

    @property
    def is_iri(self) -> bool:
        return self.kind in ("iri", "name")


def shortened(address: str) -> str:
    """With one of the prefixes that are declared for every query, if one fits."""
    for prefix, namespace in PREFIXES.items():
        if address.startswith(namespace):
            return f"{prefix}:{address.removeprefix(namespace)}"
    return address


def tokens(text: str) -> Iterator[Token]:
    """Good enough to find clauses. A text can be made to mislead it, so no guard depends on it."""
    for found in _TOKEN.finditer(text):
        if (kind := str(found.lastgroup)) != "skipped":
            yield Token(kind, found[0].upper() if kind == "word" else found[0], found.start())


def prologue(found: list[Token]) -> str:
    """The BASE and PREFIX declarations among the tokens, on one line."""
    return " ".join(
        part.text
        for place, token in enumerate(found)
        for part in found[place : place + {"BASE": 2, "PREFIX": 3}.get(token.text, 0)]
    )


def resolve(names: list[str], found: list[Token], base: str) -> list[str]:
    """The IRIs that the names stand for, under the declarations among the tokens."""
    listing = f"{prologue(found)} SELECT ?name {{ VALUES ?name {{ {' '.join(names)} }} }}"
    solutions = Store().query(listing, base_iri=base, prefixes=PREFIXES)
    assert isinstance(solutions, QuerySolutions)
    return [row[0].value for row in solutions if isinstance(row[0], NamedNode)]


def dataset_clauses(text: str, base: str) -> Dataset:
    """What FROM and FROM NAMED ask for."""
    if "from" not in text.lower():
        return Dataset()
    found = list(tokens(text))
    default, named = (
        [name.text for word, name in pairwise(found) if word.text == keyword and name.is_iri]
        for keyword in ("FROM", "NAMED")
    )
    try:
        return Dataset(*(tuple(resolve(names, found, base)) if names else () for names in (default, named)))
    except SyntaxError:
        return Dataset()  # The query itself is about to fail, with the right place.


def syntax_error(text: str, error: SyntaxError, hidden: str = "") -> InputError:
    """The parser lists character ranges, and points up to ten characters past the fault.

    `hidden` is something that was put into the text, and that the user should not be shown.
    """
    if not (place := _PLACE.match(str(error))):
        return InputError(f"the SPARQL is not valid: {str(error)[:300]}")
    number, column, expected = int(place[1]), int(place[2]), place[3]
    line = [*text.split("\n"), ""][number - 1].rstrip("\r")
    column, line = len(line[: column - 1].replace(hidden, "")) + 1, line.replace(hidden, "")
    cause = next((cause for sign, cause in _CAUSES.items() if sign in expected), None) or _guess(
        text, expected
    )
    start = max(0, column - 60)
    excerpt = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line[start : column + 30])
    return InputError(
        f"line {number}, column {column}: {cause}\n  {excerpt}\n  {' ' * (column - 1 - start)}^"
    )


def _guess(text: str, expected: str) -> str:
    found = [token.text for token in tokens(text)]
    if not found:
        return "the query is empty"
    if "CONSTRUCT" in expected and {"INSERT", "DELETE", "DROP", "CLEAR"}.intersection(found):
        return "this is an update, not a query; an admin can POST it to /sparql as `update`"
    if unclosed := found.count("{") - found.count("}"):
        return "a '{' is not closed; add a '}'" if unclosed > 0 else "a '}' has no '{'; remove it"
    if re.search("[“”‘’\u00a0]", text):
        return "the SPARQL is not valid; replace typographic quotes and no-break spaces with plain ones"
    if sentence := re.search(r"(?:expected|of|,) ([A-Z][a-z]+ [\w ]+)", expected):
        return sentence[1]
    return (
        "the SPARQL is not valid at or just before this place; look for a misspelt keyword or a missing '.'"
    )
