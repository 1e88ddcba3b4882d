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
    if isinstance(error, HTTPException):
        return Fault(str(error.description), str(error.description)), error.code or 500
    status = next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)
    place = getattr(error, "__notes__", [])
    return Fault(": ".join([*place, str(error)]), str(error), getattr(error, "index", None)), status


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
