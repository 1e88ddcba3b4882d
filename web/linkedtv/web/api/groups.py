"""Households and other groups, as one of their members sees them."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, StringConstraints

from linkedtv.accounts.memberships import Group, Invitation, Memberships
from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.recommend.groups import GroupOptions, recommend_to_group
from linkedtv.records import Record
from linkedtv.snapshots.cards import ListedItem
from linkedtv.web.callers import FOR_VIEWER
from linkedtv.web.routes import route

_GROUPS = "/viewers/<viewer_id>/groups"


class NewGroup(Record):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class InvitationCode(Record):
    code: str = Field(max_length=100)


@dataclass(frozen=True)
class Groups:
    groups: list[Group]


@dataclass(frozen=True)
class GroupList:
    group: str
    items: list[ListedItem]


@route("GET", _GROUPS, FOR_VIEWER)
def list_groups(engine: Engine, viewer: Viewer) -> Groups:
    """The groups that the viewer is in, with their members."""
    return Groups(Memberships(engine.database).groups_of(viewer))


@route("POST", _GROUPS, FOR_VIEWER, status=201)
def create_group(engine: Engine, viewer: Viewer, body: NewGroup) -> Group:
    """Found a group, with the viewer as its only member."""
    return Memberships(engine.database).found(viewer, body.name)


@route("POST", f"{_GROUPS}/<group_id>/invitations", FOR_VIEWER, status=201)
def invite_to_group(engine: Engine, viewer: Viewer, group_id: str) -> Invitation:
    """A code to pass on. It admits one viewer, within seven days."""
    return Memberships(engine.database).invite(viewer, group_id)


@route("DELETE", f"{_GROUPS}/<group_id>/invitations", FOR_VIEWER)
def cancel_group_invitations(engine: Engine, viewer: Viewer, group_id: str) -> None:
    """Cancel all of the group's open codes."""
    Memberships(engine.database).cancel_invitations(viewer, group_id)


@route("POST", f"{_GROUPS}/join", FOR_VIEWER)
def join_group(engine: Engine, viewer: Viewer, body: InvitationCode) -> Group:
    """Accept an invitation. The members then see the viewer's id, and lists that their profile has shaped."""
    return Memberships(engine.database).join(viewer, body.code)


@route("DELETE", f"{_GROUPS}/<group_id>/members/<member_id>", FOR_VIEWER)
def remove_group_member(engine: Engine, viewer: Viewer, group_id: str, member_id: str) -> None:
    """Leave the group, or put out another member. The group ends with its last member."""
    Memberships(engine.database).remove(viewer, group_id, member_id)


@route("GET", f"{_GROUPS}/<group_id>/recommendations", FOR_VIEWER)
def get_group_recommendations(
    engine: Engine, viewer: Viewer, group_id: str, params: GroupOptions
) -> GroupList:
    """What none of those watching has seen or blocked, best first. The order is all: no scores, no reasons."""
    return GroupList(group_id, recommend_to_group(engine, viewer, group_id, params))
