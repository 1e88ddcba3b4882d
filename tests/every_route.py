"""The API's routes, for tests that must cover those that are added later."""

import pkgutil
from importlib import import_module

from linkedtv.web import api
from linkedtv.web.routes import ROUTES


def all_routes():
    for module in pkgutil.iter_modules(api.__path__):
        import_module(f"{api.__name__}.{module.name}")
    return ROUTES
