"""Take the client's address, scheme and host from a reverse proxy, if the settings trust it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.wsgi import get_content_length

from linkedtv.operation.traffic import ProxySettings
from linkedtv.web.request_log import PROXIED

_PIECE = 1 << 16
_LARGEST_BODY = 64 << 20


def behind_proxies(app: WSGIApplication, settings: ProxySettings) -> WSGIApplication:
    if not settings.trusted_proxies:
        return app
    # Only the last value of each header is the proxy's own. The client may have sent those before it.
    forwarded = ProxyFix(app, x_for=1, x_proto=1, x_host=1)
    trusts = lru_cache(1024)(settings.trusts)

    def by_peer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not trusts(environ.get("REMOTE_ADDR", "")):
            return app(environ, start_response)
        environ[PROXIED] = True
        answer = forwarded(environ, start_response)
        _finish_reading(environ)
        return answer

    return by_peer


def _finish_reading(environ: WSGIEnvironment) -> None:
    """nginx turns a refusal into 502 if the connection closes while it is still sending the body."""
    if _PIECE < (get_content_length(environ) or 0) <= _LARGEST_BODY:
        with suppress(OSError):
            while environ["wsgi.input"].read(_PIECE):
                pass
