"""The log: text or JSON lines on standard error, which say nothing about viewers unless asked to."""

import json
import logging
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import Field

from linkedtv.folder import DataFolder
from linkedtv.settings import Section

ACCESS = "linkedtv.access"

_OUR_LOGGERS = ("linkedtv", "_granian")
_HINT = "LINKEDTV_LOG_DETAILS=true shows its message"


class LogSettings(Section):
    log_format: Literal["text", "json"] = Field("text", description="`text`, or `json` for one object a line")
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        "info", description="`debug`, `info`, `warning` or `error`"
    )
    access_log: bool = Field(False, description="Log each request's route, status, duration and id")
    log_details: bool = Field(
        False, description="Also log addresses and the messages of faults, which may name viewers and items"
    )


def configure_logs(folder: DataFolder) -> LogSettings:
    """A record's `extra={"fields": {...}}` become keys of its line. A second call replaces the first."""
    settings = LogSettings.load(folder)
    handler = _StandardError(_as_json if settings.log_format == "json" else _as_text)
    if not settings.log_details:
        handler.addFilter(_without_details)
    for name in _OUR_LOGGERS:
        logging.getLogger(name).handlers = [handler]
    logging.getLogger("linkedtv").setLevel(settings.log_level.upper())
    logging.getLogger(ACCESS).setLevel(logging.INFO)
    # On the root logger, it would also print what libraries keep quiet by design.
    logging.lastResort = handler
    return settings


class _StandardError(logging.Handler):
    def __init__(self, spell: Callable[[dict[str, Any]], str]) -> None:
        super().__init__()
        self._spell = spell

    def emit(self, record: logging.LogRecord) -> None:
        # A full disk or a closed pipe must not fail the request that is being logged.
        with suppress(OSError):
            sys.stderr.write(f"{self._spell(_entry(record))}\n")


def _entry(record: logging.LogRecord) -> dict[str, Any]:
    entry = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": record.getMessage(),
        **getattr(record, "fields", {}),
    }
    if record.exc_info:
        record.exc_text = "".join(traceback.format_exception(*record.exc_info)).rstrip()
    return entry | ({"traceback": record.exc_text} if record.exc_text else {})


def _as_json(entry: dict[str, Any]) -> str:
    return json.dumps(entry, default=str)


def _as_text(entry: dict[str, Any]) -> str:
    head = " ".join(entry.pop(name) for name in ("time", "level", "logger", "message"))
    below = [entry.pop("traceback")] if "traceback" in entry else []
    # Quoted, so that a client's line break cannot forge a line.
    fields = (f"{name}={json.dumps(value, default=str)}" for name, value in entry.items())
    return "\n".join([" ".join([head, *fields]), *below])


def _without_details(record: logging.LogRecord) -> bool:
    """An error's message, or a library's, may quote anything. Types and lines of code do not."""
    if not record.name.startswith(_OUR_LOGGERS):
        record.msg, record.args = f"said something in {record.filename}, line {record.lineno} ({_HINT})", ()
    elif isinstance(record.args, tuple):
        record.args = tuple(type(arg).__name__ if isinstance(arg, Exception) else arg for arg in record.args)
    if record.exc_info and (error := record.exc_info[1]):
        frames = "".join(traceback.format_tb(error.__traceback__))
        record.exc_info, record.exc_text = None, f"{frames}{type(error).__name__} ({_HINT})"
    return True
