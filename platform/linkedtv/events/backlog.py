"""Which viewers have changed since their profile was last read, and since it was last stored."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping

from linkedtv.graph.store import Change
from linkedtv.locks import Lock

EVERYTHING = "*"
"""Stands among the changed items when all of a viewer's interests must be derived again."""


class Backlog(ABC):
    """Viewers are IRIs here. What is noted of them outlives a crash."""

    last_change = 0.0

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def lock_of(self, viewer: str) -> Lock:
        """Held while a viewer's profile is learned or stored. Take it before the store's, never after."""

    @abstractmethod
    def mark(self, change: Change, viewers: Iterable[str]) -> Change:
        """Have the viewers relearned if a crash follows `change`. Hold the store's lock until it is applied."""

    @abstractmethod
    def commit(self, change: Change, touched: Mapping[str, set[str]]) -> None:
        """Apply a change to these viewers' graphs that concerns these items."""

    @abstractmethod
    def note(self, touched: Mapping[str, set[str]]) -> None: ...

    @abstractmethod
    def schedule(self, viewer: str) -> None:
        """Have the profile stored again, though no source of it has changed."""

    def revision(self, viewer: str) -> str:
        """What was read of a viewer under another revision must be read again."""
        return ""

    @abstractmethod
    def take_unread(self, viewer: str) -> set[str] | None:
        """The items that changed within one revision since the last call, or None if nothing did."""

    @abstractmethod
    def unwritten(self, viewer: str) -> set[str]:
        """The items that changed since the profile was stored."""

    @abstractmethod
    def take_unwritten(self, viewer: str) -> set[str] | None:
        """The same, in order to store it; None if it is current."""

    @abstractmethod
    def finish(self, change: Change, viewer: str) -> None:
        """Apply the change that stores a profile. The viewer stays listed if more has happened since."""

    @abstractmethod
    def waiting(self) -> list[str]:
        """All whose profiles are not stored yet, among them those that are being stored."""

    @abstractmethod
    def due(self) -> Iterable[str]:
        """Those whose profiles are to be stored now."""
