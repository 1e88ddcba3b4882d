"""XML parsed without entities or outside files, and HTML reduced to its text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any
from unicodedata import normalize

from lxml import etree, html

from linkedtv.content.readers.source import Source
from linkedtv.errors import InputError

Element = Any

_SAFE = {
    "resolve_entities": "internal",  # none can be declared; with False, lxml hides that one is unknown
    "no_network": True,
    "load_dtd": False,
    "remove_comments": True,
    "remove_pis": True,
}
_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]*>")
# Otherwise an entity that an unread DTD might declare is no error, and the text after it is lost.
_STANDALONE = '<?xml version="1.0" encoding="utf-8" standalone="yes"?>'
_BLOCKS = ("p", "div", "br", "li", "tr", "td", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "figcaption")


def xml_bytes(source: Source) -> bytes:
    """As UTF-8, without its own declaration, which is often untrue once a file has been saved again."""
    if "<!DOCTYPE" in source.text and "<!ENTITY" in source.text:
        raise InputError(f"{source.name}: declares XML entities, which are not read; remove the DOCTYPE")
    return (_STANDALONE + _DECLARATION.sub(r"\1", source.text)).encode()


@contextmanager
def _well_formed(source: Source) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        cause = error.msg.partition(", line")[0].partition(", use XML_PARSE")[0]
        raise InputError(f"{source.line(error.lineno)}: is not well-formed XML: {cause}") from error


def xml_root(source: Source, *, recover: bool = False) -> Element:
    with _well_formed(source):
        return etree.fromstring(xml_bytes(source), etree.XMLParser(recover=recover, **_SAFE))


def xml_elements(source: Source, tag: str) -> Iterator[Element]:
    """One at a time, each emptied after use, for files of any size."""
    with _well_formed(source):
        for _, element in etree.iterparse(BytesIO(xml_bytes(source)), tag=tag, **_SAFE):
            yield element
            element.clear()


def without_long_gaps(markup: str) -> str:
    """feedparser and trafilatura take quadratic time over a run of white space."""
    return re.sub(r"\s{40,}", "\n", markup)


def html_root(markup: str) -> Element:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True)
    return html.document_fromstring(f"<html><body>{markup}".encode(), parser)


def html_text(markup: str) -> str:
    """One line to a paragraph."""
    root = html_root(" ".join(markup.split()))
    etree.strip_elements(root, "script", "style", with_tail=False)
    for block in root.iter(*_BLOCKS):
        block.text, block.tail = f"\n{block.text or ''}", f"\n{block.tail or ''}"
    return "\n".join(filter(None, (" ".join(line.split()) for line in root.text_content().split("\n"))))


def words_in(element: Element) -> str:
    return " ".join(normalize("NFC", "".join(element.itertext())).split())
