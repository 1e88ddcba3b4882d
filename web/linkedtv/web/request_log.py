"""What is noted about a request: its time in the metrics, a line in the access log, and any fault."""

import logging
import re
import secrets
from time import perf_counter
from typing import Any

from flask import Request, Response

from linkedtv.operation.logs import ACCESS, LogSettings
from linkedtv.operation.metrics import request_histogram

STARTED = "linkedtv.started"
PROXIED = "linkedtv.proxied"

_ID = "linkedtv.request_id"
# As nginx, and most other proxies, make them.
_PROXYS_ID = re.compile(r"[0-9a-f-]{32,36}")
_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))

_access_log = logging.getLogger(ACCESS)
_log = logging.getLogger("linkedtv.web")


class RequestLog:
    def __init__(self, settings: LogSettings, serving: bool) -> None:
        self._access = settings.access_log and serving
        self._details = settings.log_details

    def note_answer(self, request: Request, response: Response) -> None:
        environ, status = request.environ, response.status_code
        now = perf_counter()
        seconds = now - environ.get(STARTED, now)
        request_histogram(*_method_and_route(request), status).observe(seconds)
        if self._access:
            fields = self._fields(request) | {"status": status, "ms": round(seconds * 1000, 2)}
            _access_log.info("request", extra={"fields": fields})
        if _ID in environ:
            response.headers["X-Request-ID"] = environ[_ID]

    def note_fault(self, request: Request, exc_info: Any) -> None:
        _log.error("a request failed", exc_info=exc_info, extra={"fields": self._fields(request)})

    def _fields(self, request: Request) -> dict[str, Any]:
        method, route = _method_and_route(request)
        fields = {"request_id": _request_id(request.environ), "method": method, "route": route}
        details = (
            {"path": request.full_path.removesuffix("?"), "client": request.remote_addr}
            if self._details
            else {}
        )
        return fields | details


def _method_and_route(request: Request) -> tuple[str, str]:
    """A path holds a viewer's id and a search's words. The route's pattern does not."""
    rule = request.url_rule
    return request.method if request.method in _METHODS else "other", rule.rule if rule else "none"


def _request_id(environ: dict[str, Any]) -> str:
    if _ID not in environ:
        given = environ.get("HTTP_X_REQUEST_ID", "")
        environ[_ID] = given if PROXIED in environ and _PROXYS_ID.fullmatch(given) else secrets.token_hex(16)
    return str(environ[_ID])
