"""The formats of the LinkedTV trials: the plain profile, KRSS in, and InBeat's player messages."""

from flask import Blueprint, request
from pydantic import Field

from linkedtv.accounts.tokens import Caller
from linkedtv.accounts.viewers import Viewer
from linkedtv.content.readers.source import Source
from linkedtv.engine import Engine
from linkedtv.errors import UnauthorizedError
from linkedtv.events.gain import GainMessage, receive
from linkedtv.events.recorder import EventCounts
from linkedtv.lifr.importing import KrssImport, import_krss
from linkedtv.lifr.plain_profile import PlainProfile, plain_profile
from linkedtv.recommend.options import Wording
from linkedtv.records import Record
from linkedtv.web.callers import FOR_VIEWER, require_viewer
from linkedtv.web.routes import MEGABYTE, Route, route

blueprint = Blueprint("gain", __name__)


class KrssOptions(Record):
    file: str = Field("KRSS", max_length=500, description="What to call the body in messages")


@route("GET", "/viewers/<viewer_id>/plain-profile", FOR_VIEWER)
def get_plain_profile(engine: Engine, viewer: Viewer, params: Wording) -> PlainProfile:
    """Each preference and rule with its timestamp, weight, frequency, sign and context."""
    return plain_profile(engine, viewer, params.lang[:2])


@route("PUT", "/viewers/<viewer_id>/krss", FOR_VIEWER)
def put_krss(engine: Engine, viewer: Viewer, body: bytes, params: KrssOptions) -> KrssImport:
    """State the weights of a KRSS profile, and say what was unknown or could not be taken."""
    return import_krss(engine, viewer, Source(params.file, body))


def listen_to_gain(engine: Engine, caller: Caller, body: GainMessage) -> EventCounts:
    """Take one of InBeat's player messages."""
    if "Authorization" not in request.headers:
        raise UnauthorizedError("this needs a token; send it as 'Authorization: Bearer TOKEN'")
    require_viewer(caller, body.viewer)
    return receive(engine, body, may_describe=caller.role in ("player", "admin"))


_LISTENER = Route("POST", "/gain/listener", listen_to_gain, FOR_VIEWER, 201, MEGABYTE, None)
blueprint.add_url_rule(_LISTENER.path, "listener", _LISTENER.respond, methods=[_LISTENER.method])
