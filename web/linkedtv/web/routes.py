"""Declare API routes. A handler's signature says what it takes, for validation and for the OpenAPI file.

Parameters by name: `engine`, `caller`, `body` (JSON, or raw if it is `bytes`), `params` (the query string),
`viewer` (the viewer of `<viewer_id>`), and the variables of the path.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_type_hints

from flask import Response, request
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from linkedtv.accounts.tokens import Role
from linkedtv.errors import InputError, TooLargeError
from linkedtv.records import describe_fault
from linkedtv.web.callers import current_caller, current_engine, require_role, require_viewer

PREFIX = "/api/v1"
MEGABYTE = 1 << 20
_MOST_VALUES = 4_000_000


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    handler: Callable[..., Any]
    roles: tuple[Role, ...]
    status: int
    max_bytes: int
    batch_of: str | None
    """Set where the body is one record or an array of them: what to call a record in errors."""

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @cached_property
    def body_adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.hints["body"])

    def respond(self, **variables: Any) -> Response:
        try:
            result = self.handler(**self._arguments(variables))
        except InputError as error:
            if error.index is not None and self.batch_of:
                error.add_note(f"{self.batch_of} {error.index + 1}")
            raise
        if isinstance(result, Response):
            return result
        if result is None:
            return Response(status=204)
        return Response(to_json(result), self.status, content_type="application/json")

    def _arguments(self, variables: dict[str, Any]) -> dict[str, Any]:
        engine, caller, hints = current_engine(), current_caller(), self.hints
        require_role(caller, self.roles)
        arguments = variables | {"engine": engine, "caller": caller}
        if "viewer_id" in variables:
            require_viewer(caller, variables["viewer_id"])
            if "viewer" in hints:
                arguments["viewer"] = engine.viewers.get(variables["viewer_id"])
        if "params" in hints:
            arguments["params"] = self._params()
        if "body" in hints:
            arguments["body"] = self._body()
        return {name: value for name, value in arguments.items() if name in hints}

    def _params(self) -> Any:
        model = self.hints["params"]
        given = request.args.lists() if request.query_string else ()
        values = {name: found if _takes_list(model, name) else found[-1] for name, found in given}
        try:
            return model.model_validate(values)
        except ValidationError as error:
            raise InputError(f"query parameter {describe_fault(error)}") from error

    def _body(self) -> Any:
        request.max_content_length = self.max_bytes
        data = request.get_data(cache=False)
        if self.hints["body"] is bytes:
            return data
        # Parsed, a tiny value takes thirty times its bytes.
        if len(data) > _MOST_VALUES and sum(map(data.count, (b",", b"[", b"{"))) > _MOST_VALUES:
            raise TooLargeError(f"the request holds more than {_MOST_VALUES:,} values; send it in parts")
        data = data.removeprefix(b"\xef\xbb\xbf").strip() or b"{}"
        try:
            return self.body_adapter.validate_json(
                b"[%s]" % data if self.batch_of and data[:1] != b"[" else data
            )
        except ValidationError as error:
            place = error.errors()[0]["loc"]
            if self.batch_of and place:
                raise InputError(describe_fault(error, skip=1), index=int(place[0])) from error
            raise InputError(describe_fault(error)) from error


def _takes_list(model: Any, name: str) -> bool:
    return name in model.model_fields and isinstance(model.model_fields[name].default, list)


ROUTES: list[Route] = []


def route[Handler: Callable[..., Any]](
    method: str,
    path: str,
    roles: tuple[Role, ...],
    *,
    status: int = 200,
    max_bytes: int = MEGABYTE,
    batch_of: str | None = None,
) -> Callable[[Handler], Handler]:
    """The handler's docstring describes the route. It returns dataclasses, a Response, or None for 204."""

    def register(handler: Handler) -> Handler:
        ROUTES.append(Route(method, PREFIX + path, handler, roles, status, max_bytes, batch_of))
        return handler

    return register
