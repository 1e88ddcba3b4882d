"""Change how actions become interest: edit the table, or learn rules and deploy them in place of its clues."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import fmean

from linkedtv.engine import Engine
from linkedtv.errors import InputError
from linkedtv.events.classifier import (
    MIN_LABELLED,
    InterestRule,
    PseudoShot,
    Viewing,
    cross_validate,
    learn_interest_rules,
)
from linkedtv.events.deployed_rules import replacing_rules
from linkedtv.events.table import Entry, read_entries, replacing_entries
from linkedtv.graph.changes import write_mark
from linkedtv.graph.store import Change
from linkedtv.graph.terms import text
from linkedtv.graph.vocabulary import LTV

MAX_LABELLED = 200_000


@dataclass(frozen=True)
class Comparison:
    viewers: int
    labelled: int
    mae: dict[str, float]
    """By classifier. `table` is the clues of the table in force, each counted once in a pseudo-shot."""


def stored_viewings(engine: Engine) -> list[Viewing]:
    """The viewings with a label, of viewers who agree to tracking, until there are enough."""
    viewings, labelled = [], 0
    for viewer in sorted(engine.viewers.all(), key=lambda viewer: viewer.key):
        if not viewer.consent.tracking or labelled >= MAX_LABELLED:
            continue
        for order in engine.interest.viewings(viewer.graphs.observations):
            if order.judgements:
                viewings.append((viewer.id, order.shots()))
                labelled += sum(shot.label is not None for shot in viewings[-1][1])
    if labelled < MIN_LABELLED:
        raise InputError(
            f"there is too little history: learning takes {MIN_LABELLED} pseudo-shots or chapters that a viewer "
            f"judged with thumbs, stars, reject or rate (got {labelled}); collect more"
        )
    return [Viewing(*viewing) for viewing in sorted(viewings, key=lambda viewing: viewing[0])]


def compare_classifiers(engine: Engine, folds: int) -> Comparison:
    viewings = stored_viewings(engine)
    entries = list(read_entries(engine.store, engine.interest.table).values())
    errors = [
        abs(shot.label - _by_table(shot, entries))
        for viewing in viewings
        for shot in viewing.shots
        if shot.label is not None
    ]
    mae = {"table": fmean(errors)} | cross_validate(viewings, folds)
    viewers = len({viewing.viewer for viewing in viewings})
    return Comparison(viewers, len(errors), {name: round(error, 6) for name, error in mae.items()})


def learn_rules(engine: Engine) -> list[InterestRule]:
    return learn_interest_rules(stored_viewings(engine))


def deploy_rules(engine: Engine, rules: list[InterestRule]) -> None:
    """With no rules, the table's clues count again."""
    if len({rule.interest for rule in rules}) == 1:
        raise InputError(
            "the rules would give every pseudo-shot the same interest, so the table stays in force; "
            "collect judgements of both signs, with other actions around them"
        )
    with _relearning(engine) as change:
        replacing_rules(engine.store, rules, change)


def replace_table(engine: Engine, entries: list[Entry]) -> None:
    with _relearning(engine) as change:
        replacing_entries(engine.store, engine.interest.table, entries, change)


@contextmanager
def _relearning(engine: Engine) -> Iterator[Change]:
    """Should the process die between the change and the relearning, the emptied mark makes the next start relearn."""
    change = write_mark(Change(), LTV.interestSetting, text(""))
    with engine.store.writing:
        yield change
        engine.store.apply(change, sync=True)
        engine.relearn_all()


def _by_table(shot: PseudoShot, entries: list[Entry]) -> float:
    total = sum(
        entry.change or 0
        for action, value in shot.clues
        for entry in entries
        if entry.action == action and entry.value in (None, value)
    )
    return max(-1, min(1, total))
