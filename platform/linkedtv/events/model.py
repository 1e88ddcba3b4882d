"""Events as players and trackers send them."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from linkedtv.content.model import Seconds
from linkedtv.records import Id, Record, Time, ViewerId

Action = Literal[
    "play", "pause", "stop", "next", "previous", "seek+", "seek-", "volume+", "volume-", "detail",
    "bookmark", "unbookmark", "thumbs_up", "thumbs_down", "stars", "reject", "rate",
    "viewer_looking", "interest_changed",
]  # fmt: skip

ContextWord = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1, max_length=100)
]
Context = Annotated[dict[ContextWord, ContextWord | bool], Field(max_length=20)]

WHOLE_VALUES = {"stars": range(1, 6), "viewer_looking": range(3), "interest_changed": range(7)}


class Event(Record):
    """One thing that a viewer did. `position` is in seconds from the start of the programme."""

    id: Id | None = None
    viewer: ViewerId
    item: Id
    action: Action
    value: float | None = None
    time: Time | None = None
    position: Seconds | None = None
    context: Context | None = None

    @model_validator(mode="after")
    def _value_fits_action(self) -> Self:
        got = "none" if self.value is None else f"{self.value:g}"
        if self.action == "rate":
            if self.value is None or not -1 <= self.value <= 1:
                raise ValueError(f"value: 'rate' needs a value from -1 to 1 (got {got})")
        elif (allowed := WHOLE_VALUES.get(self.action)) and self.value not in allowed:
            mend = "; send finer ratings as 'rate'" if self.action == "stars" else ""
            raise ValueError(
                f"value: {self.action!r} needs a whole number from {allowed[0]} to {allowed[-1]} (got {got}){mend}"
            )
        return self
