"""Routes about the service itself."""

from functools import cache
from typing import Any

from flask import Blueprint

from linkedtv.web.callers import current_engine

blueprint = Blueprint("service", __name__)


@blueprint.get("/health")
def health() -> tuple[dict[str, str], int]:
    stopping = current_engine().background.stopping.is_set()
    return ({"status": "stopping"}, 503) if stopping else ({"status": "ready"}, 200)


@blueprint.get("/api/v1/openapi.json")
@blueprint.get("/openapi.json")
@cache
def openapi() -> dict[str, Any]:
    from linkedtv.web.openapi import describe_api

    return describe_api()
