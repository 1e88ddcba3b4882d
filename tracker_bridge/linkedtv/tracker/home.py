"""The tracker's own folder: its pairing, its room and its unsent events."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from linkedtv.tracker.errors import TrackerError, first_fault
from linkedtv.tracker.room import Room
from linkedtv.tracker.scene import Value


class Pairing(Value):
    server: str
    token: str


@dataclass(frozen=True)
class Home:
    folder: Path

    def private_file(self, name: str) -> Path:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.folder / name).touch(mode=0o600)
        return self.folder / name

    def save(self, value: Pairing | Room) -> None:
        draft = self.private_file("draft.json")
        draft.write_text(value.model_dump_json(indent=2), encoding="utf-8")
        draft.replace(self._path(type(value)))

    def room(self) -> Room:
        return self._load(Room, "calibrate") or Room()

    def pairing(self) -> Pairing:
        if pairing := self._load(Pairing, "pair"):
            return pairing
        raise TrackerError(
            "This tracker is not paired. Get a code from your profile page, "
            "then run: linkedtv-tracker pair SERVER CODE"
        )

    def _path(self, kind: type[Value]) -> Path:
        return self.folder / f"{kind.__name__.lower()}.json"

    def _load[Stored: Value](self, kind: type[Stored], command: str) -> Stored | None:
        path = self._path(kind)
        if not path.exists():
            return None
        try:
            return kind.model_validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
        except ValidationError as error:
            raise TrackerError(
                f"{path}: {first_fault(error)}. Mend it, or run `linkedtv-tracker {command}` again."
            ) from error
