"""Fit an update to the protocol and to our graphs, and tell what it may write to."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from pyoxigraph import NamedNode

from linkedtv.endpoint.jobs import Dataset
from linkedtv.endpoint.syntax import Token, prologue, resolve, tokens
from linkedtv.errors import InputError

_BEFORE_A_TARGET = {"GRAPH", "WITH", "TO", "MOVE", "SILENT"}
_DATA_WORDS = {"BASE", "PREFIX", "INSERT", "DELETE", "DATA", "GRAPH", "A", "TRUE", "FALSE"}


def operations(text: str) -> list[list[Token]]:
    """The tokens of each operation, without the pattern after WHERE, which is only read."""
    found: list[list[Token]] = [[]]
    depth, reading = 0, False
    for token in tokens(text):
        depth += (token.text == "{") - (token.text == "}")
        if token.text == ";" and not depth:
            found.append([])
            reading = False
        elif not reading:
            # In DELETE WHERE, the pattern is also the template.
            reading = token.text == "WHERE" and not depth and _texts(found[-1][-1:]) != ["DELETE"]
            found[-1].append(token)
    return found


def sections(text: str) -> Iterator[str]:
    """The store takes PREFIX and BASE only at the start, so the update is cut where more of them follow.

    Each section repeats the earlier declarations, and keeps its line numbers.
    """
    found = list(tokens(text))
    cuts = [
        mark.start for mark, word in pairwise(found) if mark.text == ";" and word.text in ("PREFIX", "BASE")
    ]
    declared, lines = "", 0
    for start, end in pairwise([-1, *cuts, len(text)]):
        section = text[start + 1 : end]
        yield declared + "\n" * lines + section
        declared += prologue(list(tokens(section))) + " "
        lines += section.count("\n")


def with_dataset(text: str, dataset: Dataset) -> str:
    """The store takes no dataset for an update, so the parameters become USING clauses."""
    if not dataset:
        return text
    clauses = [f"USING {NamedNode(graph)} " for graph in dataset.default]
    clauses += [f"USING NAMED {NamedNode(graph)} " for graph in dataset.named]
    for operation in reversed(operations(text)):
        words = _texts(operation)
        if "USING" in words or "WITH" in words or ("DELETE", "WHERE") in pairwise(words):
            raise InputError(
                "using-graph-uri and using-named-graph-uri do not go with USING, WITH or the short DELETE WHERE; "
                "name the graphs in one place"
            )
        if words[-1:] == ["WHERE"]:
            text = text[: operation[-1].start] + "".join(clauses) + text[operation[-1].start :]
    return text


def with_all_meaning(text: str, graphs: Iterable[str]) -> str:
    """Spell out ALL and NAMED, after CLEAR and DROP, as these graphs."""
    for operation in reversed(operations(text)):
        verbs = [token for token in operation if token.text in ("CLEAR", "DROP")]
        if verbs and (scope := operation[-1]).text in ("ALL", "NAMED"):
            targets = [f"GRAPH {NamedNode(graph)}" for graph in graphs] + ["DEFAULT"] * (scope.text == "ALL")
            steps = " ; ".join(f"{verbs[0].text} SILENT {target}" for target in targets) or "INSERT DATA {}"
            text = text[: verbs[0].start] + steps + text[scope.start + len(scope.text) :]
    return text


def targets(text: str, base: str) -> tuple[set[str], bool]:
    """The graphs that are named where the update writes, and whether a variable stands for others."""
    found = [token for operation in operations(text) for token in operation]
    following = [name for word, name in pairwise(found) if word.text in _BEFORE_A_TARGET]
    graphs = resolve(list({name.text for name in following if name.is_iri}), found, base)
    return set(graphs), any(name.kind == "variable" for name in following)


def as_insertion(text: str) -> str | None:
    """If the update only lists quads, a text that inserts all of them."""
    words = [token for token in tokens(text) if token.kind in ("word", "variable")]
    if not _DATA_WORDS.issuperset(word.text for word in words if not re.fullmatch(r"E\d*", word.text)):
        return None
    letters = list(text)
    for word in words:
        if word.text == "DELETE":
            letters[word.start : word.start + len("DELETE")] = "INSERT"
    return "".join(letters)


def _texts(found: list[Token]) -> list[str]:
    return [token.text for token in found]
