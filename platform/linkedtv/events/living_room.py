"""Joins a tracker's attention with what the player was showing."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from linkedtv.accounts.viewers import Viewer
from linkedtv.content.model import Seconds
from linkedtv.engine import Engine
from linkedtv.errors import ForbiddenError, InputError
from linkedtv.events.attention import HEARTBEAT_SECONDS
from linkedtv.events.model import WHOLE_VALUES, Event
from linkedtv.events.rooms import OwnRooms, Room, SharedRooms, Spell, allows_camera
from linkedtv.records import Id, Record

MOST_SPELLS = 1000
# Each is three missed reports: the player's come every 5 seconds and the tracker's every 2.
PLAYER_SILENCE, TRACKER_SILENCE = 15, 6
# A smaller difference is the network's delay, not a seek or a wrong clock.
JITTER_SECONDS = 1.0

UnixTime = Annotated[float, Field(ge=0, le=1e11, description="Seconds since 1970 by the tracker's clock.")]


class Playback(Record):
    """What a player shows at this moment."""

    item: Id
    position: Seconds
    playing: bool


class AttentionEvent(Record):
    """`last` says that the face was lost after this, so that the state must not be carried on."""

    id: Id
    time: UnixTime
    action: Literal["viewer_looking", "interest_changed", "stars"]
    value: int
    company: Literal["alone", "with_company"] | None = None
    last: bool = False

    @model_validator(mode="after")
    def _value_fits_action(self) -> Self:
        if self.value not in (allowed := WHOLE_VALUES[self.action]):
            raise ValueError(
                f"value: {self.action!r} runs from {allowed[0]} to {allowed[-1]} (got {self.value})"
            )
        return self


class AttentionReport(Record):
    """Events in the order in which they happened, and whether the camera is on."""

    sent: UnixTime | None = None
    camera: bool = True
    events: list[AttentionEvent] = Field(default_factory=list, max_length=1000)


@dataclass(frozen=True)
class TrackerStatus:
    """The camera may be on only while both are true."""

    consent: bool
    playing: bool


@dataclass(frozen=True)
class AttentionReceipt(TrackerStatus):
    stored: int
    duplicates: int
    dropped: int


def _note(room: Room, playback: Playback, now: float) -> None:
    if spell := room.spell_at(now):
        in_step = abs(spell.position_at(now) - playback.position) < JITTER_SECONDS
        if playback.playing and playback.item == spell.item and in_step:
            spell.end = now + PLAYER_SILENCE
            return
        spell.end = now
    if playback.playing:
        room.spells.append(Spell(playback.item, playback.position, now, now + PLAYER_SILENCE))
        del room.spells[:-MOST_SPELLS]


class LivingRooms:
    """Only a viewer who allows the camera has a room, so nobody else's playback is remembered."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        database = engine.database
        self._rooms = SharedRooms(database) if database.shared else OwnRooms(database, engine.viewers)
        self.clock = time.time
        engine.background.every(10, self.sweep)

    def play(self, viewer: Viewer, playback: Playback) -> bool:
        """Returns whether a tracker's camera is on."""
        known, watched = self._is_published(playback.item), False
        if self._has_room(viewer):
            with self._rooms.entered(viewer, self.clock()) as room:
                # An unknown item still ends the one before, which must not get its attention.
                _note(room, playback.model_copy(update={"playing": playback.playing and known}), self.clock())
                watched = self.clock() < room.camera_until
        if not known:
            raise InputError(f"item: {playback.item!r} is not a published item or chapter; import it first")
        return watched

    def status(self, viewer: Viewer) -> TrackerStatus:
        if not self._has_room(viewer):
            return TrackerStatus(consent=False, playing=False)
        with self._rooms.entered(viewer, self.clock()) as room:
            return TrackerStatus(consent=True, playing=room.spell_at(self.clock()) is not None)

    def attend(self, viewer: Viewer, report: AttentionReport) -> AttentionReceipt:
        if not self._has_room(viewer):
            raise ForbiddenError("the viewer does not allow the camera; they can do so on their profile page")
        now = self.clock()
        skew = 0.0 if report.sent is None or abs(now - report.sent) <= JITTER_SECONDS else now - report.sent
        with self._rooms.entered(viewer, now) as room:
            room.camera_until = now + TRACKER_SILENCE if report.camera else 0.0
            events, last_beat, face_lost = self._place(viewer, room, report, skew)
            counts = self._engine.recorder.record(events, live=True)
            room.last_beat, room.face_lost = last_beat, face_lost
            playing = room.spell_at(now) is not None
        return AttentionReceipt(
            True, playing, counts.stored, counts.duplicates, len(report.events) - len(events)
        )

    def sweep(self) -> None:
        """Forget old playback, and the rooms of viewers who were erased or have withdrawn."""
        self._rooms.sweep(self.clock())

    def _is_published(self, item_id: str) -> bool:
        return item_id in self._engine.snapshots.current.index.row_of_id

    def _has_room(self, viewer: Viewer) -> bool:
        if not (allowed := allows_camera(viewer)):
            self._rooms.forget(viewer)
        return allowed

    def _place(
        self, viewer: Viewer, room: Room, report: AttentionReport, skew: float
    ) -> tuple[list[Event], float, bool]:
        """The events that fall within playback, and the room's `last_beat` and `face_lost` after them."""
        events, last_beat, face_lost = [], room.last_beat, room.face_lost
        for seen in report.events:
            moment = dated = seen.time + skew
            spell = room.spell_at(moment)
            if spell and self._is_published(spell.item):
                if seen.action == "viewer_looking":
                    if face_lost and 0 < moment - last_beat <= HEARTBEAT_SECONDS:
                        # The recorder joins heartbeats whose positions follow their times. Dated from
                        # the loss, this one reads as a jump, and the unseen seconds count for nothing.
                        dated = last_beat + 0.001
                    last_beat, face_lost = moment, False
                events.append(_event(viewer.id, seen, spell.item, spell.position_at(moment), dated))
            face_lost |= seen.last
        return events, last_beat, face_lost


def _event(viewer_id: str, seen: AttentionEvent, item: str, position: float, moment: float) -> Event:
    return Event(
        id=seen.id,
        viewer=viewer_id,
        item=item,
        action=seen.action,
        value=seen.value,
        time=datetime.fromtimestamp(moment, UTC),
        position=round(position, 2),
        context={"company": seen.company} if seen.company else None,
    )
