"""Who belongs to which group. One joins only by a code that a member has passed on."""

import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime

from linkedtv.accounts.database import Database
from linkedtv.accounts.pairing import ALPHABET
from linkedtv.accounts.viewers import Viewer
from linkedtv.errors import ConflictError, ForbiddenError, NotFoundError, TooLargeError

MAX_MEMBERS = 12
MAX_GROUPS = 20
MAX_OPEN_INVITATIONS = 12
INVITATION_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class Group:
    id: str
    name: str
    members: list[str]
    """Viewer ids, in the order of joining."""


@dataclass(frozen=True)
class Invitation:
    code: str
    expires: datetime


class Memberships:
    """To anyone but its members, a group looks as if it did not exist."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def groups_of(self, viewer: Viewer) -> list[Group]:
        groups: dict[str, Group] = {}
        for group_id, name, member in self._database.rows(
            "SELECT own.group_id, own.name, viewers.id FROM memberships own"
            " JOIN memberships fellow ON fellow.group_id = own.group_id JOIN viewers ON key = fellow.viewer"
            " WHERE own.viewer = ? ORDER BY own.joined, fellow.joined",
            viewer.key,
        ):
            groups.setdefault(group_id, Group(group_id, name, [])).members.append(member)
        return list(groups.values())

    def get(self, viewer: Viewer, group_id: str) -> Group:
        for group in self.groups_of(viewer):
            if group.id == group_id:
                return group
        raise NotFoundError(f"the viewer is in no group {group_id!r}")

    def found(self, viewer: Viewer, name: str) -> Group:
        with self._database.transaction():
            return self._admit(viewer, secrets.token_hex(8), name)

    def invite(self, viewer: Viewer, group_id: str) -> Invitation:
        """The code works once, and only while this viewer is a member."""
        code = "-".join("".join(secrets.choice(ALPHABET) for _ in range(4)) for _ in range(4))
        expires = time.time() + INVITATION_SECONDS
        with self._database.transaction():
            self.get(viewer, group_id)
            self._database.rows(
                "DELETE FROM invitations WHERE group_id = ? AND expires < ?", group_id, time.time()
            )
            if self._count("invitations", group_id) >= MAX_OPEN_INVITATIONS:
                raise TooLargeError(
                    f"a group has at most {MAX_OPEN_INVITATIONS} open invitations; cancel them first"
                )
            self._database.rows(
                "INSERT INTO invitations VALUES (?, ?, ?, ?)", self._hash(code), group_id, viewer.key, expires
            )
        return Invitation(code, datetime.fromtimestamp(expires, UTC))

    def cancel_invitations(self, viewer: Viewer, group_id: str) -> None:
        with self._database.transaction():
            self._database.rows("DELETE FROM invitations WHERE group_id = ?", self.get(viewer, group_id).id)

    def join(self, viewer: Viewer, code: str) -> Group:
        with self._database.transaction():
            invited = self._database.rows(
                "SELECT group_id, name FROM invitations JOIN memberships USING (group_id, viewer)"
                " WHERE hash = ? AND expires > ?",
                *(self._hash(code), time.time()),
            )
            if not invited:
                raise ForbiddenError("the code is wrong, used or expired; ask a member for a new one")
            group = self._admit(viewer, *invited[0])
            self._database.rows("DELETE FROM invitations WHERE hash = ?", self._hash(code))
            return group

    def remove(self, viewer: Viewer, group_id: str, member_id: str) -> None:
        """A member may leave, and may put out any other: nobody has to share their taste unwillingly."""
        with self._database.transaction():
            if member_id not in self.get(viewer, group_id).members:
                raise NotFoundError(f"{member_id!r} is not a member of this group")
            self._database.rows(
                "DELETE FROM memberships WHERE group_id = ? AND viewer IN (SELECT key FROM viewers WHERE id = ?)",
                *(group_id, member_id),
            )

    def _admit(self, viewer: Viewer, group_id: str, name: str) -> Group:
        groups = self.groups_of(viewer)
        if any(group.id == group_id for group in groups):
            raise ConflictError("the viewer is in this group already; pass the code to whoever should join")
        if len(groups) >= MAX_GROUPS:
            raise TooLargeError(f"a viewer is in at most {MAX_GROUPS} groups; leave one first")
        if self._count("memberships", group_id) >= MAX_MEMBERS:
            raise TooLargeError(f"a group has at most {MAX_MEMBERS} members")
        self._database.rows(
            "INSERT INTO memberships SELECT ?, key, ?, ? FROM viewers WHERE key = ?",
            *(group_id, name, time.time(), viewer.key),
        )
        return self.get(viewer, group_id)

    def _count(self, table: str, group_id: str) -> int:
        return int(self._database.rows(f"SELECT COUNT(*) FROM {table} WHERE group_id = ?", group_id)[0][0])

    def _hash(self, code: str) -> str:
        return self._database.keyed_hash("invitation", "".join(filter(str.isalnum, code)).upper())
