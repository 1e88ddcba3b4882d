"""What holds for every request: limits on its rate and size."""

from typing import IO, cast

from flask import Blueprint, Flask, Request, request
from flask.blueprints import BlueprintSetupState
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.utils import cached_property
from werkzeug.wsgi import LimitedStream

from linkedtv.accounts.rates import RateLimit
from linkedtv.accounts.tokens import ANONYMOUS, LOCAL
from linkedtv.errors import UnauthorizedError
from linkedtv.operation.traffic import RateSettings
from linkedtv.web.callers import current_caller

blueprint = Blueprint("guards", __name__)


@blueprint.record_once
def install(state: BlueprintSetupState) -> None:
    assert isinstance(state.app, Flask)
    settings = RateSettings.load(state.app.extensions["linkedtv"].folder)
    state.app.request_class = _Request
    state.app.before_request(_RequestRates(settings).take)


class _RequestRates:
    def __init__(self, settings: RateSettings) -> None:
        self._servers = RateLimit("requests", settings.server_requests_per_minute, 60)
        self._others = RateLimit("requests", settings.requests_per_minute, 60)

    def take(self) -> None:
        try:
            caller = current_caller()
        except UnauthorizedError:
            caller = ANONYMOUS
        if caller.viewer_id:
            self._others.take(f"viewer {hash(caller.viewer_id)}")
        elif caller.token_id:
            (self._servers if caller.role in ("player", "admin") else self._others).take(caller.token_id)
        elif caller is not LOCAL and request.path != "/health":
            self._others.take(f"from {request.remote_addr}")


class _ChunkedBody(LimitedStream):
    def readinto(self, b: bytearray) -> int | None:  # type: ignore[override]
        size = super().readinto(b)
        if self.is_exhausted:
            raise RequestEntityTooLarge
        return size


class _Request(Request):
    """Werkzeug cuts a chunked body off at the limit without a word, and the part would pass for the whole."""

    @cached_property
    def stream(self) -> IO[bytes]:
        limit = self.max_content_length
        if self.content_length is None and limit is not None and "wsgi.input_terminated" in self.environ:
            return cast(IO[bytes], _ChunkedBody(self.environ["wsgi.input"], limit + 1, is_max=True))
        return super().stream
