"""Turn errors into HTTP answers."""

from dataclasses import dataclass

from flask import Response, request
from pydantic_core import to_json
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from linkedtv import errors

_STATUSES: dict[type[Exception], int] = {
    errors.UnauthorizedError: 401,
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.TooLargeError: 413,
    errors.TooFastError: 429,
    errors.InputError: 400,
    errors.LinkedTVError: 503,
}


@dataclass(frozen=True)
class Fault:
    error: str
    """The place and the cause."""
    cause: str
    index: int | None = None
    """The record at fault, counted from 0, where the request held several."""


def fault_of(error: Exception) -> tuple[Fault, int]:
    if isinstance(error, RequestEntityTooLarge):
        cause = f"the request is larger than {request.max_content_length:,} bytes; send it in parts"
        return Fault(cause, cause), 413
    if error is request.routing_exception and request.path.startswith("/api/"):
        return Fault(cause := _no_route(), cause), request.routing_exception.code or 404
    if isinstance(error, HTTPException):
        return Fault(str(error.description), str(error.description)), error.code or 500
    status = next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)
    place = getattr(error, "__notes__", [])
    return Fault(": ".join([*place, str(error)]), str(error), getattr(error, "index", None)), status


def _no_route() -> str:
    cause = f"there is no route {request.method} {request.path}"
    if methods := getattr(request.routing_exception, "valid_methods", None):
        cause += f", only {', '.join(sorted({*methods} - {'HEAD', 'OPTIONS'}))}"
    if request.path.startswith("/api/v1/viewers/"):
        cause += "; a viewer id cannot hold '/', not even as %2F"
    return f"{cause}; /openapi.json lists the routes"


def as_json(error: Exception) -> Response:
    fault, status = fault_of(error)
    response = Response(
        to_json(fault), status, error.get_headers() if isinstance(error, HTTPException) else None
    )
    response.content_type = "application/json"
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, errors.TooFastError):
        response.headers["Retry-After"] = str(error.seconds)
    return response
