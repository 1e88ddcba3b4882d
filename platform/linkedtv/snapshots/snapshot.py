"""The index with its audience model, and the file that saves reading both from the graph at each start."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from scipy.sparse import csr_array

from linkedtv.snapshots.cards import Card
from linkedtv.snapshots.index import Index, widened
from linkedtv.snapshots.model import Audience, Floats

_LAYOUT = 1


@dataclass(frozen=True, eq=False)
class Snapshot:
    index: Index = field(default_factory=Index)
    audience: Audience = field(default_factory=lambda: Audience(csr_array((0, 0)), np.zeros(0), np.zeros(0)))
    training: str = ""
    """Names the run of `train` that the audience model stems from."""

    @cached_property
    def version(self) -> str:
        return f"{self.index.change}/{self.training}"

    @cached_property
    def taste_totals(self) -> Floats:
        """What the audience's taste for its concepts gives each item."""
        return np.asarray(self.index.focus * (self.index.degrees @ self.audience.taste))

    def with_index(self, index: Index) -> Snapshot:
        items, concepts = index.degrees.shape
        old = self.audience
        prior, taste = (
            np.pad(old.prior, (0, items - len(old.prior))),
            np.pad(old.taste, (0, concepts - len(old.taste))),
        )
        return Snapshot(index, Audience(widened(old.neighbours, items, items), prior, taste), self.training)


def save_snapshot(snapshot: Snapshot, path: Path) -> None:
    index, audience = snapshot.index, snapshot.audience
    words = [
        _LAYOUT,
        snapshot.training,
        index.change,
        index.items,
        index.cards,
        index.concepts,
        list(index.sensitive),
    ]
    arrays = {"focus": index.focus, "prior": audience.prior, "taste": audience.taste}
    for name, matrix in (("degrees", index.degrees), ("neighbours", audience.neighbours)):
        arrays |= {f"{name}_{part}": getattr(matrix, part) for part in ("data", "indices", "indptr")}
    partial = path.with_suffix(".partial.npz")
    np.savez(partial, allow_pickle=False, words=np.frombuffer(json.dumps(words).encode(), np.uint8), **arrays)
    partial.replace(path)


def load_snapshot(path: Path) -> Snapshot | None:
    """None where the file is missing, damaged or of another release; the graph has it all."""
    try:
        with np.load(path) as file:
            arrays = dict(file)
        layout, training, change, items, cards, concepts, sensitive = json.loads(arrays["words"].tobytes())
    except OSError, EOFError, BadZipFile, KeyError, ValueError:
        return None
    if layout != _LAYOUT:
        return None

    def matrix(name: str, width: int) -> csr_array:
        parts = (arrays[f"{name}_data"], arrays[f"{name}_indices"], arrays[f"{name}_indptr"])
        return csr_array(parts, shape=(len(items), width))

    cards = [card and Card(*card) for card in cards]
    index = Index(
        change,
        items,
        cards,
        concepts,
        matrix("degrees", len(concepts)),
        arrays["focus"],
        frozenset(sensitive),
    )
    return Snapshot(
        index, Audience(matrix("neighbours", len(items)), arrays["prior"], arrays["taste"]), training
    )
