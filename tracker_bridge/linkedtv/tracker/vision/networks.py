"""Runs MediaPipe's models on square regions of a picture.

The models run in LiteRT and not through MediaPipe's graphs, which take twice as long and
cannot be pointed at a region.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from linkedtv.tracker.scene import Floats, Picture
from linkedtv.tracker.vision.models import model_file


@dataclass(frozen=True)
class Region:
    """A square in pixels, turned clockwise about its centre by `turn` radians."""

    x: float
    y: float
    side: float
    turn: float = 0.0
    mirrored: bool = False

    def to_picture(self, size: int) -> Floats:
        """The affine map from a crop of `size` pixels back to the picture."""
        cos, sin = math.cos(self.turn), math.sin(self.turn)
        hand = -1 if self.mirrored else 1
        linear = np.array([[hand * cos, -sin], [hand * sin, cos]]) * self.side / size
        return np.column_stack([linear, (self.x, self.y) - linear.sum(axis=1) * size / 2])

    def crop(self, picture: Picture, size: int) -> Picture:
        # Sampling a large region sparsely would alias small faces away, so sample double and average.
        sampled = size * 2 if self.side > 1.5 * size else size
        affine = self.to_picture(sampled)
        affine[:, 2] += affine[:, :2].sum(axis=1) / 2 - 0.5  # OpenCV counts from pixel centres.
        crop = cv2.warpAffine(
            picture, affine, (sampled, sampled), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        )
        return np.asarray(cv2.resize(crop, (size, size), interpolation=cv2.INTER_AREA), np.uint8)

    def place(self, points: Floats, size: int) -> Floats:
        """Move points of a crop into the picture. A third column, depth, is only scaled."""
        affine = self.to_picture(size)
        placed = points * (self.side / size)
        placed[:, :2] = points[:, :2] @ affine[:, :2].T + affine[:, 2]
        return placed

    def overlaps(self, other: Region, share: float) -> bool:
        return math.hypot(self.x - other.x, self.y - other.y) < share * max(self.side, other.side)


def slope(start: Floats, end: Floats) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])


class Network:
    """One of MediaPipe's models, which expects colours from `black` to 1."""

    def __init__(self, name: str, black: float = 0.0) -> None:
        self._interpreter = Interpreter(str(model_file(name)), num_threads=1)
        self._interpreter.allocate_tensors()
        (source,) = self._interpreter.get_input_details()
        self._input, self.size = source["index"], int(source["shape"][1])
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]
        self._black = black

    def __call__(self, picture: Picture, region: Region) -> list[Floats]:
        colours = cv2.cvtColor(region.crop(picture, self.size), cv2.COLOR_BGR2RGB).astype(np.float32)
        self._interpreter.set_tensor(self._input, colours[None] * ((1 - self._black) / 255) + self._black)
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


class Detector:
    """A single-shot detector. `layers` lists the stride and the anchors a cell of each of its grids."""

    def __init__(self, network: Network, layers: Sequence[tuple[int, int]], least_logit: float) -> None:
        self._network, self._least_logit = network, least_logit
        self._anchors = np.array(
            [
                (x + stride / 2, y + stride / 2)
                for stride, repeats in layers
                for y in range(0, network.size, stride)
                for x in range(0, network.size, stride)
                for _ in range(repeats)
            ]
        )

    def __call__(self, picture: Picture, region: Region) -> Iterator[tuple[Region, Floats]]:
        """Each box with its key points, the surest first."""
        boxes, logits = self._network(picture, region)
        logits, size = logits[:, 0], self._network.size
        left = np.flatnonzero(logits > self._least_logit)
        while len(left):
            centres = boxes[left, :2] + self._anchors[left]
            best = logits[left].argmax()
            side = abs(float(boxes[left[best], 2:4].max()))
            same = np.linalg.norm(centres - centres[best], axis=1) <= side / 2
            offsets = np.delete(boxes[left[same]].reshape(same.sum(), -1, 2), 1, axis=1)
            points = region.place((offsets + self._anchors[left[same], None]).mean(axis=0), size)
            yield Region(points[0, 0], points[0, 1], side * region.side / size), points[1:]
            left = left[~same]
