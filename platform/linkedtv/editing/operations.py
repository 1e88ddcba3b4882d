"""The small operations that editors send. `was` is the value that the editor saw; without it, theirs wins."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from linkedtv.content.model import Address, Seconds
from linkedtv.errors import ConflictError
from linkedtv.records import Id, Record

Title = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]
Entity = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Degree = Annotated[float, Field(ge=0, le=1)]
Offset = Annotated[int, Field(ge=0)]
Verdict = Literal["suggested", "accepted", "rejected"]


class ClashError(ConflictError):
    """Two editors gave one field different values."""

    def __init__(self, field: str, yours: object, theirs: object) -> None:
        super().__init__(
            f"{field}: another editor has made it {theirs!r}, and you {yours!r}; "
            "to overrule them, send the edit again with their value as `was`"
        )
        self.field, self.yours, self.theirs = field, yours, theirs


def expect(field: str, was: object, stored: object, wanted: object) -> None:
    if was is not None and stored not in (was, wanted):
        raise ClashError(field, wanted, stored)


class OnChapter(Record):
    chapter: Id | None = Field(None, description="Leave it out for the item itself")


class AddChapter(Record):
    """A chapter where there is none. Without `end` it runs to the next."""

    op: Literal["add"]
    start: Seconds
    end: Seconds | None = None
    title: Title | None = None


class Split(Record):
    """Cut whichever chapter holds the second `at`. The first half keeps the id."""

    op: Literal["split"]
    at: Seconds
    title: Title | None = None
    offset: Offset | None = Field(None, description="Where to cut a text that does not come from subtitles")


class Merge(Record):
    """Join two neighbours. The earlier keeps its id."""

    op: Literal["merge"]
    chapter: Id
    other: Id


class Move(Record):
    """Move a boundary. A neighbour that touches it moves along."""

    op: Literal["move"]
    chapter: Id
    edge: Literal["start", "end"]
    to: Seconds
    was: Seconds | None = None


class Rename(OnChapter):
    op: Literal["rename"]
    title: Title
    was: str | None = None


class Decide(OnChapter):
    op: Literal["accept", "reject"]
    entity: Entity
    was: Verdict | None = None


class AcceptAll(OnChapter):
    """Accept the open suggestions of this confidence or more. Without `chapter`, in the whole programme."""

    op: Literal["accept_all"]
    threshold: Degree


class Annotate(OnChapter):
    """Add an entity, and link `words` to it if they are given. `start` picks one of their occurrences."""

    op: Literal["annotate"]
    entity: Entity
    words: Annotated[str, StringConstraints(min_length=1, max_length=300)] | None = None
    start: Offset | None = None
    degree: Degree | None = None


class SetDegree(OnChapter):
    op: Literal["degree"]
    entity: Entity
    degree: Degree
    was: Degree | None = None


class Related(Record):
    """Give one of `entity`, `url` (an article, which is fetched) and `item` (a published item or chapter)."""

    entity: Entity | None = None
    url: Address | None = None
    item: Id | None = None


class Enrich(OnChapter, Related):
    op: Literal["enrich"]


class Unenrich(OnChapter):
    op: Literal["unenrich"]
    item: Id


class Publish(Record):
    op: Literal["publish", "draft"]


class Undo(Record):
    """Take back one edit and keep all later ones. To redo it, undo the undo."""

    op: Literal["undo"]
    edit: Id


Operation = Annotated[
    AddChapter | Split | Merge | Move | Rename | Decide | AcceptAll | Annotate | SetDegree
    | Enrich | Unenrich | Publish | Undo,
    Field(discriminator="op"),
]  # fmt: skip
