"""For you, the topic picker for a new viewer, and watching together."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from linkedtv.accounts.memberships import Memberships
from linkedtv.profiles.clusters import BroadTopics
from linkedtv.profiles.contexts import context_counts
from linkedtv.profiles.reactions import bookmarks
from linkedtv.recommend.groups import GroupOptions, recommend_to_group
from linkedtv.recommend.lists import recommend
from linkedtv.recommend.options import ListOptions
from linkedtv.recommend.starting import starting_topics
from linkedtv.web.browser_session import page_for, signed_in_viewer
from linkedtv.web.callers import current_engine
from linkedtv.web.pages.viewing import from_address
from linkedtv.web.wording import language

blueprint = Blueprint("for_you", __name__)

TOPICS_OFFERED = 18


@blueprint.get("/for-you")
@page_for("viewer")
def show() -> ResponseReturnValue:
    engine, viewer = current_engine(), signed_in_viewer()
    profile = engine.profiles.get(viewer)
    is_blank = not profile.learned and not profile.stated.statements
    if is_blank and not engine.viewers.consent_times(viewer):
        return redirect(url_for("for_you.start"))
    options = from_address(ListOptions, "context", "personalization", "top", top=15)
    options = options.model_copy(update={"top": min(options.top, 100)})
    return render_template(
        "viewer/for_you.html",
        viewer=viewer,
        is_blank=is_blank,
        options=options,
        items=recommend(engine, viewer, options).items,
        contexts=context_counts(engine, viewer),
        bookmarks=bookmarks(engine, viewer)[:100],
    )


@blueprint.get("/start")
@page_for("viewer")
def start() -> str:
    engine = current_engine()
    topics = starting_topics(engine, language())
    broad = engine.feature(BroadTopics).of(topic.concept for topic in topics)
    # The broad topics lead, or the busiest of them would fill the page with its subtopics.
    topics.sort(key=lambda topic: (not topic.items, broad[topic.concept] != topic.concept))
    return render_template("viewer/start.html", viewer=signed_in_viewer(), topics=topics[:TOPICS_OFFERED])


@blueprint.get("/together")
@page_for("viewer")
def together() -> str:
    engine, viewer = current_engine(), signed_in_viewer()
    groups = Memberships(engine.database).groups_of(viewer)
    group = next(
        (group for group in groups if group.id == request.args.get("group")), groups[0] if groups else None
    )
    options = from_address(GroupOptions, "strategy", "watching")
    # Someone may have left since the address was made.
    options.watching = [name for name in options.watching if group and name in group.members]
    return render_template(
        "viewer/together.html",
        viewer=viewer,
        groups=groups,
        group=group,
        options=options,
        items=recommend_to_group(engine, viewer, group.id, options) if group else [],
    )
