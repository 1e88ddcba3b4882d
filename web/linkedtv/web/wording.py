"""The pages' language. English stands in the source, and German in locale/de/*.po."""

from datetime import UTC, datetime
from functools import cache
from importlib.resources import files

from babel.dates import format_date, format_datetime
from babel.messages.pofile import read_po
from babel.numbers import format_decimal
from flask import request

LANGUAGES = {"en": "English", "de": "Deutsch"}
_LOCALES = {"en": "en_GB", "de": "de_DE"}


def language() -> str:
    chosen = request.cookies.get("lang")
    return chosen if chosen in LANGUAGES else request.accept_languages.best_match(list(LANGUAGES), "en")


@cache
def german() -> dict[str, str]:
    translations: dict[str, str] = {}
    for path in files("linkedtv.web").joinpath("locale", "de").iterdir():
        with path.open("rb") as file:
            for message in read_po(file):
                if isinstance(message.id, str):
                    translations[message.id] = str(message.string)
                else:
                    translations |= zip(message.id, message.string or (), strict=False)
    return translations


def gettext(english: str) -> str:
    return german().get(english) or english if language() == "de" else english


def ngettext(singular: str, plural: str, count: int) -> str:
    return gettext(singular if count == 1 else plural)


def _moment(time: datetime | float) -> datetime:
    return time if isinstance(time, datetime) else datetime.fromtimestamp(time, UTC)


def day(time: datetime | float) -> str:
    return format_date(_moment(time), locale=_LOCALES[language()])


def day_and_time(time: datetime | float) -> str:
    return f"{day(time)}, {format_datetime(_moment(time), 'HH:mm')} UTC"


def decimal(value: float, pattern: str = "#,##0.##") -> str:
    return format_decimal(value, pattern, locale=_LOCALES[language()])


def signed(value: float) -> str:
    return decimal(value, "+0.00;−0.00")


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def duration(seconds: float) -> str:
    """With units, so that it is not taken for a position."""
    if round(seconds) < 60:
        return gettext("%(count)d s") % {"count": round(seconds)}
    return gettext("%(count)d min") % {"count": round(seconds / 60)}
