"""The Flask application around an engine."""

import logging
import pkgutil
from collections.abc import Iterable, Iterator
from importlib import import_module
from time import perf_counter
from types import ModuleType
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response
from flask.globals import request_ctx
from werkzeug.exceptions import HTTPException

from linkedtv.engine import Engine
from linkedtv.errors import LinkedTVError
from linkedtv.operation.logs import configure_logs
from linkedtv.operation.settings_check import require_sound_settings
from linkedtv.operation.traffic import ProxySettings
from linkedtv.web import api, faults, pages
from linkedtv.web.proxy import behind_proxies
from linkedtv.web.request_log import STARTED, RequestLog
from linkedtv.web.routes import MEGABYTE, ROUTES

_log = logging.getLogger(__name__)


class _App(Flask):
    def __init__(self, request_log: RequestLog, proxies: ProxySettings) -> None:
        super().__init__(__name__)
        self._request_log = request_log
        self._handle = behind_proxies(self.wsgi_app, proxies)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ[STARTED] = perf_counter()
        return self._handle(environ, start_response)

    def process_response(self, response: Response) -> Response:
        response = super().process_response(response)
        self._request_log.note_answer(request_ctx.request, response)
        return response

    def log_exception(self, exc_info: Any) -> None:
        self._request_log.note_fault(request_ctx.request, exc_info)


def _modules(package: ModuleType) -> Iterator[ModuleType]:
    for module in pkgutil.iter_modules(package.__path__):
        yield import_module(f"{package.__name__}.{module.name}")


def create_app(engine: Engine, *, with_pages: bool = True, demo: bool = False) -> Flask:
    """A module of `api` or `pages` may also bring a `blueprint`, for addresses and hooks of its own.

    Without pages it serves a command within its own process, and keeps no access log.
    """
    warnings = require_sound_settings(engine.folder)
    app = _App(RequestLog(configure_logs(engine.folder), with_pages), ProxySettings.load(engine.folder))
    for warning in warnings if with_pages else ():
        _log.warning("%s", warning)
    app.extensions["linkedtv"] = engine
    app.config.update(MAX_CONTENT_LENGTH=MEGABYTE, DEMO=demo)
    # Item ids are often web addresses.
    app.url_map.merge_slashes = False
    app.register_error_handler(LinkedTVError, faults.as_json)
    app.register_error_handler(HTTPException, faults.as_json)
    for module in (*_modules(api), *(_modules(pages) if with_pages else ())):
        if blueprint := getattr(module, "blueprint", None):
            app.register_blueprint(blueprint)
    for route in ROUTES:
        app.add_url_rule(route.path, f"api.{route.handler.__name__}", route.respond, methods=[route.method])
    return app
