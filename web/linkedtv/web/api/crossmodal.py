"""Images for a text, and texts for an image."""

from flask import Response

from linkedtv.crossmodal.options import FitOptions, MatchOptions, WordOptions
from linkedtv.crossmodal.reports import FitReport, Matches
from linkedtv.engine import Engine
from linkedtv.web.callers import ADMINS, EDITORS
from linkedtv.web.routes import MEGABYTE, route

MAX_IMAGE_BYTES = 32 * MEGABYTE


@route("POST", "/crossmodal/fit", ADMINS)
def fit_joint_space(engine: Engine, body: FitOptions) -> FitReport:
    """Read the images of published items, and fit the joint space of images and texts."""
    from linkedtv.crossmodal.fitting import fit_catalogue

    return fit_catalogue(engine, body)


@route("GET", "/crossmodal/images", EDITORS)
def find_images(engine: Engine, params: WordOptions) -> Matches:
    """The images of published items that suit a text."""
    from linkedtv.crossmodal.finding import images_for_words

    return images_for_words(engine, params)


@route("POST", "/crossmodal/texts", EDITORS, max_bytes=MAX_IMAGE_BYTES)
def find_texts(engine: Engine, body: bytes, params: MatchOptions) -> Matches:
    """The published items and chapters whose text suits the image file in the body, of up to 32 MB."""
    from linkedtv.crossmodal.finding import texts_for_image

    return texts_for_image(engine, body, params)


@route("GET", "/crossmodal/texts/<path:item_id>", EDITORS)
def find_texts_for_item(engine: Engine, item_id: str, params: MatchOptions) -> Matches:
    """The published items and chapters whose text suits the image of this item."""
    from linkedtv.crossmodal.finding import texts_for_item

    return texts_for_item(engine, item_id, params)


@route("GET", "/crossmodal/thumbnails/<path:item_id>", EDITORS)
def get_thumbnail(engine: Engine, item_id: str) -> Response:
    """A published item's image as the last fit read it, as a small JPEG."""
    from linkedtv.crossmodal.finding import known_image

    return Response(known_image(engine, item_id)[1], mimetype="image/jpeg")
