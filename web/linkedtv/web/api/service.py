"""Routes about the service itself."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from flask import Blueprint, Response, request

from linkedtv.engine import Engine
from linkedtv.monitoring import CONTENT_TYPE, Monitor
from linkedtv.operation.progress import Job, running
from linkedtv.web.callers import ADMINS, current_engine
from linkedtv.web.routes import route

blueprint = Blueprint("service", __name__)


@dataclass(frozen=True)
class Jobs:
    jobs: list[Job]
    waiting_profiles: int
    """The viewers whose changed profile is not stored yet."""


@blueprint.get("/health")
def health() -> tuple[dict[str, str], int]:
    stopping = current_engine().background.stopping.is_set()
    return ({"status": "stopping"}, 503) if stopping else ({"status": "ready"}, 200)


@blueprint.get("/metrics")
def metrics() -> Response:
    text = current_engine().feature(Monitor).scrape(request.headers.get("Authorization", ""))
    return Response(text, content_type=CONTENT_TYPE)


@route("GET", "/jobs", ADMINS)
def list_jobs(engine: Engine) -> Jobs:
    """The long jobs under way, oldest first, and how far each has come. `started` is in Unix seconds."""
    return Jobs(running(), len(engine.backlog))


@blueprint.get("/api/v1/openapi.json")
@blueprint.get("/openapi.json")
@cache
def openapi() -> dict[str, Any]:
    from linkedtv.web.openapi import describe_api

    return describe_api()
