"""Load the files in sparql/ and bind terms to their parameters."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NewType

from linkedtv.graph.terms import Term

Query = NewType("Query", str)
Binding = Term | Iterable[Term] | Iterable[tuple[Term, ...]]

_PARAMETER = re.compile(
    r"\$(?P<term>\w+)|VALUES (?P<columns>\?\w+|\([?\w ]+\)) \{ (?:UNDEF|\((?:UNDEF ?)+\)) \}"
)
_COMMENT_LINE = re.compile(r"^ *#.*\n", re.MULTILINE)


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

    return Query(_PARAMETER.sub(bind, _code_of(name)))
