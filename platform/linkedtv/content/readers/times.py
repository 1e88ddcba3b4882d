"""Dates, positions and numbers as people and spreadsheets spell them. Faults are ValueErrors."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime, time, timedelta, timezone
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from linkedtv.errors import InputError

FRAMES_A_SECOND = 25
ASSUMED_UTC = "times with no zone were taken as UTC; set the timezone if they are local"

_EXCEL_EPOCH = datetime(1899, 12, 30)
_ZONE_HOURS = {
    "UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2,
    "MET": 1, "MEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "AEST": 10,
    "AEDT": 11, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_POSITION = re.compile(r"(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d?|\d)(?:[.,](\d{1,9})|[:;](\d\d))?")
_UNITS = re.compile(
    r"(?:(\d{1,3}) ?(?:h|std))? ?(?:(\d{1,5}) ?m(?:in)?)? ?(?:(\d+(?:[.,]\d+)?) ?s(?:e[ck])?)?", re.I
)
_NUMERIC_DATE = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?:,? +(.+))?")


def _also(english: Any, german: str) -> Any:
    return [(*names, *more.split()) for names, more in zip(english, german.split(","), strict=True)]


class _EnglishAndGerman(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "um", "uhr", "den"]
    MONTHS = _also(
        parser.parserinfo.MONTHS, "Januar,Februar,März Mär Mrz,,Mai,Juni,Juli,,,Oktober Okt,,Dezember Dez"
    )
    WEEKDAYS = _also(
        parser.parserinfo.WEEKDAYS,
        "Montag Mo,Dienstag Di,Mittwoch Mi,Donnerstag Do,Freitag Fr,Samstag Sa,Sonntag So",
    )


_PARSER = parser.parser(_EnglishAndGerman())


def read_number(value: Any) -> Any:
    """A decimal point or comma. Numbers that are not text pass unchanged."""
    if not isinstance(value, str):
        return value
    text = value.replace("−", "-").replace("\xa0", " ").replace("\u202f", " ")
    if _NUMBER.fullmatch(text):
        return float(text.replace(",", "."))
    if grouped := _GROUPED.fullmatch(text):
        return float(text.replace(grouped[1], "").replace(",", "."))
    raise ValueError(f"{value[:80]!r} is not a number")


def read_seconds(value: Any) -> Any:
    """Seconds from `75.5`, `1:15`, `0:01:15,5`, `1m15s`, a time code with frames, or a spreadsheet's time."""
    if isinstance(value, datetime) and value.year <= 1900:
        value = value - _EXCEL_EPOCH - timedelta(days=1)
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, time):
        value = value.isoformat()
    if not isinstance(value, str):
        return value
    if match := _POSITION.fullmatch(value):
        hours, minutes, seconds, fraction, frames = match.groups()
        if not (hours and int(minutes) > 59) and int(frames or 0) < FRAMES_A_SECOND:
            whole = int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)
            return round(whole + float(f"0.{fraction or 0}") + int(frames or 0) / FRAMES_A_SECOND, 3)
    elif value and (match := _UNITS.fullmatch(value)):
        return int(match[1] or 0) * 3600 + int(match[2] or 0) * 60 + read_number(match[3] or 0)
    elif ":" not in value:
        return read_number(value)
    raise ValueError(
        f"{value[:80]!r} is not a position; write seconds, M:SS, H:MM:SS or H:MM:SS:FF at 25 frames"
    )


def _named_zone(name: str | None, offset: int | None) -> timezone | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name is None:
        return None
    return timezone(timedelta(hours=_ZONE_HOURS[name]))


class Calendar:
    """Reads the dates of one file. `all_dates` is consulted only to settle the order of day and month."""

    def __init__(
        self, zone: str | None, dayfirst: bool | None, all_dates: Callable[[], Iterable[Any]] = tuple
    ) -> None:
        try:
            self._zone = ZoneInfo(zone) if zone else UTC
        except (ZoneInfoNotFoundError, ValueError, OSError) as error:
            raise InputError(f"unknown time zone {zone!r}; give a name such as Europe/Berlin") from error
        self._given_order, self._all_dates = dayfirst, all_dates
        self._assumed_utc = False

    def notes(self, name: str) -> list[str]:
        note = f"{name}: {ASSUMED_UTC}"
        return [note] if self._assumed_utc else []

    def read(self, value: Any) -> Any:
        """A time with a zone. What is neither text, a number nor a date passes, for the record to refuse."""
        try:
            if isinstance(value, str):
                value = self._from_text(value.strip()) if value.strip() else None
            elif type(value) in (int, float):
                value = _from_number(value)
        except (OverflowError, OSError) as error:
            raise ValueError(f"{str(value)[:80]!r} is out of range for a date") from error
        if not isinstance(value, datetime) or value.tzinfo:
            return value
        if self._zone is UTC and value.time() != time.min:
            self._assumed_utc = True
        return value.replace(tzinfo=self._zone)

    def _from_text(self, text: str) -> datetime:
        if text[4:5] == "-":
            try:
                return datetime.fromisoformat(text)
            except ValueError:
                pass
        elif _NUMBER.fullmatch(text):
            return _from_number(read_number(text))
        elif match := _NUMERIC_DATE.fullmatch(text):
            return self._from_numeric_date(match)
        return _from_words(text)

    def _from_numeric_date(self, match: re.Match[str]) -> datetime:
        first, separator, second, year, clock = match.groups()
        dayfirst = (separator == "." or int(first) == int(second)) or self._dayfirst
        if dayfirst is None:
            raise ValueError(
                f"{match[0]!r} could have the day or the month first; "
                "give --dayfirst or --monthfirst, or write dates as 2024-12-31"
            )
        day, month = (first, second) if dayfirst else (second, first)
        century = "" if len(year) == 4 else "20" if year < "69" else "19"
        iso = f"{century}{year}-{month:0>2}-{day:0>2} {clock or '00:00'}"
        try:
            return datetime.fromisoformat(iso)
        except ValueError:
            if int(month) > 12:
                raise ValueError(f"{match[0]!r} has no month {month}; write all dates in one order") from None
            return _from_words(iso)

    @cached_property
    def _dayfirst(self) -> bool | None:
        if self._given_order is not None:
            return self._given_order
        for value in self._all_dates():
            match = _NUMERIC_DATE.fullmatch(str(value).strip())
            if match and match[2] != "." and max(int(match[1]), int(match[3])) > 12:
                return int(match[1]) > 12
        return None


def _from_number(number: float) -> datetime:
    if 1e8 <= number < 1e11:
        return datetime.fromtimestamp(number, UTC)
    if 1e11 <= number < 1e13 and not 190001010000 <= number <= 210001010000:
        return datetime.fromtimestamp(number / 1000, UTC)
    if 20_000 <= number < 80_000:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86400))
    if 0 <= number < 1e6:
        raise ValueError(f"{number:g} is not a full date; write it as 2024-12-31 or 2024-12-31 20:15")
    return _from_words(f"{number:.0f}")


def _from_words(text: str) -> datetime:
    # dateutil reads "GMT+2" as POSIX does, two hours west; people mean east.
    plain = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)|(?<=[+-]\d{4}) \(.*\)", "", text[:100])
    try:
        # It also fills missing parts from a default, so two defaults show whether any are missing.
        one, other = (
            _PARSER.parse(plain, default=default, tzinfos=_named_zone)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    except KeyError as error:
        raise ValueError(f"{text[:80]!r} has an unknown time zone; write an offset such as +01:00") from error
    except ValueError, ArithmeticError:
        one, other = datetime.min, datetime.max
    if one != other:
        raise ValueError(f"{text[:80]!r} is not a full date; write it as 2024-12-31 or 2024-12-31 20:15")
    return one


def convert(
    fields: dict[str, Any], readers: Mapping[str, Callable[[Any], Any]], place: str
) -> dict[str, Any]:
    """Replace each named field by what its reader makes of it."""
    for name, read in readers.items():
        if name in fields:
            try:
                fields[name] = read(fields[name])
            except ValueError as error:
                raise InputError(f"{place}: {name}: {error}") from error
    return fields
