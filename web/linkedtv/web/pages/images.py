"""Find images by words, and texts by an image."""

from typing import Any

from flask import Blueprint, render_template, request, session

from linkedtv.crossmodal.options import MatchOptions, WordOptions
from linkedtv.errors import InputError
from linkedtv.web.api.crossmodal import MAX_IMAGE_BYTES
from linkedtv.web.browser_session import page_for
from linkedtv.web.callers import current_engine
from linkedtv.web.wording import gettext, language

blueprint = Blueprint("images", __name__)

_SHOWN = 20


@blueprint.url_value_preprocessor
def _allow_large_files(_endpoint: str | None, _values: dict[str, Any] | None) -> None:
    # This early, because the check against CSRF reads the form.
    if "token" in session:
        request.max_content_length = MAX_IMAGE_BYTES


@blueprint.route("/editor/images", methods=["GET", "POST"])
@page_for("editor")
def page() -> str:
    from linkedtv.crossmodal.model import ModelKeeper

    model = current_engine().feature(ModelKeeper).current
    return render_template("images/find.html", report=model and model.report, **(_found() if model else {}))


def _found() -> dict[str, Any]:
    from linkedtv.crossmodal.finding import images_for_words, texts_for_image, texts_for_item

    engine, options = current_engine(), MatchOptions(top=_SHOWN, lang=language())
    if file := request.files.get("image"):
        try:
            return {"texts": texts_for_image(engine, file.read(), options).items, "subject": file.filename}
        except InputError:
            return {
                "fault": gettext(
                    "This file cannot be read. Choose a JPEG, PNG or WebP of up to 50 megapixels."
                )
            }
    if item_id := request.args.get("item"):
        return {"texts": texts_for_item(engine, item_id, options).items, "item_id": item_id}
    if words := request.args.get("q", "").strip()[:2000]:
        return {
            "images": images_for_words(engine, WordOptions(q=words, **dict(options))).items,
            "words": words,
        }
    return {}
