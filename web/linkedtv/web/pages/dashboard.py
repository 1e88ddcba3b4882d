"""The dashboard: interest along a programme, top topics and experiments."""

from heapq import nlargest

from flask import Blueprint, render_template, request

from linkedtv.evaluation.dashboard import TopTopics, chapter_timeline, shot_timeline
from linkedtv.recommend.experiments import Experiments
from linkedtv.recommend.outcomes import outcome_of
from linkedtv.web.browser_session import page_for
from linkedtv.web.callers import STAFF, current_engine
from linkedtv.web.wording import language

blueprint = Blueprint("dashboard", __name__)

_OFFERED_PROGRAMMES = 100


@blueprint.get("/dashboard")
@page_for(*STAFF)
def page() -> str:
    engine = current_engine()
    index = engine.snapshots.current.index
    programmes = {card.id: card for card in map(index.card, nlargest(_OFFERED_PROGRAMMES, index.chapters_of))}
    chosen = request.args.get("item") or next(iter(programmes), None)
    chapters = chapter_timeline(engine, chosen) if chosen else []
    if chosen:
        programmes.setdefault(chosen, index.card(index.row_of_id[chosen]))
    shots = shot_timeline(engine, chosen) if chosen and "shots" in request.args else []
    length = max((stretch.end or stretch.start + 60 for stretch in (*chapters, *shots)), default=1)
    return render_template(
        "staff/dashboard.html",
        programmes=programmes,
        chosen=chosen,
        chapters=chapters,
        shots=shots,
        length=length,
    )


@blueprint.get("/dashboard/audience")
@page_for(*STAFF)
def audience() -> str:
    """Loaded after the page, since it reads many profiles."""
    engine = current_engine()
    outcomes = [outcome_of(engine, experiment) for experiment in engine.feature(Experiments).all()[:3]]
    return render_template(
        "staff/audience.html", topics=engine.feature(TopTopics).top(12, language()), outcomes=outcomes
    )
