"""With the real whisper-tiny, and a real recording where the public data is at hand."""

import re
import wave
from io import BytesIO

import numpy as np
import pytest
from click.testing import CliRunner

from linkedtv.cli.main import main
from linkedtv.errors import InputError, UnavailableError
from linkedtv.media.decoding import SAMPLE_RATE, Recording, sound
from linkedtv.media.speech import Transcriber
from linkedtv.media.whisper_models import model_folder

av = pytest.importorskip("av", reason="needs the extra 'speech'")
pytest.importorskip("faster_whisper", reason="needs the extra 'speech'")

SPOKEN = (
    "and so my fellow americans ask not what your country can do for you ask what you can do for your country"
)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    try:
        return str(model_folder("openai/whisper-tiny", tmp_path_factory.mktemp("models")))
    except UnavailableError as error:
        pytest.skip(f"needs the Hugging Face hub: {error}")


@pytest.fixture
def speech(shared_data):
    return shared_data / "video/jfk.flac"


def wav(*parts):
    with wave.open(content := BytesIO(), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((np.concatenate(parts) * 32767).astype("<i2").tobytes())
    return content.getvalue()


def silence(seconds):
    return np.zeros(seconds * SAMPLE_RATE)


def words_of(text):
    return " ".join(re.findall("[a-z]+", text.lower()))


def test_speech_keeps_its_time_across_windows_and_silence_stays_empty(model, speech, tmp_path):
    with speech.open("rb") as file:
        content = wav(silence(21), *sound(Recording("speech", file)), silence(12))
    timed = Transcriber(model, tmp_path).transcribe(Recording("long", BytesIO(content)), window=20)
    assert (words_of(" ".join(cue.text for cue in timed.cues)), timed.lang) == (SPOKEN, "en")
    assert (timed.cues[0].start, timed.cues[-1].end) == pytest.approx((21.3, 31.7), abs=0.8)


def test_the_command_imports_a_linked_programme_and_replaces_none_unasked(model, speech, data):
    def run(*words):
        return CliRunner().invoke(main, ["--data", str(data), *map(str, words)])

    command = ("transcribe", speech, "--model", model, "--lang", "en", "--import", "--media", "/jfk.flac")
    assert "Imported 'jfk'" in run(*command).stderr
    question = "SELECT ?entity { GRAPH ?graph { ?note <http://www.w3.org/ns/oa#hasBody> ?entity } }"
    assert "United_States" in run("query", question, "--format", "json").stdout
    assert "already an item 'jfk'" in run(*command).stderr


def test_the_api_invents_nothing_for_noise_and_keeps_its_limits(api, model, monkeypatch):
    monkeypatch.setenv("LINKEDTV_SPEECH_MODEL", model)
    monkeypatch.setenv("LINKEDTV_MEDIA_API_MINUTES", "0.25")
    noise, tone = (
        np.random.default_rng(0).uniform(-0.2, 0.2, 3 * SAMPLE_RATE),
        np.sin(np.arange(40_000) / 5) / 3,
    )
    assert api("POST", "/media/speech", wav(silence(3), noise, tone), format="vtt") == "WEBVTT\n"
    assert api.send("POST", "/media/speech", wav(silence(16))).status_code == 413
    assert "language 'zz'" in api.send("POST", "/media/speech", wav(silence(1)), lang="zz").json["error"]
    for content in (b"", b"not a recording"):
        assert "cannot be read as audio or video" in api.send("POST", "/media/speech", content).json["error"]


def test_a_broadcast_stream_counts_from_its_start_and_keeps_its_gaps():
    with av.open(content := BytesIO(), "w", format="mpegts") as container:
        stream = container.add_stream("mp2", rate=48_000, layout="mono")
        tone = (np.sin(np.arange(1152) / 5) * 9000).astype(np.int16)[None]
        for number in (*range(42), *range(125, 167)):
            frame = av.AudioFrame.from_ndarray(tone, format="s16", layout="mono")
            frame.sample_rate, frame.pts = 48_000, 48_000 * 3600 + number * 1152
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    samples = np.concatenate(list(sound(Recording("stream", content))))
    loud = [np.abs(samples[int(time * SAMPLE_RATE) :][:800]).max() > 0.1 for time in (0.5, 2, 3.5)]
    assert (loud, len(samples) / SAMPLE_RATE) == ([True, False, True], pytest.approx(4, abs=0.1))


def test_a_playlist_opens_no_other_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.wav").write_bytes(wav(silence(1)))
    with pytest.raises(InputError, match="cannot be read"):
        list(sound(Recording("list", BytesIO(b"ffconcat version 1.0\nfile other.wav\n"))))


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"has no model\.safetensors"):
        Transcriber(str(tmp_path), tmp_path)
