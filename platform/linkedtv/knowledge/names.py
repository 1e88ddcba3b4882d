"""The keys under which names are looked up, blind to case, accents and punctuation."""

import re
import unicodedata

LEGAL_FORMS = frozenset(
    [
        "ag",
        "bv",
        "co",
        "company",
        "corp",
        "corporation",
        "gmbh",
        "inc",
        "incorporated",
        "kg",
        "kgaa",
        "limited",
        "llc",
        "lp",
        "ltd",
        "nv",
        "plc",
        "sa",
        "se",
        "spa",
    ]
)
MAX_KEY_LENGTH = 100

_SPELLED_OUT = {
    **dict.fromkeys("'’‘ʼ`´.\xad", ""),
    **{"&": " and ", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"},
}
_ODD = re.compile(f"[{''.join(_SPELLED_OUT)}]").sub
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_WORDS = re.compile(r"[^\W_]+").findall
_SIMPLE = re.compile(r"[A-Za-z0-9]++(?: [A-Za-z0-9]++)*+").fullmatch


def key_of(name: str) -> str:
    """`U.S.` gives `us`, `Moody's` gives `moodys`, and `Baden-Württemberg` gives `baden wurttemberg`."""
    if _SIMPLE(name):
        return name.lower()
    name = _ODD(_spell_out, name.casefold())
    if not name.isascii():
        name = _ACCENTS.sub("", unicodedata.normalize("NFKD", name)).casefold()
    return " ".join(_WORDS(name))


def _spell_out(character: re.Match[str]) -> str:
    return _SPELLED_OUT[character[0]]


def short_name(label: str) -> str:
    """A label as running text has it: without `(planet)`, `, Illinois` or `Inc.` at its end."""
    if label.endswith(")"):
        label = label.partition(" (")[0]
    if ", " in label:
        return label.partition(", ")[0]
    head, _, last = label.rpartition(" ")
    if head and last.replace(".", "").lower() in LEGAL_FORMS:
        return head.removesuffix(" &").removesuffix(" and")
    return label
