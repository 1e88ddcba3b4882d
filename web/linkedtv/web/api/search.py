"""Search, and related content."""

from pydantic import Field

from linkedtv.accounts.tokens import Caller
from linkedtv.content.model import Language, Seconds
from linkedtv.engine import Engine
from linkedtv.records import Id
from linkedtv.search.options import RelatedOptions, SearchOptions
from linkedtv.search.results import Related, Results, XlimeTemplate, as_xlime
from linkedtv.web.callers import ANYONE, FOR_VIEWER, require_role, require_viewer
from linkedtv.web.routes import route


class SearchFor(SearchOptions):
    viewer: Id | None = Field(
        None, description="Personalize for this viewer; needs their token or a player's"
    )


class AtPosition(RelatedOptions):
    position: Seconds | None = Field(None, description="Seconds into the programme")
    channel: str = Field("", max_length=200, description="Passed on as the `cid` of the xLiMe template")


class LiveText(AtPosition):
    text: str = Field(max_length=100_000, description="The latest subtitles; the last 6,000 characters count")
    spoken: Language | None = Field(None, description="The language of the text, if known")
    item: Id | None = Field(None, description="The programme on air, which is left out of the answer")


@route("GET", "/search", ANYONE)
def search_content(engine: Engine, caller: Caller, params: SearchFor) -> Results:
    """Published programmes, chapters, articles and posts, by words and concepts. Nothing is recorded."""
    from linkedtv.search.finding import search

    if params.viewer:
        require_role(caller, FOR_VIEWER)
        require_viewer(caller, params.viewer)
    return search(engine, params, engine.viewers.get(params.viewer) if params.viewer else None)


@route("GET", "/related/<path:item_id>", ANYONE)
def get_related(engine: Engine, caller: Caller, item_id: str, params: AtPosition) -> Related | XlimeTemplate:
    """Published content related to an item, a chapter or a position. Editors may ask about drafts."""
    from linkedtv.search.related import related_to
    from linkedtv.search.subjects import draft_subject, published_subject
    from linkedtv.search.text_index import TextIndex

    texts = engine.feature(TextIndex).texts(engine.snapshots.current.index)
    if item_id not in texts.index.row_of_id and caller.role in ("editor", "admin"):
        subject = draft_subject(engine, item_id, params.position)
    else:
        subject = published_subject(texts, item_id, params.position)
    return _in_format(related_to(engine, texts, subject, params), item_id, params)


@route("POST", "/related", ("viewer", "player", "editor", "analyst"))
def relate_live_text(engine: Engine, body: LiveText) -> Related | XlimeTemplate:
    """Published content related to subtitles as they arrive. Nothing is stored."""
    from linkedtv.search.related import related_to
    from linkedtv.search.subjects import live_subject
    from linkedtv.search.text_index import TextIndex

    texts = engine.feature(TextIndex).texts(engine.snapshots.current.index)
    subject = live_subject(engine, body.text, body.spoken, body.item)
    return _in_format(related_to(engine, texts, subject, body), body.item or "", body)


def _in_format(related: Related, item_id: str, asked: AtPosition) -> Related | XlimeTemplate:
    return as_xlime(related, item_id, asked.position, asked.channel) if asked.format == "xlime" else related
