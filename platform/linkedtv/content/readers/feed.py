"""RSS and Atom, with the chapters and transcripts that podcasts embed or link to."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from typing import Any, Literal
from urllib.parse import urljoin

import feedparser

from linkedtv.content.readers.markup import Element, html_text, without_long_gaps, xml_bytes, xml_root
from linkedtv.content.readers.podcast import podlove_chapters
from linkedtv.content.readers.programme import read_timeline, timed_fields
from linkedtv.content.readers.source import Reading, ReadOptions, Source, language
from linkedtv.content.readers.timeline import Timeline
from linkedtv.content.readers.times import Calendar
from linkedtv.errors import InputError, LinkedTVError

_PODLOVE = "http://podlove.org/simple-chapters"
_TRANSCRIPT_TYPES = ("vtt", "srt", "subrip", "json", "html")


def read(source: Source, options: ReadOptions) -> Reading:
    reading = Reading()
    root = _root(source, reading.notes)
    try:
        feed = feedparser.parse(
            BytesIO(without_long_gaps(xml_bytes(source).decode()).encode()),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:  # feedparser's handlers fail on attributes that they take for granted
        raise InputError(f"{source.name}: is not a readable feed ({str(error)[:100]})") from error
    # feedparser keeps neither line numbers nor repeated podcast tags, so each entry comes with its element.
    elements = [*root.iterfind("{*}channel/{*}item"), *root.iterfind("{*}item"), *root.iterfind("{*}entry")]
    if len(elements) != len(feed.entries):
        raise InputError(f"{source.name}: its entries are not nested as RSS or Atom require; check its tags")
    calendar = Calendar(options.timezone, options.dayfirst)
    for parsed, element in zip(feed.entries, elements, strict=True):
        entry = _Entry(source, options, feed.feed, parsed, element, reading.notes)
        reading.add(entry.fields(calendar), entry.place)
    for extra in root.iter("{*}liveItem", "{*}trailer"):
        reading.notes.append(f"{source.line(extra.sourceline)}: skipped a trailer or live stream")
    reading.notes += calendar.notes(source.name)
    return reading


def _root(source: Source, notes: list[str]) -> Element:
    """Stray ampersands and HTML entities are common in feeds; a file that was cut off is refused."""
    try:
        return xml_root(source)
    except InputError as fault:
        is_whole = re.search(r"</(\w+:)?(rss|feed|RDF)>", source.text[-2000:])
        root = xml_root(source, recover=True) if is_whole and "depth" not in str(fault) else None
        if root is None:
            raise
        notes.append(f"{fault}; read as far as it could be mended")
        return root


def _text(detail: Any) -> str:
    text: str = detail.get("value", "") if detail else ""
    return html_text(text) if re.search("[<&]", text) and "html" in detail.get("type", "") else text.strip()


@dataclass
class _Entry:
    source: Source
    options: ReadOptions
    channel: Any
    parsed: Any
    element: Element
    notes: list[str]

    @property
    def place(self) -> str:
        return self.source.line(self.element.sourceline)

    def fields(self, calendar: Calendar) -> dict[str, Any]:
        entry = self.parsed
        texts = [_text(detail) for detail in (*entry.get("content", []), entry.get("summary_detail"))]
        full = max(texts, key=len)
        teaser = texts[-1] if texts[-1].rstrip(" .…[]")[:60] not in full else ""
        fields = {
            "title": " ".join(_text(entry.get("title_detail")).split()),
            "text": f"{teaser}\n{full}".strip(),
            "url": self._address(
                link.get("href") for link in entry.get("links", []) if link.get("rel") == "alternate"
            ),
            "media": self._address(self._attachments("audio", "video")),
            "image": self._address([entry.get("image", {}).get("href"), *self._attachments("image")]),
            "lang": language(entry.get("title_detail", {}).get("language") or self.channel.get("language")),
            "published": self._published(calendar),
        }
        fields["id"] = self._guid() or fields["url"] or fields["media"] or self._made_id(fields)
        fields |= timed_fields(self.place, self._transcript(), self._chapters(), self.notes)
        fields["kind"] = "programme" if fields["media"] or fields["chapters"] or fields["cues"] else "article"
        return {name: value for name, value in fields.items() if value}

    def _guid(self) -> str:
        """A bare number is unique only within its site, and would overwrite another feed's item."""
        guid: str = self.parsed.get("id", "")
        site = re.match(r"https?://([^/]+)", self.channel.get("link") or self.parsed.get("link", ""))
        return f"{site[1]}-{guid}" if guid.isdecimal() and site else guid

    def _made_id(self, fields: dict[str, Any]) -> str:
        self.notes.append(f"{self.place}: has no guid or link, so its id comes from its title and date")
        seed = (
            f"{self.channel.get('title')}|{fields['title'] or fields['text']}|{self.parsed.get('published')}"
        )
        return "entry-" + hashlib.sha256(seed.encode()).hexdigest()[:16]

    def _attachments(self, *kinds: str) -> list[str]:
        return [
            attached.get("href") or attached.get("url")
            for attached in (*self.parsed.get("enclosures", []), *self.parsed.get("media_content", []))
            if (attached.get("type") or attached.get("medium") or "audio").startswith(kinds)
        ]

    def _address(self, candidates: Iterable[str | None]) -> str | None:
        for candidate in filter(None, candidates):
            try:
                address = urljoin(self.channel.get("link", ""), candidate.strip())
            except ValueError:
                address = ""
            if re.match(r"https?://|/", address, re.I):
                return address
            self.notes.append(f"{self.place}: skipped {candidate[:60]!r}, which is not a web address")
        return None

    def _published(self, calendar: Calendar) -> Any:
        """From the text, since feedparser takes CEST and other zones for UTC."""
        try:
            return calendar.read(self.parsed.get("published") or dict(self.parsed).get("updated"))
        except ValueError as error:
            self.notes.append(f"{self.place}: left without a date: {error}")
            return None

    def _chapters(self) -> Timeline:
        if embedded := self.element.findall(f"{{{_PODLOVE}}}chapters"):
            if len(embedded) > 1:
                self.notes.append(f"{self.place}: has several lists of chapters; only the first was read")
            return podlove_chapters(self.source, embedded[0])
        links = [link.get("url") for link in self.element.iterfind("{*}chapters")]
        links += [link.get("href") for link in self.element.iterfind(f"{{*}}link[@rel='{_PODLOVE}']")]
        return self._linked("chapters", links)

    def _transcript(self) -> Timeline:
        """The best timed format, in the feed's own language where there is a choice."""
        own = (language(self.channel.get("language")) or "")[:2]

        def rank(link: Element) -> tuple[bool, int]:
            kinds = (at for at, kind in enumerate(_TRANSCRIPT_TYPES) if kind in link.get("type", ""))
            return not link.get("language", own).lower().startswith(own), next(kinds, len(_TRANSCRIPT_TYPES))

        return self._linked(
            "cues", [link.get("url") for link in sorted(self.element.iterfind("{*}transcript"), key=rank)]
        )

    def _linked(self, role: Literal["cues", "chapters"], links: list[str | None]) -> Timeline:
        what = "transcript" if role == "cues" else "chapter file"
        for address in filter(None, (self._address([link]) for link in links[:3])):
            if self.options.fetch is None:
                self.notes.append(f"{self.place}: did not fetch the {what} {address}")
                break
            try:
                timeline = read_timeline(self.options.fetch(address), role)
            except LinkedTVError as error:
                self.notes.append(f"{self.place}: left out the {what} {address}: {error}")
            else:
                self.notes += timeline.notes
                return timeline
        return Timeline()
