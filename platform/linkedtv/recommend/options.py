"""What a request can ask of a list."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from linkedtv.content.model import Language
from linkedtv.events.model import ContextWord
from linkedtv.records import Id, Record

Strategy = Literal["default", "lifr", "popular"]


def _as_factor(words: str) -> str:
    name, _, value = (part.strip().lower() for part in words.partition(":"))
    if not name or not value:
        raise ValueError("write a context as name:value, such as company:alone")
    return f"{name}:{value}"


Factor = Annotated[str, Field(max_length=210), AfterValidator(_as_factor)]


class Wording(Record):
    lang: Language = Field("en", description="The language of labels: en or de")


class InContext(Wording):
    context: list[Factor] = Field(
        [], max_length=20, description="Such as company:alone or scope:work; may be repeated"
    )


class Scoring(InContext):
    reasons: int = Field(
        5, ge=0, le=1000, description="So many reasons are named; the rest are summed as one"
    )
    strategy: Strategy | None = Field(
        None, description="Without one, the viewer's arm of the running experiment, or else `default`"
    )
    personalization: float = Field(
        1, ge=0, le=1, description="0 gives what is popular and recent, and 1 the strategy in full"
    )


class Filters(Record):
    kind: list[ContextWord] = Field(
        [], max_length=20, description="Only items of these kinds, and their chapters"
    )
    language: list[Language] = Field([], max_length=20, description="Only items in these languages")


class ListOptions(Scoring, Filters):
    top: int = Field(10, ge=1, le=10_000)
    among: list[Id] = Field(
        [], max_length=1_000_000, description="Rank only these; a programme stands for its chapters"
    )
    diversity: float = Field(0, ge=0, le=1, description="How far an item falls for being like one above it")
    exploration: float = Field(
        0, ge=0, le=1, description="The share of places for items that the profile says little about"
    )
    seed: int | None = Field(None, ge=0, lt=2**63, description="The same seed explores the same items")
