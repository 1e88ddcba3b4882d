"""The application within the server's worker: it holds the data folder, and lets go of it for a restore."""

import json
import logging
import os
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from threading import Event, Lock, Thread, Timer
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Response

from linkedtv.engine import Engine
from linkedtv.folder import DataFolder, write_privately
from linkedtv.operation.settings_check import require_sound_settings
from linkedtv.upkeep.pausing import is_pause_wanted
from linkedtv.upkeep.swapping import finish_swap
from linkedtv.web.app import create_app

_WARM_AFTER_SECONDS = 2
_POLL_SECONDS = 0.2
_PAUSED = "the data is being restored or rebuilt; try again shortly"

_log = logging.getLogger(__name__)


class Service:
    def __init__(self, folder: DataFolder, url: str, demo: bool) -> None:
        self._folder, self._url, self._demo = folder, url, demo
        self._opened = ExitStack()
        self._switching = Lock()
        self._closed = Event()
        self._app: WSGIApplication | None = None
        self._requests: list[None] = []
        """One entry for each request under way. Appending needs no lock."""

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self._requests.append(None)
        try:
            return (self._app or _paused_answer)(environ, start_response)
        finally:
            self._requests.pop()

    def start(self, prepare: Callable[[Engine], object]) -> None:
        self._open(prepare)
        Thread(target=self._pause_when_asked, daemon=True).start()

    def close(self) -> None:
        with self._switching:
            self._closed.set()
            self._opened.close()

    def _open(self, prepare: Callable[[Engine], object]) -> None:
        folder, opened = self._folder, self._opened
        opened.enter_context(folder.lock())
        finish_swap(folder)
        require_sound_settings(folder)
        engine = Engine(folder)
        opened.callback(engine.close)
        app = create_app(engine, demo=self._demo)
        prepare(engine)
        self._app = app
        write_privately(
            folder.server_file, json.dumps({"url": self._url, "token": engine.tokens.local}).encode()
        )
        opened.callback(folder.server_file.unlink, missing_ok=True)
        warming = Timer(_WARM_AFTER_SECONDS, _warm_up, [engine])
        warming.start()
        opened.callback(warming.join)
        opened.callback(warming.cancel)

    def _pause_when_asked(self) -> None:
        try:
            while not self._closed.wait(_POLL_SECONDS):
                wanted = is_pause_wanted(self._folder)
                with self._switching:
                    if wanted and self._app:
                        self._app = None
                        while self._requests:
                            time.sleep(0.01)
                        self._opened.close()
                    elif not (wanted or self._app or self._closed.is_set()):
                        self._open(lambda _: None)
        except Exception:
            _log.exception("the server could not pause or resume, and ends")
            os._exit(1)


def _paused_answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    body = json.dumps({"error": _PAUSED, "cause": _PAUSED, "index": None})
    return Response(body, 503, {"Retry-After": "5"}, mimetype="application/json")(environ, start_response)


def _warm_up(engine: Engine) -> None:
    """Load the tokenizer and the ontology before an editor waits for them."""
    from linkedtv.linking.linker import Linker

    engine.concepts.classes()
    for lang in ("en", "de"):
        Linker(engine.knowledge).link("Berlin", lang)
