"""Look for defects: with the SHACL shapes, with the violation queries, and in the accounts database."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import chain, islice

from linkedtv.engine import Engine
from linkedtv.graph.queries import query
from linkedtv.operation.progress import tracked
from linkedtv.upkeep.own_store import orphans, own_database, own_store

MOST_DEFECTS = 1000


@dataclass(frozen=True)
class Defect:
    check: str
    """The name of a shape or of a query file."""
    subject: str
    cause: str


@dataclass(frozen=True)
class Findings:
    defects: list[Defect]
    more: bool
    """Whether the search stopped at its limit."""


def check(engine: Engine) -> Findings:
    store = own_store(engine)
    from linkedtv.upkeep.shapes import shape_violations

    shapes = (Defect(*violation) for violation in shape_violations(store))
    defects = list(islice(chain(_account_defects(engine), _violations(engine), shapes), MOST_DEFECTS + 1))
    return Findings(defects[:MOST_DEFECTS], len(defects) > MOST_DEFECTS)


def violation_queries() -> list[str]:
    names = (entry.name for entry in files("linkedtv.sparql").joinpath("checks").iterdir())
    return sorted(name for name in names if name.endswith("-violation.rq"))


def _violations(engine: Engine) -> Iterator[Defect]:
    for name in tracked("Running checks", violation_queries()):
        for subject, cause in engine.store.select(query(f"checks/{name}")):
            yield Defect(name, subject, cause)


def _account_defects(engine: Engine) -> Iterator[Defect]:
    for table, cause in own_database(engine).faults():
        yield Defect("accounts", table, cause)
    with engine.store.writing:
        unowned = set(orphans(engine)) - set(engine.backlog.waiting())
    for viewer in sorted(unowned):
        yield Defect("accounts", viewer, "has data and no account; `linkedtv rebuild` drops it")
