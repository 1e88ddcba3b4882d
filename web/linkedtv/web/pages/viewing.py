"""What the viewer's pages and the player share: options from the address, links, and words for events."""

from typing import Any
from urllib.parse import quote

from flask import Blueprint, request
from pydantic import ValidationError

from linkedtv.errors import InputError
from linkedtv.records import Record, describe_fault
from linkedtv.snapshots.cards import Card
from linkedtv.web.callers import current_engine
from linkedtv.web.wording import gettext, language, signed

blueprint = Blueprint("viewing", __name__)


def from_address[Options: Record](model: type[Options], *names: str, **fixed: Any) -> Options:
    """Options in the page's language, with those of `names` that the address gives."""
    given = {
        name: values if isinstance(model.model_fields[name].default, list) else values[-1]
        for name in names
        if (values := list(filter(None, request.args.getlist(name))))
    }
    try:
        return model.model_validate({"lang": language()} | fixed | given)
    except ValidationError as error:
        raise InputError(f"query parameter {describe_fault(error)}") from error


@blueprint.app_template_global()
def watch_path(item_id: str) -> str:
    # With its slashes quoted, a browser finds no steps to tidy in an id that is a web address.
    return f"{request.script_root}/watch/{quote(item_id, safe='')}"


@blueprint.app_template_global()
def published_card(item_id: str) -> Card | None:
    index = current_engine().snapshots.current.index
    return index.card(index.row_of_id[item_id]) if item_id in index.row_of_id else None


@blueprint.app_template_global()
def kind_in_words(kind: str) -> str:
    return {
        "article": gettext("Article"),
        "chapter": gettext("Chapter"),
        "film": gettext("Film"),
        "post": gettext("Post"),
        "programme": gettext("Programme"),
    }.get(kind, kind.capitalize())


@blueprint.app_template_global()
def action_in_words(action: str, value: float | None) -> str:
    words = {
        "play": gettext("Played"),
        "pause": gettext("Paused"),
        "stop": gettext("Stopped"),
        "next": gettext("Went to a later chapter"),
        "previous": gettext("Went to an earlier chapter"),
        "seek+": gettext("Skipped ahead"),
        "seek-": gettext("Rewound"),
        "volume+": gettext("Turned it up"),
        "volume-": gettext("Turned it down"),
        "detail": gettext("Opened"),
        "bookmark": gettext("Bookmarked"),
        "unbookmark": gettext("Removed the bookmark"),
        "thumbs_up": gettext("Thumbs up"),
        "thumbs_down": gettext("Thumbs down"),
        "stars": gettext("Gave stars"),
        "reject": gettext("Not interested"),
        "rate": gettext("Rated"),
        "viewer_looking": gettext("Camera: looking") if value == 1 else gettext("Camera: not looking"),
        "interest_changed": gettext("Camera: attention changed"),
    }.get(action, action)
    if action == "stars":
        return f"{words} ({value or 0:g}/5)"
    return f"{words} {signed(value or 0)}" if action == "rate" else words


@blueprint.app_template_global()
def context_in_words(name: str, value: str) -> str:
    return {
        ("company", "alone"): gettext("Alone"),
        ("company", "with_company"): gettext("In company"),
        ("company", "partner"): gettext("With my partner"),
        ("company", "family"): gettext("With family"),
        ("company", "children"): gettext("With children"),
        ("company", "friends"): gettext("With friends"),
        ("time_of_day", "morning"): gettext("In the morning"),
        ("time_of_day", "afternoon"): gettext("In the afternoon"),
        ("time_of_day", "evening"): gettext("In the evening"),
        ("time_of_day", "night"): gettext("At night"),
        ("day", "weekday"): gettext("On weekdays"),
        ("day", "weekend"): gettext("At the weekend"),
        ("device", "tv"): gettext("On the TV"),
        ("device", "computer"): gettext("On the computer"),
        ("device", "tablet"): gettext("On the tablet"),
        ("device", "phone"): gettext("On the phone"),
        ("mood", "happy"): gettext("When happy"),
        ("mood", "relaxed"): gettext("When relaxed"),
        ("mood", "curious"): gettext("When curious"),
        ("mood", "tired"): gettext("When tired"),
        ("mood", "sad"): gettext("When sad"),
        ("mood", "stressed"): gettext("When stressed"),
        ("scope", value): f"{gettext('Scope')}: {value}",
    }.get((name, value), f"{name.replace('_', ' ').capitalize()}: {value}")
