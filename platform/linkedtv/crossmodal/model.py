"""A fitted joint space with the catalogue's points in it, and its file in the cache."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from threading import Lock
from typing import Any
from zipfile import BadZipFile

import numpy as np

from linkedtv.crossmodal.image_cache import ImageCache
from linkedtv.crossmodal.projection import Matrix, Projection, Space
from linkedtv.crossmodal.reports import FitReport, Quality
from linkedtv.crossmodal.text_features import TextModel
from linkedtv.engine import Engine
from linkedtv.errors import ConflictError


@dataclass(frozen=True, eq=False)
class Model:
    report: FitReport
    space: Space
    text_model: TextModel
    topics: list[str | None]
    """The topic behind each axis, where the axes are classes."""
    images: list[tuple[str, list[str]]]
    """Each address, with the ids of the items that had it."""
    image_points: Matrix
    texts: list[str]
    """Ids of items and chapters."""
    text_points: Matrix


def _save(model: Model, path: Path) -> None:
    words = [asdict(model.report), model.text_model.terms, model.topics, model.images, model.texts]
    arrays: dict[str, Any] = {
        "words": np.frombuffer(json.dumps(words).encode(), np.uint8),
        "axes": model.text_model.axes,
        "images": model.image_points,
        "texts": model.text_points,
    }
    for side, projection in vars(model.space).items():
        arrays |= {f"{side}.{name}": array for name, array in vars(projection).items() if array is not None}
    partial = path.with_suffix(".partial.npz")
    np.savez(partial, allow_pickle=False, **arrays)
    partial.replace(path)


def _load(path: Path) -> Model | None:
    """None where the file is missing or damaged; a new fit mends both."""
    try:
        with np.load(path) as file:
            arrays = dict(file)
        report, terms, topics, images, texts = json.loads(arrays["words"].tobytes())
    except OSError, EOFError, BadZipFile, KeyError, ValueError:
        return None

    def projection(side: str) -> Projection:
        return Projection(**{key.removeprefix(side): arrays[key] for key in arrays if key.startswith(side)})

    return Model(
        FitReport(**report | {"quality": report["quality"] and Quality(**report["quality"])}),
        Space(projection("image."), projection("text.")),
        TextModel(terms, arrays["axes"]),
        topics,
        images,
        arrays["images"],
        texts,
        arrays["texts"],
    )


class ModelKeeper:
    def __init__(self, engine: Engine) -> None:
        self._path = engine.folder.cache / "crossmodal-1.npz"
        self.images = ImageCache(engine.folder.cache)
        self.fitting = Lock()
        self.current = _load(self._path)

    def fitted(self) -> Model:
        if self.current is None:
            raise ConflictError("images and texts have no joint space yet; run `linkedtv crossmodal fit`")
        return self.current

    def replace(self, model: Model) -> None:
        _save(model, self._path)
        self.current = model
