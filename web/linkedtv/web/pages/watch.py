"""The player, for programmes and for items that are only read."""

import time
from collections import defaultdict
from typing import Any

from flask import Blueprint, render_template

from linkedtv.accounts.viewers import Viewer
from linkedtv.editing.enrichments import enrichments_of
from linkedtv.engine import Engine
from linkedtv.profiles.reactions import Reactions, reactions_to
from linkedtv.recommend.lists import rank, running_order
from linkedtv.recommend.options import Scoring
from linkedtv.recommend.playbill import Playbill, Playbills
from linkedtv.recommend.ranking import Recommendation
from linkedtv.recommend.similar import SimilarOptions, similar_items
from linkedtv.web.browser_session import signed_in_viewer
from linkedtv.web.callers import current_caller, current_engine
from linkedtv.web.pages.viewing import published_card
from linkedtv.web.wording import language

blueprint = Blueprint("watch", __name__)


@blueprint.get("/watch/<path:item_id>")
def show(item_id: str) -> str:
    engine, lang = current_engine(), language()
    viewer = signed_in_viewer() if current_caller().role == "viewer" else None
    playbill = engine.feature(Playbills).of(item_id, lang)
    item, index = playbill.item, engine.snapshots.current.index
    expired = bool(item.expires and item.expires.timestamp() <= time.time())
    parts = [index.card(index.row_of_id[name]) for name in running_order(index, item.id)]
    enrichments = [
        entry for entry in enrichments_of(engine, item.id, with_drafts=False) if published_card(entry.id)
    ]
    ids = [part.id for part in parts] + [entry.id for entry in enrichments]
    ranked = _ranked(engine, viewer, ids)
    enrichments.sort(key=lambda entry: -ranked[entry.id].score if viewer else 0)
    by_part = defaultdict(list)
    for entry in enrichments:
        by_part[entry.chapter].append(entry)
    reactions = reactions_to(engine, viewer, map(engine.names.item, ids)) if viewer else {}
    opened = index.card(index.row_of_id[item_id])
    return render_template(
        "player/watch.html",
        viewer=viewer,
        item=item,
        card=published_card(item.id),
        expired=expired,
        timed=not expired and bool(item.media or playbill.duration),
        parts=parts,
        entities=playbill.entities,
        enrichments_by_part=by_part,
        recommended={name for name, entry in ranked.items() if entry.recommended},
        similar=similar_items(engine, item_id, SimilarOptions(top=6, reasons=6, lang=lang), viewer),
        script_data={
            "item": item.id,
            "start": opened.start or 0,
            "tracked": bool(viewer and viewer.consent.tracking and not viewer.consent.paused),
            "reactions": {name: _state(reactions[name]) for name in ids if name in reactions},
            "parts": [{"id": part.id, "start": part.start or 0} for part in parts],
        }
        | ({} if expired else _timeline(playbill)),
    )


def _ranked(engine: Engine, viewer: Viewer | None, ids: list[str]) -> dict[str, Recommendation]:
    return (
        {entry.id: entry for entry in rank(engine, viewer, ids, Scoring(reasons=0)).items} if viewer else {}
    )


def _state(reactions: Reactions) -> dict[str, Any]:
    action, value = reactions.judgement or ("", None)
    return {"said": f"stars {value:g}" if action == "stars" else action, "bookmarked": reactions.bookmarked}


def _timeline(playbill: Playbill) -> dict[str, Any]:
    return {
        "duration": playbill.duration,
        "cues": [(cue.start, cue.end, cue.text) for cue in playbill.item.cues],
    }
