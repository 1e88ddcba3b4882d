"""Sound and pictures of a media file, a little at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from linkedtv.content.model import MAX_SECONDS
from linkedtv.errors import InputError, TooLargeError
from linkedtv.media.extras import Extra, require_extra

if TYPE_CHECKING:
    from av import AudioFrame
    from av.container import InputContainer

SAMPLE_RATE = 16_000
LONGEST_SIDE = 1280

Samples = NDArray[np.float32]
Pixels = NDArray[np.uint8]

# Playlists and concatenation scripts are left out: they would make FFmpeg open other files and addresses.
_FORMATS = "aac,ac3,aiff,asf,avi,flac,flv,gif,jpeg_pipe,matroska,mov,mp3,mpeg,mpegts,mxf,ogg,png_pipe,w64,wav"
_OPTIONS = {"format_whitelist": _FORMATS, "protocol_whitelist": "none"}
_FRAME_LIMIT = {"max_pixels": str(8192 * 4352)}
_SMALLEST_GAP = SAMPLE_RATE // 4


@dataclass(frozen=True)
class Recording:
    name: str
    file: BinaryIO
    longest: float = MAX_SECONDS
    progress: Callable[[float, float | None], None] = lambda position, length: None
    """Told how many seconds are decoded, and of how many if the file says."""


def check_recording(recording: Recording, extra: Extra) -> None:
    """Refuse what cannot be read before a model is fetched or loaded for it."""
    with _opened(recording, extra):
        pass


@contextmanager
def _opened(recording: Recording, extra: Extra) -> Iterator[InputContainer]:
    require_extra(extra)
    import av

    try:
        recording.file.seek(0)
        with av.open(recording.file, "r", options=_OPTIONS | _FRAME_LIMIT) as container:
            _check_length(recording, _length(container) or 0)
            tracks = container.streams.audio if extra == "speech" else container.streams.video
            if not tracks:
                lacking = "sound" if extra == "speech" else "pictures"
                raise InputError(f"{recording.name}: has no {lacking}; give a file with such a track")
            if not tracks[0].codec_context:
                raise InputError(f"{recording.name}: its codec is not known; convert it to H.264 and AAC")
            yield container
    except (av.FFmpegError, OSError) as error:
        raise InputError(
            f"{recording.name}: cannot be read as audio or video ({error.strerror}); "
            "give a complete file such as MP4, MKV, MXF, MP3, FLAC or WAV, with frames of at most 8K"
        ) from error


def _length(container: InputContainer) -> float | None:
    return container.duration / 1e6 if container.duration else None


def _check_length(recording: Recording, seconds: float) -> None:
    if seconds > recording.longest:
        raise TooLargeError(
            f"{recording.name}: is longer than {recording.longest / 60:g} minutes; "
            "`linkedtv transcribe` and `linkedtv ocr` take up to a week"
        )


def _position(recording: Recording, container: InputContainer, time: float) -> float:
    """Broadcast streams start at any time stamp, and players count from there."""
    seconds = max(0, time - (container.start_time or 0) / 1e6)
    _check_length(recording, seconds)
    recording.progress(seconds, _length(container))
    return seconds


def _frames(container: InputContainer, stream: Any) -> Iterator[Any]:
    """Recordings off the air have damaged packets. They are passed over, unless nothing else is there."""
    from av import InvalidDataError

    damage, decoded = None, False
    for packet in container.demux(stream):
        try:
            for frame in packet.decode():
                decoded = True
                yield frame
        except InvalidDataError as error:
            damage = error
    if damage and not decoded:
        raise damage


def sound(recording: Recording) -> Iterator[Samples]:
    """Consecutive pieces of the first audio track, in mono. Gaps become silence, so that times stay true."""
    with _opened(recording, "speech") as container:
        given = 0
        for frame in _resampled(_frames(container, container.streams.audio[0])):
            due = round(_position(recording, container, frame.time or 0) * SAMPLE_RATE)
            while due - given > _SMALLEST_GAP:
                gap = min(due - given, SAMPLE_RATE)
                given += gap
                yield np.zeros(gap, np.float32)
            given += frame.samples
            _check_length(recording, given / SAMPLE_RATE)
            yield frame.to_ndarray()[0].astype(np.float32) / 32768


def _resampled(frames: Iterator[AudioFrame]) -> Iterator[AudioFrame]:
    """A broadcast may change between stereo and surround sound, and a resampler takes one layout only."""
    from av import AudioResampler

    for _, run in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        resampler = AudioResampler("s16", "mono", SAMPLE_RATE)
        for frame in chain(run, [None]):
            yield from resampler.resample(frame)


def pictures(recording: Recording, step: float) -> Iterator[tuple[float, Pixels]]:
    """A frame every `step` seconds, with its time, in OpenCV's order of colours."""
    with _opened(recording, "ocr") as container:
        stream = container.streams.video[0]
        stream.codec_context.thread_type = "AUTO"
        stream.codec_context.options = dict(_FRAME_LIMIT)
        turn = -1
        for frame in _frames(container, stream):
            seconds = _position(recording, container, frame.time or 0)
            if (now := int(seconds / step + 1e-6)) > turn:
                turn, scale = now, min(1, LONGEST_SIDE / max(frame.width, frame.height))
                width, height = (max(1, round(side * scale)) for side in (frame.width, frame.height))
                pixels = frame.to_ndarray(width=width, height=height, format="bgr24").astype(np.uint8)
                yield seconds, np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)))
