"""My profile: what was learned and stated, beside the recommendations that follow from it."""

from collections import Counter
from dataclasses import replace

from flask import Blueprint, render_template, request

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.graph.names import digest
from linkedtv.profiles.clusters import clusters_of
from linkedtv.profiles.contexts import context_counts, profile_in
from linkedtv.profiles.reactions import reactions_to
from linkedtv.profiles.report import Preference, ProfileReport, report
from linkedtv.profiles.scopes import SCOPE, read_scopes
from linkedtv.profiles.trend import trend_of
from linkedtv.recommend.lists import recommend
from linkedtv.recommend.options import ListOptions
from linkedtv.web.api.profiles import ConceptChoice, get_evidence
from linkedtv.web.browser_session import page_for, signed_in_viewer
from linkedtv.web.callers import current_engine
from linkedtv.web.pages.viewing import from_address
from linkedtv.web.wording import language

blueprint = Blueprint("profile", __name__)

LEADING = 20
EVIDENCE_SHOWN = 20
BARS = 7
TREND_LINES = 4


@blueprint.get("/profile")
@page_for("viewer")
def show() -> str:
    engine, viewer, lang = current_engine(), signed_in_viewer(), language()
    options = from_address(ListOptions, "context", top=7)
    described = report(viewer, profile_in(engine, viewer, options.context), engine.concepts, lang)
    stressed = _stressed(engine, viewer, options.context)
    everything = "all" in request.args
    shown = described.preferences if everything else _leading(described)
    clusters, wanted = clusters_of(engine, described.preferences, lang), {entry.concept for entry in shown}
    weightiest = sorted(clusters, key=lambda cluster: -cluster.liking - cluster.disliking)[:BARS]
    groups = [
        replace(cluster, preferences=[entry for entry in cluster.preferences if entry.concept in wanted])
        for cluster in clusters
    ]
    return render_template(
        "viewer/profile.html",
        viewer=viewer,
        profile=described,
        drawn=[cluster for cluster in clusters if cluster in weightiest],
        groups=[group for group in groups if group.preferences],
        held_back=len(described.preferences) - len(shown),
        everything=everything,
        stressed=stressed,
        classes=engine.concepts.classes(),
        namesakes=Counter(entry.label for entry in shown),
        context=options.context,
        contexts=context_counts(engine, viewer),
        recommended=recommend(engine, viewer, options).items,
        key=digest,
    )


@blueprint.get("/profile/evidence")
@page_for("viewer")
def evidence() -> str:
    engine, viewer = current_engine(), signed_in_viewer()
    items = get_evidence(engine, viewer, from_address(ConceptChoice, "concept")).items
    shown = items[:EVIDENCE_SHOWN]
    reactions = reactions_to(engine, viewer, (engine.names.item(item.id) for item in shown))
    return render_template(
        "viewer/evidence.html",
        entries=[(item, Counter(reactions[item.id].acts)) for item in shown],
        more=len(items) - len(shown),
    )


@blueprint.get("/profile/trend")
@page_for("viewer")
def trend() -> str:
    engine = current_engine()
    found = trend_of(engine, signed_in_viewer())
    topics = list(found.shares)[:TREND_LINES]
    labels = engine.concepts.labels(topics, language())
    values = [0.0, *(share for topic in topics for share in found.shares[topic])]
    return render_template(
        "viewer/trend.html",
        dates=found.dates,
        lines=[(labels[topic], found.shares[topic]) for topic in topics],
        top=max(values),
        span=max(values) - min(values) or 1,
    )


def _leading(described: ProfileReport) -> list[Preference]:
    """All that the viewer said, and the strongest learned preferences of each sign."""
    learned = [entry for entry in described.preferences if entry.source == "learned"]
    return [
        *(entry for entry in described.preferences if entry.source != "learned"),
        *(entry for entry in learned[:LEADING] if entry.weight > 0),
        *(entry for entry in learned[-LEADING:] if entry.weight < 0),
    ]


def _stressed(engine: Engine, viewer: Viewer, context: list[str]) -> set[str]:
    scopes = read_scopes(engine.database, viewer)
    return {concept for name in scopes if f"{SCOPE}:{name}" in context for concept in scopes[name]}
