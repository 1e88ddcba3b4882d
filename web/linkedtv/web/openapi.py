"""The OpenAPI description, made from the routes' signatures."""

import inspect
import re
from importlib.metadata import version
from typing import Any, Literal, get_args

from apispec import APISpec
from flask import Response
from pydantic import TypeAdapter

from linkedtv.web.faults import Fault
from linkedtv.web.routes import ROUTES, Route

_VARIABLE = re.compile(r"<(?:(\w+):)?(\w+)>")


def describe_api() -> dict[str, Any]:
    spec = APISpec("linkedtv", version("linkedtv"), "3.1.0")
    spec.components.security_scheme("token", {"type": "http", "scheme": "bearer"})
    for route in sorted(ROUTES, key=lambda route: (route.path, route.method)):
        spec.path(
            _VARIABLE.sub(r"{\2}", route.path), operations={route.method.lower(): _operation(spec, route)}
        )
    return spec.to_dict()


def _operation(spec: APISpec, route: Route) -> dict[str, Any]:
    summary, _, details = (inspect.getdoc(route.handler) or "").partition("\n\n")
    roles = "anyone" if "anonymous" in route.roles else ", ".join((*route.roles, "admin"))
    operation: dict[str, Any] = {
        "operationId": route.handler.__name__,
        "tags": [route.handler.__module__.rpartition(".")[2]],
        "summary": summary,
        "description": f"{details}\n\nRoles: {roles}.".strip(),
        "security": [{"token": []}, *([{}] if "anonymous" in route.roles else [])],
        "parameters": _parameters(spec, route),
        "responses": _responses(spec, route),
    }
    if (body := route.hints.get("body")) is bytes:
        operation["requestBody"] = {"required": True, "content": {"application/octet-stream": {}}}
    elif body:
        schema = _schema(spec, body, "validation")
        operation["requestBody"] = {
            "required": True,
            **_json({"anyOf": [schema["items"], schema]} if route.batch_of else schema),
        }
    return operation


def _parameters(spec: APISpec, route: Route) -> list[dict[str, Any]]:
    parameters = [
        {
            "name": name,
            "in": "path",
            "required": True,
            "schema": {"type": "integer" if kind == "int" else "string"},
        }
        for kind, name in _VARIABLE.findall(route.path)
    ]
    if model := route.hints.get("params"):
        schema = _schema(spec, model, "validation")
        parameters += [
            {"name": name, "in": "query", "required": name in schema.get("required", ()), "schema": field}
            for name, field in schema["properties"].items()
        ]
    return parameters


def _responses(spec: APISpec, route: Route) -> dict[str, Any]:
    returned = (
        get_args(route.hints["return"]) if " | " in str(route.hints["return"]) else (route.hints["return"],)
    )
    responses = {"default": {"description": "The cause of a refusal", **_json(_reference(spec, Fault))}}
    if type(None) in returned:
        responses["204"] = {"description": "Done"}
    for kind in returned:
        if kind is Response:
            responses.setdefault(str(route.status), {"description": "Done"})
        elif kind is not type(None):
            responses[str(route.status)] = {"description": "Done", **_json(_reference(spec, kind))}
    return responses


def _reference(spec: APISpec, kind: Any) -> Any:
    return _schema(spec, list[kind], "serialization")["items"]


def _schema(spec: APISpec, kind: Any, mode: Literal["validation", "serialization"]) -> dict[str, Any]:
    schema = TypeAdapter(kind).json_schema(ref_template="#/components/schemas/{model}", mode=mode)
    for name, definition in schema.pop("$defs", {}).items():
        if name not in spec.components.schemas:
            spec.components.schema(name, definition)
    return schema


def _json(schema: Any) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}
