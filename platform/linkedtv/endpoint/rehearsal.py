"""Refuse a write to our graphs that the platform could not live with, before it reaches the store."""

from collections.abc import Iterable
from contextlib import closing
from threading import RLock

from linkedtv.accounts.viewers import Viewer
from linkedtv.batches import batches
from linkedtv.content.library import Library
from linkedtv.content.refreshing import refresh_facts
from linkedtv.endpoint.checkpoints import Checkpoints
from linkedtv.endpoint.jobs import GraphEdit
from linkedtv.engine import Engine
from linkedtv.errors import ConflictError, UnavailableError
from linkedtv.events.interest import InterestReader
from linkedtv.graph.embedded import EmbeddedStore
from linkedtv.graph.queries import query
from linkedtv.graph.store import Change, Store
from linkedtv.graph.terms import Term, iri
from linkedtv.knowledge.inference import Inference
from linkedtv.profiles.stated import read_stated
from linkedtv.snapshots.audience_graph import read_audience
from linkedtv.snapshots.index import Index, updated

_VIOLATIONS = ("endpoint/value-violation.rq", "endpoint/missing-violation.rq")


def rehearse(
    engine: Engine, change: Change, edits: list[GraphEdit], viewers: Iterable[Viewer], *, rederiving: bool
) -> None:
    """Apply the change to a scratch copy, check the nodes that it touches, and read it as the engine would."""
    with engine.feature(Checkpoints).scratch() as copy, closing(EmbeddedStore(copy.path)) as store:
        try:
            store.apply(change)
            for edit in edits:
                _check_nodes(store, edit)
            if rederiving:
                _derive(engine, store)
            if any(str(edit.graph).endswith(":audience") for edit in edits):
                read_audience(store, engine.snapshots.current.index)
            for viewer in viewers:
                read_stated(store, viewer)
                InterestReader(store, engine.interest.table, engine.interest.window).of(
                    viewer.graphs.observations
                )
        except ConflictError, UnavailableError:
            raise
        except Exception as error:
            raise ConflictError(
                f"the platform could not read its graphs after this write ({type(error).__name__}: "
                f"{str(error)[:300]}); see docs/graph-model.md for what each node needs"
            ) from error


def _check_nodes(store: Store, edit: GraphEdit) -> None:
    subjects = {Term(line.partition(" ")[0]) for line in (*edit.added, *edit.removed)}
    for name in _VIOLATIONS:
        for subject, predicate, fault in store.select(
            query(name, graph=iri(str(edit.graph)), subject=subjects)
        ):
            raise ConflictError(f"in <{edit.graph}>, <{predicate}> of <{subject}> {fault}")


def _derive(engine: Engine, store: Store) -> None:
    inference = Inference(store, engine.knowledge)
    library = Library(
        store, engine.names, inference, engine.link, lambda change, _: store.apply(change), RLock()
    )
    refresh_facts(store, library, inference)
    index = updated(Index(), store, [row[0] for row in store.select(query("content/published.rq"))], 0)
    for row, item in enumerate(index.items):
        if item != (proper := engine.names.item(index.card(row).id)):
            raise ConflictError(f"<{item}> has the id {index.card(row).id!r}, so its IRI must be <{proper}>")
    for ids in batches(library.ids(), 500):
        library.documents(ids)
