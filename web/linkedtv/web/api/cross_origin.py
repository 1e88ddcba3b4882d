"""Let the player's scripts run on a broadcaster's own pages. They send a token, so cookies are never allowed."""

from flask import Blueprint, Response, request

from linkedtv.web.routes import PREFIX

blueprint = Blueprint("cross_origin", __name__)

_OPEN_ROUTES = {
    f"{PREFIX}/events",
    f"{PREFIX}/bags",
    *(
        f"{PREFIX}/viewers/<viewer_id>/{name}"
        for name in ("consent", "playing", "ranking", "recommendations")
    ),
}
_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET, POST, PUT",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Max-Age": "7200",
}


@blueprint.after_app_request
def _allow_other_origins(response: Response) -> Response:
    if "HTTP_ORIGIN" in request.environ and (
        str(request.url_rule) in _OPEN_ROUTES or request.path.startswith("/static/player/")
    ):
        response.headers.update(_HEADERS)
    return response
