"""Every source is a generator of scenes, timed in seconds from its start. Closing it frees the device."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from linkedtv.tracker.errors import TrackerError
from linkedtv.tracker.scene import FIELD_OF_VIEW, Frame, Scene
from linkedtv.tracker.sources.recording import replay

Sight = tuple[Scene, Frame | None]
Sights = Generator[Sight]


@dataclass(frozen=True)
class Source:
    """`name` is `webcam`, `webcam:N`, `kinect`, a video file or a `.jsonl` recording."""

    name: str = "webcam"
    fps: float = 10.0
    field_of_view: float = FIELD_OF_VIEW

    def __post_init__(self) -> None:
        if not self.is_live and not Path(self.name).is_file():
            raise TrackerError(
                f"{self.name}: no such source. Give webcam, webcam:N, kinect, a video file or a recording."
            )

    @property
    def is_live(self) -> bool:
        device, _, number = self.name.partition(":")
        return self.name in {"webcam", "kinect"} or (device == "webcam" and number.isdecimal())

    def open(self, hands_of: Callable[[], int | None] = lambda: None) -> Sights:
        """Each scene with its frame, which a recording lacks. The device opens at the first read."""
        if self.name.lower().endswith(".jsonl"):
            return ((scene, None) for scene in replay(Path(self.name)))
        from linkedtv.tracker.vision.people import PeopleTracker

        def see(people: PeopleTracker) -> Sights:
            with closing(self._frames()) as frames:
                for frame in frames:
                    yield people.see(frame, hands_of()), frame

        return see(PeopleTracker())

    def _frames(self) -> Generator[Frame]:
        from linkedtv.tracker.sources import kinect, video

        if self.name == "kinect":
            return kinect.frames(self.fps)
        if self.is_live:
            return video.webcam_frames(int(self.name.partition(":")[2] or 0), self.fps, self.field_of_view)
        return video.file_frames(Path(self.name), self.fps, self.field_of_view)
