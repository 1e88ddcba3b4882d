"""Timed text from short recordings. Long ones belong to `linkedtv transcribe` and `linkedtv ocr`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from threading import Lock
from typing import Literal

from flask import Response
from pydantic import Field

from linkedtv.content.model import Language
from linkedtv.engine import Engine
from linkedtv.errors import TooFastError
from linkedtv.media.decoding import Recording, check_recording
from linkedtv.media.screen_text import ScreenReader
from linkedtv.media.settings import MediaSettings
from linkedtv.media.speech import Transcriber
from linkedtv.media.timed_text import TimedText, as_webvtt
from linkedtv.records import Record
from linkedtv.web.callers import EDITORS
from linkedtv.web.routes import MEGABYTE, route

MAX_BYTES = 64 * MEGABYTE


class MediaOptions(Record):
    lang: Language | None = None
    format: Literal["json", "vtt"] = "json"


class ScreenOptions(MediaOptions):
    every: float = Field(1, ge=0.5, le=600, description="Seconds from one frame that is read to the next")


class _Readers:
    """The models load on first use. One recording is read at a time, so that the server keeps serving."""

    def __init__(self, engine: Engine) -> None:
        self._settings = MediaSettings.load(engine.folder)
        self._cache = engine.folder.cache
        self._busy = Lock()

    @cached_property
    def speech(self) -> Transcriber:
        return Transcriber(self._settings.speech_model, self._cache)

    @cached_property
    def screen(self) -> ScreenReader:
        return ScreenReader()

    @contextmanager
    def reading(self, body: bytes) -> Iterator[Recording]:
        if not self._busy.acquire(blocking=False):
            raise TooFastError("recordings at once", 30)
        try:
            yield Recording("the recording", BytesIO(body), self._settings.media_api_minutes * 60)
        finally:
            self._busy.release()


def _answer(timed: TimedText, params: MediaOptions) -> TimedText | Response:
    return Response(as_webvtt(timed), mimetype="text/vtt") if params.format == "vtt" else timed


@route("POST", "/media/speech", EDITORS, max_bytes=MAX_BYTES)
def transcribe_speech(engine: Engine, body: bytes, params: MediaOptions) -> TimedText | Response:
    """Turn the speech in an audio or video file into cues, and store nothing.

    Up to 64 MB and `media_api_minutes`. Needs the extra `speech`.
    """
    readers = engine.feature(_Readers)
    with readers.reading(body) as recording:
        check_recording(recording, "speech")
        return _answer(readers.speech.transcribe(recording, params.lang), params)


@route("POST", "/media/screen-text", EDITORS, max_bytes=MAX_BYTES)
def read_screen_text(engine: Engine, body: bytes, params: ScreenOptions) -> TimedText | Response:
    """Turn the on-screen text of a video or still into cues, and store nothing.

    Up to 64 MB and `media_api_minutes`. Needs the extra `ocr`.
    """
    readers = engine.feature(_Readers)
    with readers.reading(body) as recording:
        check_recording(recording, "ocr")
        return _answer(readers.screen.read(recording, params.every, params.lang), params)
