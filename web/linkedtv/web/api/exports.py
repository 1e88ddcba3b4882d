"""Annotations and chapters in standard formats."""

from typing import Literal

from flask import Response

from linkedtv.accounts.tokens import Caller
from linkedtv.content.exports import nif, web_annotations, webvtt_chapters
from linkedtv.engine import Engine
from linkedtv.records import Record
from linkedtv.web.api.items import is_staff, visible_document
from linkedtv.web.callers import ANYONE
from linkedtv.web.routes import route


class ItemExportOptions(Record):
    format: Literal["annotations", "nif", "vtt"] = "annotations"


@route("GET", "/exports/<path:item_id>", ANYONE)
def export_item(engine: Engine, caller: Caller, item_id: str, params: ItemExportOptions) -> Response:
    """Export an item's annotations as W3C Web Annotation JSON-LD or as NIF, or its chapters as WebVTT.

    Only staff see drafts, and which editor decided.
    """
    document = visible_document(engine, caller, item_id)
    if params.format == "vtt":
        return Response(webvtt_chapters(document), mimetype="text/vtt")
    if params.format == "nif":
        return Response(nif(document, engine.names), mimetype="text/turtle")
    return Response(
        web_annotations(document, engine.names, with_editors=is_staff(caller)),
        content_type='application/ld+json; profile="http://www.w3.org/ns/anno.jsonld"',
    )
