"""A viewer's profile, in the numbering of one snapshot."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from math import copysign

import numpy as np

from linkedtv.profiles.stated import Stated
from linkedtv.rules.viewer_rules import ViewerRule
from linkedtv.snapshots.model import Fit, Floats, History, Numbers
from linkedtv.snapshots.snapshot import Snapshot


def force_of(weight: float) -> float:
    """Beyond a half, which learning rarely reaches, a weight rises to 4: enough to outdo all learned ones."""
    return weight + 6 * copysign(max(abs(weight) - 0.5, 0), weight)


@dataclass(frozen=True)
class Evidence:
    """What the viewer's history says about a concept: the sum of interest times degree, over so many items."""

    sum: float
    frequency: int
    last: datetime


@dataclass(frozen=True, eq=False)
class Profile:
    snapshot: Snapshot
    history: History
    fit: Fit
    rules: dict[str, ViewerRule]
    stated: Stated
    seen: Numbers
    recency_weight: float

    @cached_property
    def learned(self) -> dict[int, float]:
        return dict(zip(self.fit.concepts.tolist(), self.fit.weights.tolist(), strict=True))

    @cached_property
    def weights(self) -> dict[int, float]:
        """By column: a stated weight where there is one, else the learned one."""
        column_of = self.snapshot.index.column_of
        return self.learned | {
            column_of[concept]: statement.weight
            for concept, statement in self.stated.statements.items()
            if statement.weight is not None and concept in column_of
        }

    @cached_property
    def forces(self) -> dict[int, float]:
        return {column: force_of(weight) for column, weight in self.weights.items()}

    @cached_property
    def weight_arrays(self) -> tuple[Numbers, Floats]:
        """The columns, and the force of each."""
        return np.fromiter(self.forces, np.intp), np.fromiter(self.forces.values(), float)

    @cached_property
    def vetoed(self) -> Numbers:
        """The rows under a blocked concept."""
        index = self.snapshot.index
        blocked = index.columns(self.stated.concepts("blocked"))
        return np.unique(index.by_concept[blocked].indices).astype(np.intp) if len(blocked) else blocked

    def evidence(self, columns: Numbers) -> dict[int, Evidence]:
        """For those of the columns that occur in something the viewer was not neutral about."""
        history = self.history
        telling = history.interest != 0
        degrees = self.snapshot.index.degrees[history.items[telling]][:, columns].tocsc()
        sums, seconds = history.interest[telling] @ degrees, history.seconds[telling]
        return {
            column: Evidence(
                round(float(sums[place]), 4),
                int(end - start),
                datetime.fromtimestamp(seconds[degrees.indices[start:end]].max(), UTC),
            )
            for place, (column, start, end) in enumerate(
                zip(columns.tolist(), degrees.indptr, degrees.indptr[1:], strict=False)
            )
            if end > start
        }
