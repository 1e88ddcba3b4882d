"""Call an outside service politely: one request at a time, few retries, and a rest after an outage."""

import logging
import time
from collections.abc import Callable
from http.client import HTTPException
from threading import Lock
from typing import Any

import requests
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from linkedtv.errors import UnavailableError

USER_AGENT = "linkedtv"
FIRST_WAIT_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 30
_REST_SECONDS = 60
_ATTEMPTS = 3
# Spotlight answers 403 under load.
_PASSING = (403, 408, 429, 500, 502, 503, 504)
# The last three are what an answer of the wrong shape raises.
_FAULTS = (OSError, HTTPException, ValueError, LookupError, TypeError)


_log = logging.getLogger(__name__)


def _response_of(error: BaseException | None) -> Any:
    """requests keeps the response on its error; urllib's error is the response."""
    return error.response if isinstance(error, requests.RequestException) else error


def _may_pass(error: BaseException) -> bool:
    response = _response_of(error)
    status = getattr(response, "status_code", None) or getattr(response, "code", None)
    return isinstance(error, _FAULTS) and (status is None or status in _PASSING)


def _wait(attempt: RetryCallState) -> float:
    response = _response_of(attempt.outcome.exception() if attempt.outcome else None)
    asked = getattr(response, "headers", {}).get("Retry-After", "")
    backoff: float = FIRST_WAIT_SECONDS * 2 ** (attempt.attempt_number - 1)
    return min(int(asked) if asked.isdecimal() else backoff, _LONGEST_WAIT_SECONDS)


class Manners:
    def __init__(self, service: str) -> None:
        self._service = service
        self._lock = Lock()
        self._resting_until = 0.0

    def call[Answer](self, request: Callable[[], Answer]) -> Answer:
        with self._lock:
            if time.monotonic() < self._resting_until:
                raise UnavailableError(f"{self._service} failed a moment ago, and is left alone for a minute")
            retrying = Retrying(
                retry=retry_if_exception(_may_pass),
                stop=stop_after_attempt(_ATTEMPTS),
                wait=_wait,
                reraise=True,
            )
            try:
                return retrying(request)
            except _FAULTS as error:
                if _may_pass(error):
                    self._resting_until = time.monotonic() + _REST_SECONDS
                _log.warning("%s failed (%s); going on with the local knowledge", self._service, error)
                raise UnavailableError(f"{self._service} failed: {error}") from error
