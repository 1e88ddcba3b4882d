"""The demo's content and viewers, all of them invented."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from random import Random
from typing import Any

from linkedtv.content.model import Item
from linkedtv.content.readers import ReadOptions, Source, read_items
from linkedtv.engine import Engine
from linkedtv.events.model import Event
from linkedtv.recommend.training import train

_ACTIONS = {
    "likes": ("play", "thumbs_up"),
    "dislikes": ("play", "thumbs_down"),
    "watched": ("play", "seek-"),
    "skipped": ("play", "seek+"),
}
_HISTORY_DAYS = 14


def _source(name: str) -> Source:
    return Source(name, files("linkedtv.cli").joinpath("samples", name).read_bytes())


def sample_viewers() -> list[dict[str, Any]]:
    return list(json.loads(_source("viewers.json").data))


def _bulletins(*, draft: bool) -> list[Item]:
    items = []
    for bulletin in json.loads(_source("bulletins.json").data):
        if bulletin.get("draft", False) != draft:
            continue
        options = ReadOptions(
            chapters=_source(bulletin["chapters"]),
            id=bulletin["id"],
            title=bulletin["title"],
            lang=bulletin["lang"],
        )
        items += read_items(_source(bulletin["subtitles"]), options).items
    return [item.model_copy(update={"draft": draft}) for item in items]


def sample_items() -> list[Item]:
    """Those that are published."""
    return _bulletins(draft=False) + read_items(_source("articles.jsonl")).items


def load_samples(engine: Engine) -> None:
    now, items = datetime.now(UTC).replace(microsecond=0), sample_items()
    for place, item in enumerate(items):
        item.published = now - timedelta(days=_HISTORY_DAYS, hours=3 * place)
    engine.library.add(items + _bulletins(draft=True))
    starts = {str(chapter.id): chapter.start for item in items for chapter in item.chapters}
    engine.recorder.record(
        [event for viewer in sample_viewers() for event in _history(viewer, starts, now)], consented=True
    )
    train(engine)


def _history(viewer: dict[str, Any], starts: dict[str, float], now: datetime) -> Iterator[Event]:
    chance = Random(viewer["id"])
    for reaction, actions in _ACTIONS.items():
        for item in viewer[reaction]:
            time = now - timedelta(minutes=chance.randrange(60, _HISTORY_DAYS * 24 * 60))
            context = chance.choice(
                [{"time_of_day": "morning", "device": "phone"}, {"time_of_day": "evening", "device": "tv"}]
            )
            for step, action in enumerate(actions):
                position = starts[item] + 10 * step if item in starts else None
                when = time + timedelta(seconds=10 * step)
                yield Event(
                    viewer=viewer["id"],
                    item=item,
                    action=action,
                    time=when,
                    position=position,
                    context=context,
                )
