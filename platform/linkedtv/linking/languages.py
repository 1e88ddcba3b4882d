"""What the linker knows of English and German: function words, titles, dates and inflections."""

import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from linkedtv.knowledge.names import key_of


def _keys(words: str) -> frozenset[str]:
    return frozenset(map(key_of, words.split()))


# These stand before the name of a person.
HONORIFICS = _keys("mr mrs ms miss dr herr herrn")
TITLES = HONORIFICS | _keys(
    """prof professor sir dame lord lady king queen prince princess pope president premier minister
    chancellor secretary senator sen rep representative congressman congresswoman governor gov chairman
    chairwoman chair chief ceo director spokesman spokeswoman spokesperson leader judge justice mayor
    admiral general gen colonel col captain sergeant ambassador bishop archbishop coach commissioner officer
    analyst economist frau präsident präsidentin präsidenten kanzler kanzlerin bundeskanzler
    bundeskanzlerin ministerin ministerpräsident chef chefin sprecher sprecherin trainer könig königin
    papst richter richterin"""
)
# These are part of the name: "Queen Elizabeth".
RANKS = _keys("sir dame lord lady king queen prince princess pope könig königin papst")
# These complete a title, and are no part of the name beside them.
OFFICES = _keys("prime vice deputy foreign finance defence defense interior former acting senior executive")
# The nouns that head the English names of bodies.
BODIES = _keys(
    """academy administration agency airlines airways alliance association authority bank board bureau
    center centre chamber church club coalition college commission committee confederation council court
    exchange federation foundation front fund group holdings hospital industries institute institution league
    movement museum office organisation organization party railroad railway school service society
    trust union university"""
)
PARTICLES = _keys("al bin da de del della di du la le van von")
DIRECTIONS = _keys("north south east west nord süd ost mitte")
DATES = _keys(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may june july
    august september october november december jan feb aug sept oct nov dec montag dienstag mittwoch
    donnerstag freitag samstag sonnabend sonntag januar februar märz mai juni juli oktober dezember"""
)
_ENGLISH_ENDINGS = (
    ("ies", "y"),
    ("s", ""),
    ("men", "man"),
    *((end + "es", end) for end in ("s", "x", "h", "o")),
)
_GERMAN_ENDINGS = (
    ("s", ""),
    ("n", ""),
    ("es", ""),
    ("en", ""),
    ("e", ""),
    ("er", ""),
    ("ern", ""),
    ("em", ""),
)
# Common words that only look like a form of another.
_NO_INFLECTIONS = _keys("reise reisen posten news means goods odds")
_GERMAN_ADJECTIVE = re.compile(r"(.{3,}e)[mnrs]?")
_SHORTEST_STEM = 3
_SHORTEST_PART, _SHORTEST_REST = 5, 4
looks_like_adjective = re.compile(r"(al|an|ern|ic|ed|ish|ese|ive|[ie]sche[mnrs]?|ale[mnrs]?)$").search


@dataclass(frozen=True, eq=False)
class Language:
    code: str  # "xx" for all but English and German
    stop_words: frozenset[str]
    articles: frozenset[str] = frozenset()
    before_verbs: frozenset[str] = frozenset()
    before_places: frozenset[str] = frozenset()
    endings: tuple[tuple[str, str], ...] = ()

    def stems(self, key: str) -> tuple[str, ...]:
        """What a plural or a case form may come from. Keys have no umlauts, so `Wälder` finds `Wald`."""
        if key.endswith("ss") or key in _NO_INFLECTIONS:
            return ()
        return tuple(
            key.removesuffix(ending) + base
            for ending, base in self.endings
            if key.endswith(ending) and len(key + base) - len(ending) >= _SHORTEST_STEM
        )

    def declensions(self, key: str) -> tuple[str, ...]:
        """The forms that a word inside a name may have in a label: `Europäischen` for `Europäische`."""
        adjective = self.code == "de" and _GERMAN_ADJECTIVE.fullmatch(key)
        forms = [adjective[1] + ending for ending in ("", "r", "s")] if adjective else []
        return tuple(dict.fromkeys([key, *forms]))


def parts_of_compound(key: str) -> list[str]:
    """The beginnings and ends of a German noun that could be nouns themselves, the longest first."""
    beginnings = [key[:size] for size in range(_SHORTEST_PART, len(key) - _SHORTEST_REST + 1)]
    # Short ends mislead more often: "Konkur-renten".
    ends = [word[at:] for word in (key, key.removesuffix("s")) for at in range(_SHORTEST_REST, len(word) - 5)]
    ends = [end for end in ends if len(end) > 6 or not end.endswith("en")]
    return sorted([*ends, *beginnings], key=len, reverse=True)


@cache
def _language(code: str) -> Language:
    if code == "xx":
        return Language(code, frozenset())
    stop_words = frozenset(import_module(f"spacy.lang.{code}.stop_words").STOP_WORDS)
    if code == "de":
        return Language(
            code,
            stop_words,
            articles=_keys(
                "der die das den dem des ein eine einen einem einer eines am im vom zum zur beim ins "
                "mein meine unser unsere kein keine sein seine seinen seinem seiner ihr ihre ihren ihrem ihrer "
                "diese dieser diesem diesen dieses"
            ),
            before_places=_keys("in aus nach bei nahe"),
            endings=_GERMAN_ENDINGS,
        )
    return Language(
        code,
        stop_words,
        articles=_keys("the a an"),
        before_verbs=_keys(
            "i you he she it we they who will would can could may might must shall should not "
            "dont doesnt didnt cant wont cannot also never"
        ),
        before_places=_keys("in near from at"),
        endings=_ENGLISH_ENDINGS,
    )


def language_of(text: str, tag: str | None) -> Language:
    """The language that a tag such as `de-AT` names. With no tag, the one whose function words abound."""
    if tag:
        code = re.split("[-_]", tag.lower())[0]
        return _language({"en": "en", "eng": "en", "de": "de", "deu": "de", "ger": "de"}.get(code, "xx"))
    english, german = _language("en"), _language("de")
    words = re.findall(r"\w+", text[:2000].lower())
    lead = sum((word in german.stop_words) - (word in english.stop_words) for word in words)
    return german if lead + any(letter in text[:2000] for letter in "äöüß") > 0 else english
