"""With the real OCR models, on drawn frames."""

from io import BytesIO

import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw, ImageFont

from api_client import DBR
from drawn_catalogue import encoded
from linkedtv.cli.main import main
from linkedtv.errors import InputError
from linkedtv.media.decoding import Recording, pictures

av = pytest.importorskip("av", reason="needs the extra 'ocr'")
pytest.importorskip("rapidocr", reason="needs the extra 'ocr'")


def frame(caption):
    image = Image.new("RGB", (480, 320), "steelblue")
    if caption:
        pen = ImageDraw.Draw(image)
        pen.rectangle((0, 240, 480, 290), "white")
        pen.text((20, 250), caption, "black", ImageFont.load_default(26))
    return image


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "news.mp4"
    with av.open(path, "w") as container:
        stream = container.add_stream("mpeg4", rate=5, width=480, height=320)
        for caption, seconds in (("Angela Merkel in Berlin", 3), ("", 2), ("Storm over Hamburg", 2)):
            for _ in range(seconds * 5):
                container.mux(stream.encode(av.VideoFrame.from_image(frame(caption))))
        container.mux(stream.encode())
    return path


def test_each_caption_is_one_cue(video, tmp_path):
    done = CliRunner().invoke(main, ["--data", str(tmp_path), "ocr", str(video)])
    assert done.stdout == (
        "WEBVTT\n\n00:00:00.000 --> 00:00:03.000\nAngela Merkel in Berlin\n"
        "\n00:00:05.000 --> 00:00:07.000\nStorm over Hamburg\n"
    )


def test_the_api_reads_a_still_and_the_linker_takes_over(api):
    timed = api("POST", "/media/screen-text", encoded(frame("Angela Merkel in Berlin")), lang="en")
    api("POST", "/items", {"id": "news", **timed})
    entities = {note["entity"] for note in api("GET", "/items/news")["annotations"]["news"]}
    assert {DBR + "Angela_Merkel", DBR + "Berlin"} <= entities


def test_a_video_without_sound_is_not_transcribed_and_idle_options_are_named(video, tmp_path):
    def fault(*words):
        return CliRunner().invoke(main, ["--data", str(tmp_path), *words, str(video)]).stderr

    assert "add --import" in fault("ocr", "--title", "News")
    assert "--lang" in fault("ocr", "--lang", "not a language")
    pytest.importorskip("faster_whisper", reason="needs the extra 'speech'")
    assert "news.mp4: has no sound" in fault("transcribe")


def test_a_huge_frame_is_refused():
    with pytest.raises(InputError, match="at most 8K"):
        list(pictures(Recording("huge.png", BytesIO(encoded(Image.new("1", (7000, 7000))))), 1))
