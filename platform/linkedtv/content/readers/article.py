"""The main text of a web page, without its menus, comments and cookie notices."""

import re
from typing import Any

import trafilatura

from linkedtv.content.model import Item
from linkedtv.content.readers.markup import without_long_gaps
from linkedtv.content.readers.source import MEGABYTE, Reading, ReadOptions, Source, language, validated
from linkedtv.content.readers.times import Calendar
from linkedtv.errors import InputError, TooLargeError

MAX_PAGE = 8 * MEGABYTE
MAX_TAGS = 50_000
FEWEST_WORDS = 15
LONGEST_NOTICE = 120
_NOTICE = re.compile(
    r"\b(we|wir|this (web)?site|diese (web)?(seite|site))\b[^.]{0,60}\bcookies\b"
    r"|\b(enable|aktivieren sie|turn on) javascript|javascript (aktivieren|is (disabled|required))",
    re.I,
)
_STATED_TIME = "//meta[@property='article:published_time' or @itemprop='datePublished']/@content"


def read_article(source: Source, url: str | None = None) -> Item:
    """The id is `url`, or the page's canonical address, or the file's name."""
    return validated(Item, _fields(source, url, Calendar(None, None)), source.name)


def read(source: Source, options: ReadOptions) -> Reading:
    calendar = Calendar(options.timezone, options.dayfirst)
    reading = Reading(notes=[f"{source.name}: kept the main text only, without menus and comments"])
    fields = _fields(source, None, calendar)
    reading.add(fields, source.name)
    reading.named_by_file = fields["id"] == source.stem and not options.id
    reading.notes += calendar.notes(source.name)
    return reading


def _fields(source: Source, url: str | None, calendar: Calendar) -> dict[str, Any]:
    source.limit_size(MAX_PAGE)
    source.refuse_binary()
    if source.text.count("<") > 2 * MAX_TAGS:
        raise TooLargeError(f"{source.name}: has more than {MAX_TAGS:,} elements; save the article alone")
    markup = without_long_gaps(source.text)
    tree = trafilatura.load_html(markup if "<html" in markup.lower() else f"<html>{markup}</html>")
    stated_times, lang = (tree.xpath(_STATED_TIME), tree.get("lang")) if tree is not None else ([], None)
    page: Any = trafilatura.bare_extraction(
        tree,
        url=url,
        with_metadata=True,
        include_comments=False,
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    words = len(page.text.split()) if page and page.text else 0
    if words < FEWEST_WORDS or (words < LONGEST_NOTICE and _NOTICE.search(page.text)):
        raise InputError(
            f"{source.name}: has no article text, or only a notice about cookies or scripts; "
            "save the page from a browser once the article shows"
        )
    address = url or _on_the_web(page.url)
    return {
        "id": address if address and len(address) <= 500 else source.stem,
        "kind": "article",
        "title": page.title,
        "text": page.text,
        "lang": language(lang),
        "url": address,
        "image": _on_the_web(page.image),
        "published": _first_time([*stated_times, page.date], calendar),
    }


def _on_the_web(address: str | None) -> str | None:
    return address if address and address.startswith(("http://", "https://")) else None


def _first_time(candidates: list[Any], calendar: Calendar) -> Any:
    for candidate in candidates:
        try:
            return calendar.read(candidate)
        except ValueError:
            continue
    return None
