"""Refuse SERVICE and LOAD, unless the host is allowed. The store has no switch for them."""

import re
import secrets
from collections.abc import Callable
from contextlib import suppress

from linkedtv.endpoint.syntax import syntax_error, tokens
from linkedtv.errors import ForbiddenError

_KEYWORD = re.compile(
    r"(?P<keyword>service|load)(?:(?P<gap>\s*+)(?:silent)?(?P<target>\s*<https?://(?P<host>[\w.:\[\]-]+)[/>]))?",
    re.IGNORECASE | re.ASCII,
)
_INTO = re.compile(r"(?<=[>\s])into(?=\s+graph)", re.IGNORECASE | re.ASCII)


def refuse_outside_calls(text: str, hosts: tuple[str, ...], try_out: Callable[[str], object]) -> None:
    """Only the parser knows whether a word is a keyword, so it gets the text with those words misspelt.

    If that still parses, they were all parts of names, strings or comments. Calls to allowed hosts are
    turned into harmless clauses of the same shape. `try_out` runs a text on an empty store.
    """
    letters = "".join(secrets.choice("ghjkmnpqwxyz") for _ in range(16))

    def disarmed(found: re.Match[str]) -> str:
        if (found["host"] or "").lower() not in hosts:
            return found[0][0] + letters + found[0][1:]
        harmless = "GRAPH" if found["keyword"].lower() == "service" else "CLEAR SILENT GRAPH"
        return harmless + found["gap"] + found["target"]

    harmless, count = _KEYWORD.subn(disarmed, text)
    if not count:
        return
    try:
        with suppress(RuntimeError):  # It was parsed, which is all that matters here.
            try_out(_INTO.sub("; CLEAR SILENT", harmless))
    except SyntaxError as error:
        if any(token.kind == "word" and letters.upper() in token.text for token in tokens(harmless)):
            raise ForbiddenError(
                "SERVICE and LOAD may call only the hosts that an admin lists in the setting "
                "`sparql_hosts`, with the address written out in <>"
            ) from error
        raise syntax_error(harmless, error, hidden=letters) from error
