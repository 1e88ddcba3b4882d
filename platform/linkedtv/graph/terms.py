"""RDF terms and triples in their N-Triples spelling, which is also how SPARQL spells them.

Only the functions here make a `Term`, so text from outside can never become syntax.
"""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import NewType

from pyoxigraph import Literal

from linkedtv.errors import InputError

Term = NewType("Term", str)
Triple = NewType("Triple", str)

_XSD = "http://www.w3.org/2001/XMLSchema#"
_ILLEGAL_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')


def iri(address: str) -> Term:
    if _ILLEGAL_IN_IRI.search(address):
        raise InputError(f"{address[:200]!r} is not an IRI; percent-encode spaces, quotes and brackets")
    return Term(f"<{address}>")


def iris(addresses: Iterable[str]) -> list[Term]:
    return [iri(address) for address in addresses]


def address_of(term: Term) -> str:
    return term[1:-1]


def text(value: str, language: str | None = None) -> Term:
    return Term(str(Literal(value, language=language)))


def number(value: float) -> Term:
    """Always a double, since some stores divide integers without a remainder."""
    return Term(f'"{repr(float(value)).removesuffix(".0")}"^^<{_XSD}double>')


def integer(value: int) -> Term:
    return Term(f'"{value:d}"^^<{_XSD}integer>')


def boolean(value: bool) -> Term:
    return Term(f'"{"true" if value else "false"}"^^<{_XSD}boolean>')


def moment(value: datetime) -> Term:
    return Term(f'"{value.isoformat().replace("+00:00", "Z")}"^^<{_XSD}dateTime>')


def is_true(value: str | None) -> bool:
    """Read a boolean from a result row; stores differ in how they spell it."""
    return value in ("true", "1")


def triple(subject: Term, predicate: Term, value: Term) -> Triple:
    return Triple(f"{subject} {predicate} {value} .")


def describe(subject: Term, *statements: tuple[Term, Term | None]) -> list[Triple]:
    """The triples about one subject; a statement without a value is left out."""
    return [Triple(f"{subject} {predicate} {value} .") for predicate, value in statements if value]


def lines_of(ntriples: bytes) -> list[Triple]:
    """Split what a store or serializer wrote as N-Triples."""
    return [Triple(line) for line in ntriples.decode().split("\n") if line]
