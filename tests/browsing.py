"""A real Chromium on a real server, for the tests of pages."""

import os
import shutil
import sqlite3
from contextlib import closing, contextmanager
from importlib.resources import files

import pytest
from flask import Flask
from flask.sessions import SecureCookieSessionInterface
from playwright.sync_api import sync_playwright

DESKTOP = {"width": 1360, "height": 900}
PHONE = {"width": 390, "height": 844}
MARKUP = '<img src=x onerror="window.injected=1"><b>bold</b>'

_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    path = os.environ.get("LINKEDTV_TEST_CHROMIUM") or shutil.which("chromium")
    if not path:
        pytest.skip("needs chromium on PATH, or its path in LINKEDTV_TEST_CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        yield browser
        browser.close()


def session_cookie(server, token):
    """What signing in would have set."""
    with closing(sqlite3.connect(server.folder / "accounts.sqlite")) as accounts:
        (secret,) = accounts.execute("SELECT value FROM secrets WHERE name = 'sessions'").fetchone()
    signer = Flask(__name__)
    signer.secret_key = secret
    value = SecureCookieSessionInterface().get_signing_serializer(signer).dumps({"token": token})
    return {"name": "linkedtv", "value": value, "url": server.url}


def open_page(browser, server, role=None, viewer=None, **options):
    """A signed-in page. `page.faults` collects script errors, policy violations and requests to other hosts."""
    context = browser.new_context(
        **{"base_url": server.url, "viewport": DESKTOP, "locale": "en-GB"} | options
    )
    context.set_default_timeout(30_000)
    if viewer:
        context.add_cookies(
            [session_cookie(server, server.api("POST", f"/viewers/{viewer}/tokens")["token"])]
        )
    elif role:
        token = server.api("POST", "/tokens", {"role": role, "name": f"sample-{role}"})["token"]
        context.add_cookies([session_cookie(server, token)])
    page = context.new_page()
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on(
        "console",
        lambda message: "Content Security Policy" in message.text and page.faults.append(message.text),
    )
    page.on(
        "request",
        lambda sent: (
            sent.url.startswith(("http://127.0.0.1", "data:", "blob:")) or page.faults.append(sent.url)
        ),
    )
    return page


def assert_accessible(page):
    """No serious violation by axe-core, and nothing wider than the screen."""
    page.evaluate(files("axe_playwright_python").joinpath("axe.min.js").read_text())
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then((results) => results.violations)")
    serious = [
        (violation["id"], [node["html"][:200] for node in violation["nodes"][:3]])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
    assert serious == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
