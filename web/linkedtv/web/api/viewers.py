"""Viewers: their consent, their history, and taking both away."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Literal

from flask import Response
from pydantic import Field, StrictBool, TypeAdapter, ValidationError

from linkedtv.accounts.tokens import Caller
from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import InputError
from linkedtv.records import Record, ViewerId, describe_fault
from linkedtv.rights import export, privacy
from linkedtv.rights.audience_share import AudienceShare
from linkedtv.rights.history import History, history
from linkedtv.web.callers import ADMINS, FOR_VIEWER
from linkedtv.web.routes import route

_VIEWER_ID = TypeAdapter(ViewerId)


class ConsentAnswers(Record):
    """What is left out stays as it is, and is off for a new viewer."""

    tracking: StrictBool | None = None
    camera: StrictBool | None = None
    sensitive: StrictBool | None = None
    paused: StrictBool | None = None


class HistoryPage(Record):
    offset: int = Field(0, ge=0, description="How many of the newest events to skip")
    limit: int = Field(50, ge=1, le=1000)


class ExportOptions(Record):
    format: Literal["json", "trig"] = "json"


@dataclass(frozen=True)
class ConsentState:
    tracking: bool
    camera: bool
    sensitive: bool
    paused: bool
    answered: dict[str, datetime]


@dataclass(frozen=True)
class ViewerIds:
    viewers: list[str]


@route("PUT", "/viewers/<viewer_id>/consent", FOR_VIEWER)
def put_consent(engine: Engine, caller: Caller, viewer_id: str, body: ConsentAnswers) -> ConsentState:
    """Record what a viewer agrees to. Creates the viewer if they are new."""
    try:
        viewer_id = _VIEWER_ID.validate_python(viewer_id)
    except ValidationError as error:
        raise InputError(f"viewer id: {describe_fault(error)}") from error
    return get_consent(
        engine, privacy.set_consent(engine, viewer_id, body.model_dump(exclude_none=True), caller.role)
    )


@route("GET", "/viewers/<viewer_id>/consent", FOR_VIEWER)
def get_consent(engine: Engine, viewer: Viewer) -> ConsentState:
    """What a viewer has agreed to, and when."""
    times = engine.viewers.consent_times(viewer)
    return ConsentState(
        **asdict(viewer.consent), answered={name: datetime.fromtimestamp(times[name], UTC) for name in times}
    )


@route("GET", "/viewers/<viewer_id>/events", FOR_VIEWER)
def get_history(engine: Engine, viewer: Viewer, params: HistoryPage) -> History:
    """A page of the viewer's events, newest first."""
    return history(engine, viewer, params.offset, params.limit)


@route("DELETE", "/viewers/<viewer_id>/events/<event>", FOR_VIEWER)
def delete_event(engine: Engine, viewer: Viewer, event: str) -> None:
    """Delete one event by the id that the history shows. Sending it again does not bring it back."""
    privacy.delete_event(engine, viewer, event)


@route("GET", "/viewers/<viewer_id>/export", FOR_VIEWER)
def export_viewer(engine: Engine, viewer: Viewer, params: ExportOptions) -> export.Export | Response:
    """Everything that is held about a viewer, as JSON or as RDF."""
    if params.format == "trig":
        return Response(export.as_rdf(engine, viewer), mimetype="application/trig")
    return export.as_record(engine, viewer)


@route("POST", "/viewers/<viewer_id>/reset", FOR_VIEWER)
def reset_viewer(engine: Engine, viewer: Viewer) -> None:
    """Forget a viewer's events, statements and profile. Their consent and tokens stay."""
    privacy.reset(engine, viewer)


@route("POST", "/audience/settle", ADMINS)
def settle_audience(engine: Engine) -> None:
    """Return once the audience model holds nothing of what was deleted or withdrawn so far."""
    engine.feature(AudienceShare).settle()


@route("DELETE", "/viewers/<viewer_id>", FOR_VIEWER)
def erase_viewer(engine: Engine, viewer: Viewer) -> None:
    """Erase a viewer with all their data."""
    privacy.erase(engine, viewer)


@route("GET", "/viewers", ("player",))
def list_viewers(engine: Engine) -> ViewerIds:
    """The ids of all viewers."""
    return ViewerIds([viewer.id for viewer in engine.viewers.all()])
