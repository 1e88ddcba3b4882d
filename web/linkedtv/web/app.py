"""The Flask application around an engine."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from flask import Flask
from werkzeug.exceptions import HTTPException

from linkedtv.engine import Engine
from linkedtv.errors import LinkedTVError
from linkedtv.web import api, faults, pages
from linkedtv.web.routes import MEGABYTE, ROUTES


def _modules(package: ModuleType) -> Iterator[ModuleType]:
    for module in pkgutil.iter_modules(package.__path__):
        yield import_module(f"{package.__name__}.{module.name}")


def create_app(engine: Engine, *, with_pages: bool = True, demo: bool = False) -> Flask:
    """A module of `api` or `pages` may also bring a `blueprint`, for addresses and hooks of its own."""
    app = Flask(__name__)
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
