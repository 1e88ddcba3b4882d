"""A viewer's events, as they read them."""

from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote

from linkedtv.accounts.viewers import Viewer
from linkedtv.batches import batches
from linkedtv.engine import Engine
from linkedtv.events.context import Contexts
from linkedtv.events.observations import ACTION_TERMS
from linkedtv.graph.nodes import Node, nodes_of
from linkedtv.graph.queries import query
from linkedtv.graph.terms import address_of, iris
from linkedtv.graph.vocabulary import LTV, PROV, SOSA

_ACTIONS = {address_of(term): action for action, term in ACTION_TERMS.items()}


@dataclass(frozen=True)
class PastEvent:
    id: str
    """Opaque; the id that the player gave is not kept."""
    item: str
    title: str | None
    """None for an item that is no longer published."""
    action: str
    value: float | None
    time: datetime
    received: datetime
    position: float | None
    context: dict[str, str]


@dataclass(frozen=True)
class History:
    events: list[PastEvent]
    total: int


def observation_iri(viewer: Viewer, event: str) -> str:
    return f"{viewer.iri}/observation/{event}"


def event_id(observation: str) -> str:
    return observation.rpartition("/")[2]


def history(engine: Engine, viewer: Viewer, offset: int = 0, limit: int | None = None) -> History:
    """Newest first."""
    rows = engine.store.select(query("accounts/newest-first.rq", observations=viewer.graphs.observations))
    wanted = [row[0] for row in rows[offset:][:limit]]
    words = Contexts(engine.database).words(viewer)
    events = []
    for batch in batches(wanted, 5000):
        nodes = _nodes(engine, viewer, batch)
        situations = _nodes(engine, viewer, list({node.one(LTV.context) for node in nodes.values()} - {None}))
        contexts = {
            situation: dict(words[factor] for factor in node.all(LTV.factor) if factor in words)
            for situation, node in situations.items()
        }
        events += [
            _event(engine, address, node, contexts.get(node.one(LTV.context), {}))
            for address in batch
            if (node := nodes.get(address))
        ]
    return History(events, len(rows))


def _nodes(engine: Engine, viewer: Viewer, subjects: list[str]) -> dict[str, Node]:
    question = query("accounts/statements.rq", graph=viewer.graphs.observations, subject=iris(subjects))
    return nodes_of(engine.store.select(question))


def _event(engine: Engine, address: str, node: Node, context: dict[str, str]) -> PastEvent:
    index, item = engine.snapshots.current.index, node.one(SOSA.hasFeatureOfInterest)
    action = node.one(SOSA.observedProperty)
    return PastEvent(
        id=event_id(address),
        item=unquote(item.rpartition("/")[2]),
        title=index.card(index.row_of[item]).title if item in index.row_of else None,
        action=_ACTIONS.get(action, action),
        value=node.number(SOSA.hasSimpleResult),
        time=datetime.fromisoformat(node.one(SOSA.resultTime)),
        received=datetime.fromisoformat(node.one(PROV.generatedAtTime)),
        position=node.number(LTV.position),
        context=context,
    )
