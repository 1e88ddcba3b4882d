"""What the owning process asks of a worker, and what comes back. Both sides import this."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

from linkedtv.errors import InputError
from linkedtv.graph.vocabulary import GRAPH

TABLE_TYPES = (
    "application/sparql-results+json",
    "application/sparql-results+xml",
    "text/csv",
    "text/tab-separated-values",
    "application/json",
    "application/xml",
)
GRAPH_TYPES = (
    "text/turtle",
    "application/n-triples",
    "application/rdf+xml",
    "application/ld+json",
    "application/json",
)


def is_ours(graph: str | None, base: str) -> bool:
    """Whether the platform itself reads or writes this graph."""
    return graph is not None and graph.startswith((GRAPH.address, f"{base}viewer/"))


class NotAcceptableError(InputError):
    """The caller accepts no format that suits the answer."""

    @classmethod
    def but(cls, offered: Sequence[str]) -> Self:
        return cls(f"the Accept header allows none of {', '.join(offered)}")


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_bytes: int
    result_bytes: int
    hosts: tuple[str, ...] = ()
    """Those that SERVICE and LOAD may call."""


@dataclass(frozen=True)
class Dataset:
    """Graphs by IRI: those that are merged into the default graph, and those that GRAPH can reach."""

    default: tuple[str, ...] = ()
    named: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.default or self.named)


NO_DATASET = Dataset()


@dataclass(frozen=True)
class Question:
    text: str
    base: str
    table_type: str | None = TABLE_TYPES[0]
    """The media type for the result of SELECT or ASK; None if the caller accepts none."""
    graph_type: str | None = GRAPH_TYPES[0]
    """The same for CONSTRUCT and DESCRIBE."""
    dataset: Dataset = NO_DATASET


@dataclass(frozen=True)
class QueryJob:
    question: Question
    visible: tuple[str, ...] | None
    """None stands for all graphs."""


@dataclass(frozen=True)
class DumpJob:
    """Read one whole graph. The graph None is the unnamed one."""

    graph: str | None
    media_type: str


@dataclass(frozen=True)
class Answer:
    media_type: str
    body: bytes


@dataclass(frozen=True)
class UpdateJob:
    text: str
    base: str
    dataset: Dataset = NO_DATASET


@dataclass(frozen=True)
class Payload:
    media_type: str
    body: bytes


@dataclass(frozen=True)
class GraphJob:
    """A write by the Graph Store Protocol. The graph None is the unnamed one."""

    graph: str | None
    base: str
    action: Literal["add", "replace", "drop"]
    payloads: tuple[Payload, ...] = ()


@dataclass
class GraphEdit:
    """How one graph changes. Triples are lines of N-Triples."""

    graph: str | None
    existed: bool
    exists: bool
    removed: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    cleared: bool = False
    """The graph is emptied first, because a triple with a blank node cannot be named for removal."""


Job = QueryJob | DumpJob | UpdateJob | GraphJob
