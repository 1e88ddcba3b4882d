"""The changes that a viewer can make to their profile."""

from collections.abc import Mapping
from datetime import UTC, datetime

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError, TooLargeError
from linkedtv.profiles.stated import State, Statement, discarding, stating

MAX_STATEMENTS = 2000


def statement(state: State, weight: float | None = None) -> Statement:
    return Statement(state, {"stated": weight, "blocked": -1.0, "removed": None}[state], datetime.now(UTC))


def state(engine: Engine, viewer: Viewer, statements: Mapping[str, Statement | None]) -> None:
    """Record statements by concept, all or none. None takes one back, so the learned weight counts again."""
    with engine.profiles.lock_of(viewer.iri):
        after = engine.profiles.sources(viewer).stated.statements | dict(statements)
        if sum(map(bool, after.values())) > MAX_STATEMENTS:
            raise TooLargeError(f"a profile holds at most {MAX_STATEMENTS} statements; take some back first")
        engine.profiles.edit(viewer, stating(viewer, dict(statements)))


def discard_rule(engine: Engine, viewer: Viewer, rule: str, discarded: bool) -> None:
    profile = engine.profiles.get(viewer)
    if rule not in profile.rules and rule not in profile.stated.discarded_rules:
        raise NotFoundError(f"the profile has no rule {rule!r}")
    engine.profiles.edit(viewer, discarding(viewer, rule, discarded))
