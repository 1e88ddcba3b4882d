"""Items as they are imported: programmes with chapters and cues, articles, films."""

import re
from collections import Counter
from typing import Annotated, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from linkedtv.records import Id, Record, Time

MAX_TEXT = 2_000_000
MAX_SECONDS = 7 * 24 * 3600


def _web_address(address: str) -> str:
    scheme = re.match(r"([a-zA-Z][a-zA-Z0-9+.-]*):", address)
    if (scheme and scheme[1].lower() not in ("http", "https")) or re.search(r"[\x00-\x1f]", address):
        raise ValueError("give an http or https address, or a path on your site")
    return address


Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT)]
Address = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=4000), AfterValidator(_web_address)
]
Language = Annotated[
    str, StringConstraints(to_lower=True, pattern=r"^[a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8}){0,3}$")
]


class GivenEntity(Record):
    """An entity that the source names for an item, in any spelling of its IRI."""

    iri: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
    degree: Annotated[float, Field(ge=0, le=1)] = 1.0


class Cue(Record):
    """A subtitle cue, which is also a pseudo-shot."""

    start: Seconds
    end: Seconds
    text: Text = ""

    @model_validator(mode="after")
    def _ends_after_start(self) -> Self:
        if self.end < self.start:
            raise ValueError(f"the cue ends at {self.end:g} s, before its start at {self.start:g} s")
        return self


class Described(Record):
    """What items and chapters share. Text is linked only where `entities` is absent."""

    kind: Annotated[str, StringConstraints(to_lower=True, min_length=1, max_length=50)] | None = None
    title: Annotated[str, StringConstraints(max_length=2000)] | None = None
    text: Text | None = None
    lang: Language | None = None
    url: Address | None = None
    entities: Annotated[list[GivenEntity], Field(max_length=2000)] | None = None


class Chapter(Described):
    """A part of a programme. Without text it takes that of its cues; without an end it runs to the next."""

    id: Id | None = None
    start: Seconds
    end: Seconds | None = None


class Item(Described):
    """A programme, article, film or post."""

    id: Id
    media: Address | None = None
    image: Address | None = None
    published: Time | None = None
    expires: Time | None = None
    draft: bool = False
    chapters: Annotated[list[Chapter], Field(max_length=2000)] = []
    cues: Annotated[list[Cue], Field(max_length=100_000)] = []

    @model_validator(mode="after")
    def _complete_chapters(self) -> Self:
        self.cues.sort(key=lambda cue: (cue.start, cue.end))
        self.chapters.sort(key=lambda chapter: chapter.start)
        names: Counter[str] = Counter()
        for number, chapter in enumerate(self.chapters, 1):
            following = self.chapters[number] if number < len(self.chapters) else None
            if chapter.end is None and following:
                chapter.end = following.start
            if chapter.end is not None and chapter.end <= chapter.start:
                raise ValueError(f"chapter {number} must end after its start at {chapter.start:g} s")
            if chapter.id is None:
                # Named by title, so that the id survives moved boundaries and inserted chapters.
                name = "-".join(re.findall(r"\w+", (chapter.title or "").lower()))[:60] or str(number)
                names[name] += 1
                chapter.id = f"{self.id[:400]}-{name}" + (f"-{names[name]}" if names[name] > 1 else "")
        return self
