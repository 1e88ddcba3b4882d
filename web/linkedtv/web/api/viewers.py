"""Viewers, their consent and their erasure."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from pydantic import StrictBool, TypeAdapter, ValidationError

from linkedtv.accounts import privacy
from linkedtv.accounts.tokens import Caller
from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import InputError
from linkedtv.records import Record, ViewerId, describe_fault
from linkedtv.web.callers import FOR_VIEWER
from linkedtv.web.routes import route

_VIEWER_ID = TypeAdapter(ViewerId)


class ConsentAnswers(Record):
    """What is left out stays as it is, and is off for a new viewer."""

    tracking: StrictBool | None = None
    camera: StrictBool | None = None
    sensitive: StrictBool | None = None
    paused: StrictBool | None = None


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


@route("DELETE", "/viewers/<viewer_id>", FOR_VIEWER)
def erase_viewer(engine: Engine, viewer: Viewer) -> None:
    """Erase a viewer with all their data."""
    privacy.erase(engine, viewer)


@route("GET", "/viewers", ("player",))
def list_viewers(engine: Engine) -> ViewerIds:
    """The ids of all viewers."""
    return ViewerIds([viewer.id for viewer in engine.viewers.all()])
