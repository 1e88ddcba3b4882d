"""Pair living-room trackers, and take in what they and the player report."""

from dataclasses import dataclass

from flask import request
from pydantic import Field

from linkedtv.accounts.pairing import PairingCode, Pairings
from linkedtv.accounts.tokens import Caller, IssuedToken
from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import ForbiddenError
from linkedtv.events.living_room import (
    AttentionReceipt,
    AttentionReport,
    LivingRooms,
    Playback,
    TrackerStatus,
)
from linkedtv.records import Record
from linkedtv.web.callers import ANYONE, FOR_VIEWER
from linkedtv.web.routes import route


class PairingRequest(Record):
    code: str = Field(max_length=50, description="Case, spaces and hyphens do not matter")


@dataclass(frozen=True)
class CameraUse:
    camera: bool
    """Whether a tracker's camera is on, for the player to show."""


def _paired_viewer(engine: Engine, caller: Caller) -> Viewer:
    if caller.viewer_id is None:
        raise ForbiddenError("this needs a tracker's own token; `linkedtv-tracker pair` gets one")
    return engine.viewers.get(caller.viewer_id)


@route("POST", "/viewers/<viewer_id>/tracker-codes", FOR_VIEWER, status=201)
def create_tracker_code(engine: Engine, viewer: Viewer) -> PairingCode:
    """A code that pairs one tracker with this viewer, within ten minutes. It cancels the code before."""
    return engine.feature(Pairings).offer(viewer)


@route("POST", "/tracker/pair", ANYONE, status=201, max_bytes=1024)
def pair_tracker(engine: Engine, body: PairingRequest) -> IssuedToken:
    """Exchange a code for a token that can send one viewer's attention, and nothing else."""
    return engine.feature(Pairings).redeem(body.code, request.remote_addr or "")


@route("DELETE", "/viewers/<viewer_id>/trackers", FOR_VIEWER)
def unpair_trackers(engine: Engine, viewer: Viewer) -> None:
    """Unpair all of this viewer's trackers."""
    engine.feature(Pairings).unpair(viewer)


@route("PUT", "/viewers/<viewer_id>/playing", FOR_VIEWER)
def put_playing(engine: Engine, viewer: Viewer, body: Playback) -> CameraUse:
    """Say what the player shows: on play, pause and seek, and every five seconds."""
    return CameraUse(engine.feature(LivingRooms).play(viewer, body))


@route("GET", "/tracker", ("tracker",))
def get_tracker_status(engine: Engine, caller: Caller) -> TrackerStatus:
    """Whether the viewer allows the camera, and whether a programme is playing."""
    return engine.feature(LivingRooms).status(_paired_viewer(engine, caller))


@route("POST", "/tracker/attention", ("tracker",))
def add_attention(engine: Engine, caller: Caller, body: AttentionReport) -> AttentionReceipt:
    """Store each event with the programme and position of its time. With nothing playing it is dropped."""
    return engine.feature(LivingRooms).attend(_paired_viewer(engine, caller), body)
