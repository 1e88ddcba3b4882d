"""Load the files in sparql/ and bind terms to their parameters."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from linkedtv.batches import batches
from linkedtv.graph.terms import Term

Binding = Term | Iterable[Term] | Iterable[tuple[Term, ...]]

_PARAMETER = re.compile(
    r"\$(?P<term>\w+)|VALUES (?P<columns>\?\w+|\([?\w ]+\)) \{ (?:UNDEF|\((?:UNDEF ?)+\)) \}"
)
_COMMENT_LINE = re.compile(r"^ *#.*\n", re.MULTILINE)


class Query(str):
    """The text of a query or an update, with the file and the terms that it was made from."""

    made_from: tuple[str, dict[str, Any]] = ("", {})

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """Another process gets only the text."""
        return str, (self[:],)

    def parts(self, most_values: int) -> list[Query]:
        """Queries whose results together are this one's, each with a piece of its one list of terms.

        That holds because a file with a single list never groups or orders across its terms.
        """
        name, bindings = self.made_from
        match [(key, value) for key, value in bindings.items() if not isinstance(value, str)]:
            case [(key, terms)] if all(isinstance(term, str) for term in terms):
                return [query(name, **bindings | {key: part}) for part in batches(terms, most_values)]
        return [self]


@cache
def source_of(name: str) -> str:
    return files("linkedtv.sparql").joinpath(name).read_text(encoding="utf-8")


@cache
def _code_of(name: str) -> str:
    return _COMMENT_LINE.sub("", source_of(name))


def query(name: str, /, **bindings: Binding) -> Query:
    """The file `name` with all of its parameters bound.

    `$x` takes one term, `VALUES ?x { UNDEF }` several, and `VALUES (?x ?y) { (UNDEF UNDEF) }` rows of them,
    under the name of its first column.
    """
    bindings = {key: value if isinstance(value, str) else list(value) for key, value in bindings.items()}  # type: ignore[misc]
    spelt = {
        key: value
        if isinstance(value, str)
        else " ".join(row if isinstance(row, str) else f"({' '.join(row)})" for row in value)
        for key, value in bindings.items()
    }

    def bind(parameter: re.Match[str]) -> str:
        if columns := parameter["columns"]:
            return f"VALUES {columns} {{ {spelt[columns.split()[0].strip('(?)')]} }}"
        return spelt[parameter["term"]]

    bound = Query(_PARAMETER.sub(bind, _code_of(name)))
    bound.made_from = name, bindings
    return bound
