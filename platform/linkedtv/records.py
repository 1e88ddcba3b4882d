"""The base of every record that arrives from outside, and how its faults are worded."""

from datetime import UTC, datetime
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    StringConstraints,
    ValidationError,
    model_validator,
)

_MOST_UNKNOWN_FIELDS = 100


def _in_utc(time: datetime) -> datetime:
    if not 1800 <= time.year <= 9000:
        raise ValueError("the year must lie between 1800 and 9000")
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


Time = Annotated[datetime, AfterValidator(_in_utc)]
Id = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500, pattern=r"^[^\x00-\x1f]*$")
]


def _one_path_step(viewer_id: str) -> str:
    if "/" in viewer_id or not viewer_id.strip("."):
        raise ValueError("a viewer id is one step of an address, so it cannot hold '/' or be only dots")
    return viewer_id


ViewerId = Annotated[Id, AfterValidator(_one_path_step)]


@lru_cache(1000)
def _resembled_field(record: type[BaseModel], name: str) -> str | None:
    return next(iter(get_close_matches(name.lower(), record.model_fields, n=1, cutoff=0.8)), None)


class Record(BaseModel):
    """Ignores fields that it does not know, unless one looks like a misspelling of its own."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="after")
    def _refuse_misspelt_fields(self) -> Self:
        if extra := self.__pydantic_extra__:
            if len(extra) > _MOST_UNKNOWN_FIELDS:
                raise ValueError(f"more than {_MOST_UNKNOWN_FIELDS} unknown fields")
            for name in extra:
                if (meant := _resembled_field(type(self), name[:50])) and meant not in self.model_fields_set:
                    raise ValueError(f"unknown field {name[:50]!r}; did you mean {meant!r}?")
            extra.clear()
        return self


def describe_fault(error: ValidationError, skip: int = 0) -> str:
    """Word the first fault as `field: cause (got value)`, without the first `skip` steps of its path."""
    fault = error.errors(include_url=False)[0]
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"][skip:])
    cause = fault["msg"].removeprefix("Value error, ")
    if isinstance(fault["input"], str | int | float) and fault["type"] != "json_invalid":
        cause += f" (got {repr(fault['input'])[:80]})"
    return f"{path.lstrip('.')}: {cause}" if path else cause
