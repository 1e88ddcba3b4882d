"""What the owning process asks of a worker, and what comes back. Both sides import this."""

from dataclasses import dataclass, field

from linkedtv.errors import InputError

TABLE_TYPES = (
    "application/sparql-results+json",
    "application/sparql-results+xml",
    "text/csv",
    "text/tab-separated-values",
    "application/json",
    "application/xml",
)
GRAPH_TYPES = ("text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json")


class NotAcceptableError(InputError):
    """The caller accepts no format that suits the form of the query."""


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


@dataclass(frozen=True)
class Question:
    text: str
    base: str
    table_type: str | None = TABLE_TYPES[0]
    """The media type for the result of SELECT or ASK; None if the caller accepts none."""
    graph_type: str | None = GRAPH_TYPES[0]
    """The same for CONSTRUCT and DESCRIBE."""
    dataset: Dataset = Dataset()


@dataclass(frozen=True)
class QueryJob:
    question: Question
    visible: tuple[str, ...] | None
    """None stands for all graphs."""


@dataclass(frozen=True)
class Answer:
    media_type: str
    body: bytes


@dataclass(frozen=True)
class UpdateJob:
    text: str
    base: str
    dataset: Dataset = Dataset()


@dataclass(frozen=True)
class Payload:
    media_type: str
    body: bytes


@dataclass(frozen=True)
class GraphJob:
    """A write by the Graph Store Protocol. The graph None is the unnamed one."""

    graph: str | None
    base: str
    payloads: tuple[Payload, ...]
    replace: bool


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


Job = QueryJob | UpdateJob | GraphJob
