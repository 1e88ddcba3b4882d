"""What a camera delivers, and what is left of it once the picture is thrown away.

Places are in metres from the camera: x towards the picture's right, y up, z into the room.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

MOST_PEOPLE = 6
FIELD_OF_VIEW = 70.0

Floats = NDArray[np.floating[Any]]
Picture = NDArray[np.uint8]
Point = tuple[float, float, float]


@dataclass(frozen=True)
class Body:
    """A head that a depth camera found: its place in the room and its pixel in the picture."""

    place: Point
    pixel: tuple[float, float]


@dataclass(frozen=True)
class Frame:
    """A BGR picture, not mirrored, at `time` seconds. Only a depth camera gives `bodies`."""

    time: float
    picture: Picture
    bodies: tuple[Body, ...] = ()
    field_of_view: float = FIELD_OF_VIEW

    @property
    def focal_length(self) -> float:
        return float(self.picture.shape[1]) / 2 / math.tan(math.radians(self.field_of_view / 2))

    def place(self, x: float, y: float, pixels_a_metre: float) -> Point:
        """Where in the room a pixel lies, given how large things are there."""
        height, width = self.picture.shape[:2]
        right, up = x - width / 2, height / 2 - y
        return (right / pixels_a_metre, up / pixels_a_metre, self.focal_length / pixels_a_metre)


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Pose(Value):
    """Degrees from facing the camera: yaw towards the picture's left, pitch up, roll clockwise."""

    yaw: float
    pitch: float
    roll: float = 0.0


class Hand(Value):
    """A raised hand: how many fingers it shows, and its metres right of and above its owner's head."""

    fingers: Annotated[int, Field(ge=0, le=5)]
    offset: tuple[float, float]


class Person(Value):
    """`pose` is None while the face cannot be seen. `colours` sums up hair and clothes."""

    id: int
    place: tuple[float, float, Annotated[float, Field(gt=0)]]
    pose: Pose | None = None
    hand: Hand | None = None
    colours: Annotated[tuple[float, ...], Field(exclude=True)] = ()


class Scene(Value):
    time: float
    people: Annotated[tuple[Person, ...], Field(max_length=MOST_PEOPLE)] = ()
