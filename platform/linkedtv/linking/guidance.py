"""What editors taught the linker: plain data that the caller keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Guidance:
    """Entities are canonical IRIs. Keep one instance until something changes: it is indexed once."""

    # How often editors accepted or rejected each (surface form, entity).
    accepted: Mapping[tuple[str, str], int] = field(default_factory=dict)
    rejected: Mapping[tuple[str, str], int] = field(default_factory=dict)
    # The names of each local entity.
    local_names: Mapping[str, Sequence[str]] = field(default_factory=dict)
