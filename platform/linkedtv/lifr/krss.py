"""Read and write KRSS in the dialect of the LiFR reasoner."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import quote

from linkedtv.errors import InputError, TooLargeError

MAX_NESTING = 50
MAX_CHARACTERS = 8 * 2**20

_TOKEN = re.compile(r"\n|;[^\n]*|[()]|\|[^|\n]+\||[^\s();|]+|\|")
_RESERVED = re.compile(r"[\s();|%\x00-\x1f]")
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?", re.I | re.A)


@dataclass(frozen=True)
class Form:
    """A statement or a compound concept. Its operator is in capitals; names keep their case."""

    operator: str
    arguments: tuple[Term, ...]
    line: int = field(default=0, compare=False)


Term = str | Form

# For each operator: the pattern of its arguments (n a name or number, f a form), and an example.
_CONCEPTS = {
    "AND": ("[nf]+", "(AND Football Berlin)"),
    "OR": ("[nf]+", "(OR Football Tennis)"),
    "NOT": ("[nf]", "(NOT Football)"),
    "SOME": ("n[nf]", "(SOME has_interest Football)"),
    "ALL": ("n[nf]", "(ALL hasTopic Sports)"),
}
_STATEMENTS = {
    "IMPLIES": ("[nf]{2}", "(IMPLIES Football Sports)"),
    "EQUIVALENT": ("[nf]{2}", "(EQUIVALENT Football Soccer)"),
    "DISJOINT": ("n{2,100}", "(DISJOINT Person Place)"),
    "WEIGHT": ("nn", "(WEIGHT Football 0.8)"),
    "INSTANCE": ("n[nf](nn)?", "(INSTANCE x Football >= 0.8)"),
    "RELATED": ("nnn(nn)?", "(RELATED content x has_interest)"),
    "ROLE": ("n(nn)*", "(ROLE offers :PARENT has_interest)"),
}
_SYNONYMS = {
    "DEFINE-PRIMITIVE-CONCEPT": "IMPLIES",
    "DEFINE-CONCEPT": "EQUIVALENT",
    "DEFINE-PRIMITIVE-ROLE": "ROLE",
}


def form(operator: str, *arguments: Term) -> Form:
    return Form(operator, arguments)


def escape(name: str) -> str:
    """A spelling that KRSS reads as one name. `urllib.parse.unquote` undoes it."""
    return _RESERVED.sub(lambda character: quote(character[0]), name)


def write_krss(statements: Iterable[Form]) -> str:
    return "".join(f"{_written(statement)}\n" for statement in statements)


def _written(term: Term) -> str:
    if isinstance(term, Form):
        return f"({' '.join([term.operator, *map(_written, term.arguments)])})"
    return f"|{term}|" if re.search(r"[\s();]", term) else term


def read_krss(text: str, source: str = "KRSS") -> list[Form]:
    """The statements of a text, each checked for its shape. `source` names the text in messages."""
    if len(text) > MAX_CHARACTERS:
        raise TooLargeError(f"{source}: is longer than {MAX_CHARACTERS:,} characters; split it")
    statements: list[Form] = []
    unclosed: list[tuple[int, list[Term]]] = []
    for line, token in _tokens(text):
        if token == "(":
            if len(unclosed) == MAX_NESTING:
                raise TooLargeError(f"{source}, line {line}: nests deeper than {MAX_NESTING}; flatten it")
            unclosed.append((line, []))
        elif token == "|":
            raise InputError(f"{source}, line {line}: a quoted name is empty or lacks its closing '|'")
        elif not unclosed:
            raise InputError(
                f"{source}, line {line}: {token[:60]!r} stands outside any statement; check the brackets"
            )
        elif token != ")":
            _refuse_statement_inside(token, unclosed, source)
            unclosed[-1][1].append(token.strip("|"))
        else:
            opened, terms = unclosed.pop()
            if unclosed:
                unclosed[-1][1].append(_checked(terms, opened, _CONCEPTS, source))
            else:
                statements.append(_checked(terms, opened, _STATEMENTS, source))
    if unclosed:
        raise _unclosed(source, unclosed[0][0])
    return statements


def _tokens(text: str) -> Iterator[tuple[int, str]]:
    line = 1
    for match in _TOKEN.finditer(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))):
        if match[0] == "\n":
            line += 1
        elif match[0][0] != ";":
            yield line, match[0]


def _unclosed(source: str, line: int) -> InputError:
    return InputError(f"{source}, line {line}: this statement is never closed; add the missing ')'")


def _refuse_statement_inside(token: str, unclosed: list[tuple[int, list[Term]]], source: str) -> None:
    if len(unclosed) > 1 and not unclosed[-1][1] and token.upper() in _STATEMENTS:
        raise _unclosed(source, unclosed[0][0])


def _checked(terms: list[Term], line: int, grammar: dict[str, tuple[str, str]], source: str) -> Form:
    place = f"{source}, line {line}"
    word = terms[0].upper() if terms and isinstance(terms[0], str) else "("
    operator = _SYNONYMS.get(word, word)
    if operator not in grammar:
        raise InputError(f"{place}: {word[:60]!r} is not known here; write one of {', '.join(grammar)}")
    arguments = terms[1:]
    if word == "DEFINE-PRIMITIVE-CONCEPT" and len(arguments) == 1:
        arguments.append("TOP")
    pattern, example = grammar[operator]
    if not re.fullmatch(pattern, "".join("n" if isinstance(term, str) else "f" for term in arguments)):
        raise InputError(f"{place}: {operator} has the wrong arguments; write it like {example}")
    checked = Form(operator, tuple(arguments), line)
    try:
        degree_of(checked)
    except ValueError as error:
        raise InputError(f"{place}: {error}; write it like {example}") from error
    return checked


def degree_of(statement: Form) -> float:
    """The weight or degree that a statement gives, or 1. A placeholder, `< -1.0`, has a negative one."""
    if (statement.operator, len(statement.arguments)) not in {("WEIGHT", 2), ("INSTANCE", 4), ("RELATED", 5)}:
        return 1.0
    relation, number = map(str, statement.arguments[-2:])
    if statement.operator == "WEIGHT":
        relation = ">="
    if not _NUMBER.fullmatch(number):
        raise ValueError(f"{number[:60]!r} is not a number with a decimal point")
    degree = float(number)
    placeholder = statement.operator == "INSTANCE" and relation in ("<", "<=") and -1 <= degree < 0
    if not placeholder and not (relation in (">", ">=") and 0 <= degree <= 1):
        raise ValueError(f"'{relation[:9]} {number[:60]}' is not a least degree from 0 to 1")
    return degree
