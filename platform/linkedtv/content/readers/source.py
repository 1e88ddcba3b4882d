"""What a reader is given and what it hands back."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from io import TextIOWrapper
from pathlib import Path, PureWindowsPath
from typing import Any, BinaryIO, Self, TextIO
from unicodedata import normalize

from charset_normalizer import from_bytes
from charset_normalizer.utils import any_specified_encoding
from pydantic import ValidationError

from linkedtv.content.model import Item
from linkedtv.errors import InputError, TooLargeError
from linkedtv.records import Record, describe_fault

MEGABYTE = 2**20
MAX_BYTES = 256 * MEGABYTE
ZIP_SIGNATURE = b"PK\x03\x04"

_UNREAD_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as xlsx or CSV",
    b"\x1f\x8b": "compressed with gzip; unpack it first",
    b"%PDF-": "a PDF; save it as plain text",
    b"{\\rtf": "rich text; save it as plain text",
}


def open_file(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}); check the path") from error


def encoding_of(name: str, data: bytes) -> str:
    declared = any_specified_encoding(data[:1000]) if data.startswith(b"<") else None
    legacy = "cp1252" if declared in (None, "utf_8", "utf_16", "latin_1", "ascii") else str(declared)
    matches = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", legacy], threshold=10, preemptive_behaviour=False
    )
    if not matches:
        raise InputError(f"{name}: is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    # Control characters can rank mojibake above valid UTF-8.
    return (
        "utf_8_sig"
        if any("utf_8" in match.could_be_from_charset for match in matches)
        else matches[0].encoding
    )


def text_stream(name: str, file: BinaryIO) -> TextIO:
    """For files too large to hold: the first stretch that is not ASCII shows the encoding."""
    while (sample := file.read(MEGABYTE)) and sample.isascii():
        pass
    if b"\0" not in sample and (more := file.read(1024)):
        sample = (sample + more).rstrip(bytes(range(128, 256)))  # so that no character is cut in two
    file.seek(0)
    return TextIOWrapper(file, encoding_of(name, sample))


def language(tag: str | None) -> str | None:
    """The language and region that a file states, if they are well formed."""
    match = re.match(r"\s*([a-z]{2,3}(?:-[a-z]{2})?)\b", (tag or "").lower().replace("_", "-"))
    return match[1] if match and match[1] != "und" else None


def validated[AnyRecord: Record](model: type[AnyRecord], fields: Any, place: str) -> AnyRecord:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"{place}: {describe_fault(error)}") from error


@dataclass(frozen=True)
class Source:
    """The bytes of a file, an upload or a download, with the name that messages call it by."""

    name: str
    data: bytes = field(repr=False)

    @classmethod
    def from_path(cls, path: Path | str) -> Self:
        with open_file(Path(path)) as file:
            source = cls(str(path), file.read(MAX_BYTES + 1))
        source.limit_size(MAX_BYTES)
        return source

    def limit_size(self, limit: int) -> None:
        if len(self.data) > limit:
            raise TooLargeError(f"{self.name}: is larger than {limit // MEGABYTE} MB; split it")

    def refuse_binary(self) -> None:
        for signature, advice in _UNREAD_FORMATS.items():
            if self.data.startswith(signature):
                raise InputError(f"{self.name}: is {advice}")
        if b"\0\0\0\0" in self.data[:4096]:
            raise InputError(f"{self.name}: is not a text file; for audio or video, give its subtitles")

    @property
    def stem(self) -> str:
        return normalize("NFC", PureWindowsPath(self.name).stem)  # knows both kinds of slash

    @property
    def suffix(self) -> str:
        return PureWindowsPath(self.name.partition("?")[0]).suffix.lower()

    @cached_property
    def encoding(self) -> str:
        return encoding_of(self.name, self.data)

    @cached_property
    def text(self) -> str:
        text = self.data.decode(self.encoding)
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def encoding_notes(self) -> list[str]:
        if "text" not in vars(self) or self.encoding != "cp1252":
            return []
        return [f"{self.name}: read as Windows-1252; if letters look wrong, save it as UTF-8"]

    def line(self, number: int | None) -> str:
        return f"{self.name}, line {number}"


@dataclass(frozen=True)
class ReadOptions:
    """`chapters`, `media`, `id` and `title` need a file of one item; `lang` is for items that name none."""

    chapters: Source | None = None
    media: str | None = None
    id: str | None = None
    title: str | None = None
    lang: str | None = None
    timezone: str | None = None
    dayfirst: bool | None = None
    fetch: Callable[[str], Source] | None = None

    def item_fields(self) -> dict[str, Any]:
        return {
            name: value for name in ("id", "title", "media") if (value := getattr(self, name)) is not None
        }


@dataclass
class Reading:
    """Items, the place of each, and notes on whatever was skipped, shifted or assumed."""

    items: list[Item] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    named_by_file: bool = False
    """The one item's id is only the file's name, which another item may have borne before."""
    _positions: dict[str, int] = field(default_factory=dict, repr=False, compare=False)

    def add(self, fields: Any, place: str) -> None:
        item = validated(Item, fields, place)
        position = self._positions.setdefault(item.id, len(self.items))
        if position == len(self.items):
            self.items.append(item)
            self.places.append(place)
        elif item == self.items[position]:
            self.notes.append(f"{place}: skipped, because it repeats {self.places[position]}")
        else:
            raise InputError(
                f"{place}: the id {item.id!r} already names a different item ({self.places[position]}); "
                "give each item an id of its own"
            )

    def change(self, position: int, changes: dict[str, Any]) -> None:
        item = self.items[position]
        fields = {name: value for name, value in item if name in item.model_fields_set}
        self.items[position] = validated(Item, fields | changes, self.places[position])
