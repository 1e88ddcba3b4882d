"""Send a viewer from the broadcaster's site to their own pages."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from flask import request
from pydantic import Field

from linkedtv.accounts.links import Links
from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.records import Record
from linkedtv.web.routes import route


class LinkRequest(Record):
    page: Literal["for-you", "profile", "together", "my-data", "start"] = Field(
        "my-data", description="Where the link leads; `start` is the topic picker"
    )


@dataclass(frozen=True)
class ViewerLink:
    url: str
    expires: datetime


@route("POST", "/viewers/<viewer_id>/links", ("player",), status=201)
def create_viewer_link(engine: Engine, viewer: Viewer, body: LinkRequest) -> ViewerLink:
    """A link that signs this viewer in, once, within five minutes. It names nobody, and a preview does not use it up."""
    links = engine.feature(Links)
    secret, expires = links.offer(viewer)
    site = (links.settings.public_url or request.url_root).rstrip("/")
    return ViewerLink(f"{site}/enter/{secret}?next=/{body.page}", expires)
