"""Events in, and the interest that they show."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import Field

from linkedtv.accounts.tokens import LOCAL, Caller
from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError
from linkedtv.events.interest import Level
from linkedtv.events.model import Event
from linkedtv.events.recorder import EventCounts
from linkedtv.records import Id, Record
from linkedtv.web.callers import FOR_VIEWER, PLAYERS, require_role, require_viewer
from linkedtv.web.routes import MEGABYTE, route


class EventOptions(Record):
    consented: bool = Field(False, description="The operator holds these viewers' consent (player and admin)")
    dry_run: bool = Field(False, description="Check everything and store nothing")


class InterestOptions(Record):
    item: Id | None = Field(None, description="Only this item, with its chapters")
    level: Level = "chapters"


@dataclass(frozen=True)
class FragmentInterest:
    fragment: str
    id: str | None
    """That of the item or chapter; a pseudo-shot has none."""
    interest: float
    judged: bool
    time: datetime


@dataclass(frozen=True)
class Interests:
    interests: list[FragmentInterest]


@route("POST", "/events", FOR_VIEWER, max_bytes=32 * MEGABYTE, batch_of="event")
def add_events(
    engine: Engine,
    caller: Caller,
    body: Annotated[list[Event], Field(max_length=100_000, fail_fast=True)],
    params: EventOptions,
) -> EventCounts:
    """Store one event or an array, all or none.

    An event with an `id`, or with a `time`, is stored once however often it is sent.
    """
    if params.consented:
        require_role(caller, PLAYERS)
    if caller.role == "viewer":
        for index, event in enumerate(body):
            require_viewer(caller, event.viewer, index)
    # A command's history goes past the stream, so that the next command finds it stored.
    return engine.recorder.record(
        body, consented=params.consented, dry_run=params.dry_run, live=caller is not LOCAL
    )


@route("GET", "/viewers/<viewer_id>/interests", FOR_VIEWER)
def get_interests(engine: Engine, viewer: Viewer, params: InterestOptions) -> Interests:
    """The viewer's interest in each item, chapter or pseudo-shot, newest first."""
    index, items = engine.snapshots.current.index, None
    if params.item:
        if params.item not in index.row_of_id:
            raise NotFoundError(f"{params.item!r} is not a published item or chapter")
        items = index.with_families([engine.names.item(params.item)])
    found = [
        FragmentInterest(
            fragment,
            index.card(index.row_of[fragment]).id if fragment in index.row_of else None,
            interest.value,
            interest.judged,
            interest.time,
        )
        for fragment, interest in engine.interest.of(viewer.graphs.observations, items, params.level).items()
    ]
    return Interests(sorted(found, key=lambda entry: (entry.time, entry.fragment), reverse=True))
