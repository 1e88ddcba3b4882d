"""One spelling for each entity IRI, and the short ids that stand for IRIs in the index."""

import re
import unicodedata
from urllib.parse import parse_qs, quote, unquote, urlsplit

from pyoxigraph import NamedNode

from linkedtv.errors import InputError

DBR = "http://dbpedia.org/resource/"
DBO = "http://dbpedia.org/ontology/"
# An id is an English DBpedia local name, or this mark and a whole IRI. No IRI holds the mark.
FOREIGN = "<"
GERMAN = FOREIGN + "http://de.dbpedia.org/resource/"
WIKIDATA = FOREIGN + "http://www.wikidata.org/entity/"
MAX_LENGTH = 2000

_PLAIN = re.compile(r"http://dbpedia\.org/resource/([^\W_][-\w(),.'&:!–]*+(?<!_))").fullmatch
_DBPEDIA = re.compile(r"https?://(?:(?:www|en|live|(de))\.)?dbpedia\.org/(?:resource|page)/([^#]*)", re.I)
_WIKIPEDIA = re.compile(r"(?:https?://)?(?:en|(de))\.(?:m\.)?wikipedia\.org/(?:wiki/([^#?]*)|w/)", re.I)
_WIKIDATA = re.compile(
    r"(?:wd:|https?://(?:(?:www\.|m\.)?wikidata\.org/(?:entity|wiki)|wikidata\.dbpedia\.org/resource)/)"
    r"(Q\d+)(?:[#?].*)?",
    re.I,
)
_PREFIXES = {"dbr": DBR, "dbpedia": DBR, "dbc": DBR + "Category:", "dbpedia-de": GERMAN[1:]}
# What DBpedia leaves encoded, and what an IRI cannot hold.
_ENCODED = re.compile(
    r"[^-\w!$&'()*+,./:;=@~\xa0-\ud7ff\uf900-\ufdcf\ufdf0-\uffef\U00010000-\U0001fffd]|[\u200e\u200f]"
)


def entity_id(spelling: str) -> str:
    """The id that a spelling stands for, before redirects are followed."""
    if len(spelling) > MAX_LENGTH:
        raise InputError(f"the entity {spelling[:60]!r}... is longer than {MAX_LENGTH} characters")
    if plain := _PLAIN(spelling):
        name = plain[1]
        return name[0].upper() + name[1:] if name.isascii() else _local_name(name)
    try:
        return _parse(spelling.strip().removeprefix("<").removesuffix(">"))
    except ValueError as error:
        raise InputError(
            f"{spelling!r} names no entity ({error}); "
            "write an IRI such as http://dbpedia.org/resource/Berlin, dbr:Berlin or a Wikipedia link"
        ) from error


def iri_of(entity: str) -> str:
    return entity[1:] if entity.startswith(FOREIGN) else DBR + entity


def title_of(entity: str) -> str:
    """The label that an id spells out."""
    if entity.startswith(FOREIGN):
        entity = entity.removeprefix(GERMAN)
    if entity.startswith(FOREIGN):
        entity = re.split(r"[/#:]", entity[1:].rstrip("/#:"))[-1]
    return unquote(entity).removeprefix("Category:").replace("_", " ")


def _parse(spelling: str) -> str:
    prefix, colon, rest = spelling.partition(":")
    if colon and prefix in _PREFIXES:
        spelling = _PREFIXES[prefix] + rest
    if page := _DBPEDIA.match(spelling) or _WIKIPEDIA.match(spelling):
        title = page[2] if page[2] is not None else parse_qs(urlsplit(spelling).query).get("title", [""])[0]
        return (GERMAN if page[1] else "") + _local_name(title)
    if item := _WIKIDATA.fullmatch(spelling):
        return WIKIDATA + item[1].upper()
    return FOREIGN + NamedNode(spelling).value


def _local_name(title: str) -> str:
    name = "_".join(unicodedata.normalize("NFC", unquote(title, errors="strict")).split()).strip("_")
    if not name:
        raise ValueError("the page title is missing")
    # Wikipedia ignores the case of a title's first letter.
    first = name[0].upper() if len(name[0].upper()) == 1 else name[0]
    return _ENCODED.sub(lambda character: quote(character[0]), unicodedata.normalize("NFC", first + name[1:]))
