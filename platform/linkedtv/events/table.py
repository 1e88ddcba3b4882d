"""The entries of an interest table, as an admin reads and edits them."""

from typing import Literal, Self

from pydantic import Field, model_validator

from linkedtv.errors import InputError
from linkedtv.events.model import WHOLE_VALUES, Action
from linkedtv.events.observations import ACTION_TERMS
from linkedtv.graph.names import digest
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import Term, address_of, describe, integer, iri, number, triple
from linkedtv.graph.vocabulary import GRAPH, LTV, RDF
from linkedtv.records import Record

ACTION_NAMES = {address_of(term): action for action, term in ACTION_TERMS.items()}

_EDITED = "https://w3id.org/linkedtv/interest/edited/"


class Entry(Record):
    """Clues are summed, attention is averaged over time, and the latest judgement overrides both."""

    action: Action
    value: int | None = Field(None, description="Without one, the entry holds for every value")
    kind: Literal["clue", "attention", "judgement"] = "clue"
    change: float | None = Field(None, ge=-1, le=1, description="Without one, `rate` passes its value on")

    @model_validator(mode="after")
    def _fits_action(self) -> Self:
        allowed = WHOLE_VALUES.get(self.action, ())
        if self.value is not None and self.value not in allowed:
            mend = f"give one from {allowed[0]} to {allowed[-1]}" if allowed else "leave it out"
            raise ValueError(f"value: {self.action!r} has no value {self.value}; {mend}")
        if self.change is None and self.action != "rate":
            raise ValueError(f"change: {self.action!r} needs a change from -1 to 1")
        return self


def read_entries(store: Store, table: Term) -> dict[str, Entry]:
    """By IRI, in the order of the actions."""
    entries = {
        node: Entry.model_construct(
            action=ACTION_NAMES[action],
            value=value and int(float(value)),
            kind=kind.removeprefix(LTV.address).lower(),
            change=change and float(change),
        )
        for node, kind, action, value, change in store.select(query("events/table-entries.rq", table=table))
        if action in ACTION_NAMES
    }
    actions = list(ACTION_TERMS)
    return dict(sorted(entries.items(), key=lambda pair: (actions.index(pair[1].action), pair[1].value or 0)))


def replacing_entries(store: Store, table: Term, entries: list[Entry], change: Change) -> Change:
    """An edited entry gets an IRI of its own, so that an upgrade of the bundled one leaves it alone."""
    _refuse_overlaps(entries)
    fresh = {_name(table, entry): entry for entry in entries}
    for node, entry in read_entries(store, table).items():
        if fresh.pop(_name(table, entry), None) is None:
            change.remove(GRAPH.ontology, [triple(table, LTV.entry, iri(node))])
            change.forget(GRAPH.ontology, [iri(node)] if node.startswith(_EDITED) else [])
    for name, entry in fresh.items():
        statements = describe(
            name,
            (RDF.type, LTV[entry.kind.capitalize()]),
            (LTV.action, ACTION_TERMS[entry.action]),
            (LTV.value, None if entry.value is None else integer(entry.value)),
            (LTV.change, None if entry.change is None else number(entry.change)),
        )
        change.add(GRAPH.ontology, [triple(table, LTV.entry, name), *statements])
    return change


def _name(table: Term, entry: Entry) -> Term:
    return iri(_EDITED + digest(table, entry.action, str(entry.value), entry.kind, str(entry.change)))


def _refuse_overlaps(entries: list[Entry]) -> None:
    for index, entry in enumerate(entries):
        for earlier in entries[:index]:
            if earlier.action == entry.action and (
                earlier.value == entry.value or None in (earlier.value, entry.value)
            ):
                raise InputError(
                    f"entries[{index}]: an earlier entry already covers {entry.action!r} with this value; keep one"
                )
