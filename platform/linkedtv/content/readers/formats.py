"""Which format a file is in, and the table of readers, which are imported on first use."""

import re
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from linkedtv.content.readers import timestamps
from linkedtv.content.readers.source import MAX_BYTES, MEGABYTE, ZIP_SIGNATURE, Source
from linkedtv.errors import InputError


@dataclass(frozen=True)
class Format:
    """A reader of `items` takes a source and options. Those of `cues` and `chapters` take a source."""

    label: str
    megabytes: int
    items: str | None = None
    cues: str | None = None
    chapters: str | None = None

    def read(self, role: str, source: Source, *options: Any) -> Any:
        if (reader := getattr(self, role)) is None:
            able = ", ".join(other.label for other in FORMATS.values() if getattr(other, role))
            raise InputError(f"{source.name}: is {self.label}, which holds no {role}; give one of: {able}")
        source.limit_size(self.megabytes * MEGABYTE)
        return resolve_name(f"{__package__}.{reader}")(source, *options)


FORMATS = {
    "json": Format("JSON", 256, items="json_items:read"),
    "text": Format("plain text", 8, items="plain:read", chapters="timestamps:read"),
    "srt": Format("SRT", 16, cues="cue_blocks:read_srt"),
    "vtt": Format("WebVTT", 16, cues="cue_blocks:read_vtt", chapters="cue_blocks:read_vtt_chapters"),
    "timestamps": Format("a timestamp list", 1, chapters="timestamps:read"),
    "podcast chapters": Format("podcast chapters", 8, chapters="podcast:read_chapters"),
    "podcast transcript": Format("a podcast transcript", 32, cues="podcast:read_transcript"),
    "html transcript": Format("an HTML transcript", 8, cues="podcast:read_html_transcript"),
    "ttml": Format("TTML", 8, cues="broadcast:read_ttml"),
    "stl": Format("EBU STL", 4, cues="broadcast:read_stl"),
    "podlove": Format("Podlove chapters", 8, chapters="podcast:read_podlove"),
    "feed": Format("a feed", 32, items="feed:read"),
    "xmltv": Format("XMLTV", 256, items="xmltv:read"),
    "xlime": Format("xLiMe RDF", 32, items="xlime:read"),
    "html": Format("HTML", 8, items="article:read"),
    "table": Format("a table", 256, items="item_table:read", chapters="item_table:read_rundown"),
}
_XML_ROOTS = {
    "tt": "ttml", "tv": "xmltv", "rss": "feed", "feed": "feed", "rdf": "feed",
    "chapters": "podlove", "html": "html",
}  # fmt: skip
_SUFFIXES = {
    ".srt": "srt", ".vtt": "vtt", ".csv": "table", ".tsv": "table", ".html": "html", ".htm": "html",
    ".json": "json", ".jsonl": "json", ".ndjson": "json", ".stl": "stl",
}  # fmt: skip
_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]{1,50}:)?([a-zA-Z][\w.-]*)", re.S)
_RDF_SUFFIXES = (".trig", ".ttl", ".nq", ".nt")
_PREFIX = re.compile(r"(?:#.*\n|\s)*+@?prefix\s+[\w-]*:\s*<", re.I)
_HEAD = 65_536


def format_of(source: Source) -> Format:
    """By content where that is plain, since uploads and downloads are often misnamed; otherwise by suffix."""
    source.limit_size(MAX_BYTES)
    if source.data[3:6] == b"STL" and source.data[8:10] == b".0":
        return FORMATS["stl"]
    if source.data.startswith(ZIP_SIGNATURE):
        return FORMATS["table"]
    source.refuse_binary()
    head = source.text[:_HEAD].lstrip()
    if not head and not source.text.strip():
        raise InputError(f"{source.name}: is empty")
    if source.suffix in _RDF_SUFFIXES or _PREFIX.match(head):
        return FORMATS["xlime"]
    return FORMATS[_markup(source, head) if head.startswith("<") else _text(source, head)]


def _markup(source: Source, head: str) -> str:
    root = next((match[1].lower() for match in _ROOT.finditer(head) if match[1]), "")
    name = _XML_ROOTS.get(root)
    if name is None and (head.startswith("<?xml") or source.suffix in (".xml", ".ttml")):
        raise InputError(
            f"{source.name}: XML with the root <{root}> is not TTML, XMLTV, RSS, Atom or Podlove"
        )
    if name in (None, "html") and re.search(r"<time>[\d:.\s]{4,20}</time>\s*<p>", head):
        return "html transcript"
    return name or ("text" if source.suffix == ".txt" else "html")


def _text(source: Source, head: str) -> str:
    if head.startswith("WEBVTT"):
        return "vtt"
    if re.match(r'(\[\s*)?\{\s*"', head):
        if re.search(r'"startTime"\s*:', head):
            return "podcast transcript" if re.search(r'"segments"\s*:', head) else "podcast chapters"
        return "json"
    if re.match(r"\d+[ \t]*\n[\d:,. ]{8,20}-->", head):
        return "srt"
    return _SUFFIXES.get(source.suffix) or ("timestamps" if timestamps.is_list(head) else "text")
