"""Related entities, articles and chapters."""

from dataclasses import dataclass

from linkedtv.accounts.tokens import Caller
from linkedtv.editing.enrichments import Enrichment, enrichments_of
from linkedtv.editing.operations import Enrich, Related, Unenrich
from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError
from linkedtv.graph.queries import query
from linkedtv.graph.terms import iri
from linkedtv.records import Id, Record
from linkedtv.web.api.editing import Edited, edited
from linkedtv.web.api.items import is_staff
from linkedtv.web.callers import ANYONE, EDITORS
from linkedtv.web.routes import route


class WhichEnrichment(Record):
    item: Id


@dataclass(frozen=True)
class Enrichments:
    enrichments: list[Enrichment]


@route("GET", "/enrichments/<path:part_id>", ANYONE)
def list_enrichments(engine: Engine, caller: Caller, part_id: str) -> Enrichments:
    """List the enrichments of an item or a chapter; for a programme, those of all its chapters.

    Each is an item that viewers can react to. Only staff see those of a draft.
    """
    return Enrichments(enrichments_of(engine, part_id, with_drafts=is_staff(caller)))


@route("POST", "/enrichments/<path:part_id>", EDITORS, status=201)
def add_enrichment(engine: Engine, caller: Caller, part_id: str, body: Related) -> Edited:
    """Enrich an item or a chapter with an entity, an article that is fetched, or a published chapter."""
    return edited(
        engine, caller, _item_of(engine, part_id), Enrich(op="enrich", chapter=part_id, **dict(body))
    )


@route("DELETE", "/enrichments/<path:part_id>", EDITORS)
def remove_enrichment(engine: Engine, caller: Caller, part_id: str, params: WhichEnrichment) -> Edited:
    """Take an enrichment from an item or a chapter."""
    item_id = _item_of(engine, part_id)
    return edited(engine, caller, item_id, Unenrich(op="unenrich", chapter=part_id, item=params.item))


def _item_of(engine: Engine, part_id: str) -> str:
    if owners := engine.store.select(query("content/owners.rq", unit=[iri(engine.names.item(part_id))])):
        return str(owners[0][1] or part_id)
    raise NotFoundError(f"there is no item or chapter {part_id!r}")
