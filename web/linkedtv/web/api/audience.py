"""The audience in aggregates of five viewers or more."""

from dataclasses import dataclass

from pydantic import Field

from linkedtv.content.model import Language
from linkedtv.engine import Engine
from linkedtv.evaluation.dashboard import Stretch, TopicShare, TopTopics, chapter_timeline, shot_timeline
from linkedtv.events.interest import Level
from linkedtv.records import Record
from linkedtv.web.callers import STAFF
from linkedtv.web.routes import route


class TimelineOptions(Record):
    level: Level = "chapters"


class TopTopicOptions(Record):
    top: int = Field(15, ge=1, le=200)
    lang: Language = "en"


@dataclass(frozen=True)
class AudienceTimeline:
    stretches: list[Stretch]


@dataclass(frozen=True)
class AudienceTopics:
    topics: list[TopicShare]


@route("GET", "/audience/timeline/<path:item_id>", STAFF)
def get_audience_timeline(engine: Engine, item_id: str, params: TimelineOptions) -> AudienceTimeline:
    """The audience's mean interest along a programme, by chapter or by pseudo-shot."""
    return AudienceTimeline((shot_timeline if params.level == "shots" else chapter_timeline)(engine, item_id))


@route("GET", "/audience/topics", STAFF)
def get_audience_topics(engine: Engine, params: TopTopicOptions) -> AudienceTopics:
    """The topics that most viewers have among their leading interests."""
    return AudienceTopics(engine.feature(TopTopics).top(params.top, params.lang[:2]))
