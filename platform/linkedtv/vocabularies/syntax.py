"""Parse a vocabulary in Turtle, RDF/XML or JSON-LD, without fetching anything that it refers to."""

import json
import re
from typing import Any
from xml.parsers import expat

from pyoxigraph import Quad, RdfFormat, parse

from linkedtv.errors import InputError, TooLargeError
from linkedtv.knowledge.statements import SKOS

# The parser follows nested triples and chained context terms by recursion; thousands crash the process.
MAX_QUOTED_TRIPLES = 200
MAX_CONTEXT_TERMS = 500
MAX_NESTING = 50
MAX_ENTITY_CHARACTERS = 64 * 2**20
RETIRED = "http://cv.iptc.org/newscodes/ikos/retired"

_XML = re.compile(r"\s*<(\?xml|!|[\w.:-]+\s)")
_JSON = re.compile(r"\s*(\[\s*)?\{")
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_XML_ENTITY = re.compile(r"<\s*!ENTITY([^<]*)")
_IPTC_CONTEXT = re.compile(r"https?://(www\.)?iptc\.org/std/IKOS/IKOS\.jsonld")
# The terms of IPTC's remote context that matter here.
_IPTC_TERMS = {
    "uri": "@id",
    "type": "@type",
    "conceptSet": "@included",
    "retired": RETIRED,
    "prefLabel": {"@id": SKOS + "prefLabel", "@container": "@language"},
    **{
        link: {"@id": SKOS + link, "@type": "@id"}
        for link in ("broader", "narrower", "exactMatch", "closeMatch")
    },
}


def parse_rdf(name: str, text: str) -> list[Quad]:
    if _JSON.match(text):
        syntax, text = RdfFormat.JSON_LD, _self_contained(name, text)
    elif _XML.match(text):
        syntax, text = RdfFormat.RDF_XML, _plain_xml(name, text)
    elif text.count("<<") > MAX_QUOTED_TRIPLES:
        raise TooLargeError(
            f"{name}: holds '<<' more than {MAX_QUOTED_TRIPLES} times; remove its quoted triples"
        )
    else:
        syntax = RdfFormat.TURTLE
    try:
        return list(parse(text, syntax))
    except SyntaxError as error:
        place = f"{name}, line {error.lineno}" if error.lineno and syntax != RdfFormat.JSON_LD else name
        raise InputError(
            f"{place}: is not valid {syntax.name} ({error.msg[:300]}); "
            "mend it, or save it as Turtle, RDF/XML, JSON-LD or KRSS"
        ) from error
    except MemoryError as error:  # The parser's answer to one overlong token.
        raise TooLargeError(f"{name}: holds a term that is too long ({error}); shorten it") from error


def _plain_xml(name: str, text: str) -> str:
    """Ontology editors abbreviate namespaces with entities, so those that cannot blow up are allowed."""
    entities = _XML_ENTITY.findall(text)
    if any("&" in entity for entity in entities):
        raise InputError(f"{name}: defines an XML entity by another; write its value out")
    if max(map(len, entities), default=0) * text.count("&") > MAX_ENTITY_CHARACTERS:
        raise TooLargeError(f"{name}: its XML entities expand too far; save it as Turtle")
    if re.search(r"<Ontology\s", text) and "<Declaration>" in text:
        raise InputError(f"{name}: is OWL/XML; save it as Turtle or RDF/XML")
    text = _XML_DECLARATION.sub("", text)  # The text is decoded already, whatever this declares.
    _check_xml(name, text)
    return text


def _check_xml(name: str, text: str) -> None:
    """The RDF parser takes a cut-off file for a whole one, and slows down with depth."""
    parser = expat.ParserCreate()
    unclosed: list[str] = []

    def enter(tag: str, _attributes: object) -> None:
        unclosed.append(tag)
        if len(unclosed) > MAX_NESTING:
            raise TooLargeError(
                f"{name}, line {parser.CurrentLineNumber}: nests deeper than {MAX_NESTING}; flatten it"
            )

    parser.StartElementHandler = enter
    parser.EndElementHandler = lambda _tag: unclosed.pop()
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(
            f"{name}, line {error.lineno}: is cut off or not valid XML ({cause}); mend it"
        ) from error


def _self_contained(name: str, text: str) -> str:
    try:
        document = json.loads(text)
        terms = _replace_remote_contexts(name, document, MAX_NESTING)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}, line {error.lineno}: is not valid JSON ({error.msg}); mend it") from error
    except RecursionError as error:
        raise TooLargeError(f"{name}: nests deeper than {MAX_NESTING}; flatten it") from error
    except ValueError as error:
        raise InputError(f"{name}: is not valid JSON ({error}); mend it") from error
    if terms > MAX_CONTEXT_TERMS:
        raise TooLargeError(
            f"{name}: its @context has more than {MAX_CONTEXT_TERMS} terms; save it as Turtle"
        )
    return json.dumps(document)


def _replace_remote_contexts(name: str, node: Any, levels_left: int) -> int:
    """Returns the most terms that the contexts along any one path define."""
    if not isinstance(node, dict | list):
        return 0
    if not levels_left:
        raise RecursionError
    children = node.values() if isinstance(node, dict) else node
    terms = max((_replace_remote_contexts(name, child, levels_left - 1) for child in children), default=0)
    if isinstance(node, dict) and (contexts := node.get("@context")):
        listed = contexts if isinstance(contexts, list) else [contexts]
        node["@context"] = [
            _local_context(name, each, node) if isinstance(each, str) else each for each in listed
        ]
        terms += sum(len(each) for each in node["@context"] if isinstance(each, dict))
    return terms


def _local_context(name: str, address: str, node: dict[str, Any]) -> dict[str, Any]:
    if not _IPTC_CONTEXT.fullmatch(address):
        raise InputError(
            f"{name}: its @context is at {address[:200]}, which is never fetched; "
            "paste that context into the file, or save the vocabulary as Turtle"
        )
    alias = node.get("prefSchemeAlias")
    return {alias: node.get("uri"), **_IPTC_TERMS} if isinstance(alias, str) else _IPTC_TERMS
