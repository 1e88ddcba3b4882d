"""Subtitles and chapter files become programmes."""

import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkedtv.content.readers import ReadOptions, Source, read_items
from linkedtv.errors import InputError

SRT = "1\n00:00:01,000 --> 00:00:02,500\n<i>Grüße</i> aus\nKöln\n\n2\n00:01:03,000 --> 00:01:04,000\n2024\n"
VTT = "WEBVTT\n\n00:01.000 --> 00:02.500\n<v Anna>Grüße aus\nK&#246;ln\n\nNOTE x\n\n01:03.000 --> 01:04.000\n2024\n"
TTML = '<?xml version="1.0" encoding="UTF-8"?>\n<tt xmlns="http://www.w3.org/ns/ttml">\n<body>{}</body></tt>'
PARAGRAPHS = """<div><p begin="1s" end="2.5s">Grüße aus<br/>Köln</p></div>
<div begin="60s"><p begin="3s" dur="1s">2024</p></div>"""
CUES = [(1, 2.5, "Grüße aus Köln"), (63, 64, "2024")]


def source(name, content):
    return Source(name, content.encode() if isinstance(content, str) else content)


def read(name, content, **options):
    return read_items(source(name, content), ReadOptions(**options))


def cues(reading):
    return [(cue.start, cue.end, cue.text) for cue in reading.items[0].cues]


def vtt(*timed):
    return "WEBVTT\n\n" + "".join(f"{start}.000 --> {end}.000\n{text}\n\n" for start, end, text in timed)


def stl(*subtitles, start=b"00000000"):
    header = b"850STL25.0110008".ljust(238) + b"%05d" % len(subtitles) + b"000010014023" + b"1" + start
    blocks = (
        struct.pack("<BHBB4B4B3B", 0, number, 255, 0, *begin, *end, 20, 2, comment) + text.ljust(112, b"\x8f")
        for number, (begin, end, text, comment) in enumerate(subtitles)
    )
    return header.ljust(1024) + b"".join(blocks)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", [SRT, VTT, TTML.format(PARAGRAPHS)], ids=["srt", "vtt", "ttml"])
def test_subtitles_read_alike_however_saved_or_named(text, newline, encoding):
    reading = read("C:\\in\\show.txt", text.replace("\n", newline).encode(encoding))
    (item,) = reading.items
    assert (item.id, item.kind, item.text, item.chapters) == ("show", "programme", None, [])
    assert cues(reading) == CUES
    assert bool(reading.notes) == (encoding == "cp1252" and "ü" in text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.vtt", "WEBVTT\n\n1\n00:00.000 --> 01:00.000\nKöln\n\n2\n01:00.000 --> 01:04.000\nWetter\n"),
        ("c.txt", "0:00 Köln\n1:00 Wetter"),
        ("c.txt", "1. Köln - 00:00\n2. Wetter (01:00)"),
        ("c.txt", "[00:00:00.000] – Köln\n[00:01:00.000] – Wetter"),
        ("c.json", '{"chapters": [{"startTime": 0, "title": "Köln"}, {"startTime": 60, "title": "Wetter"}]}'),
        (
            "c.psc",
            '<chapters><chapter start="0" title="Köln"/><chapter start="1:00" title="Wetter"/></chapters>',
        ),
        ("c.csv", "Ablaufplan\n\nNr;Beginn;Thema\n1;10:00:00:00;Köln\n2;10:01:00:00;Wetter\n"),
        ("c.csv", "Slug,Duration\nKöln,1:00\nWetter,4\n"),
        ("c.csv", "Uhrzeit;Titel\n20:15:00;Köln\n20:16:00;Wetter\n"),
    ],
)
def test_every_chapter_format_gives_the_same_chapters(name, text):
    (item,) = read("show.srt", SRT, chapters=source(name, text), media="/show.mp4").items
    assert [(one.id, one.start, one.end, one.title, one.text) for one in item.chapters] == [
        ("show-köln", 0, 60, "Köln", None),
        ("show-wetter", 60, 64, "Wetter", None),
    ]
    assert item.media == "/show.mp4"


def test_a_chapter_file_alone_is_a_programme_and_keeps_its_cue_ids():
    (item,) = read("show.chapters.vtt", "WEBVTT\n\nflood\n00:00.000 --> 01:00.000\nFlood\n", id="news").items
    assert (item.id, item.cues, [chapter.id for chapter in item.chapters]) == ("news", [], ["flood"])
    assert len(read("show.txt", "0:00 Headlines\n2:10 Sport\n").items[0].chapters) == 2


def test_broadcast_time_code_is_moved_to_zero_and_noted():
    text = vtt(("00:00", "00:01", "Ident"), ("10:00:05", "10:00:07", "Hello"))
    reading = read("a.vtt", text, chapters=source("c.txt", "0:00 One\n0:06 Two"))
    assert cues(reading)[1] == (5, 7, "Hello")
    assert [chapter.start for chapter in reading.items[0].chapters] == [0, 6]
    assert "10:00:00" in reading.notes[0]


def test_a_recording_that_runs_past_ten_hours_is_not_moved():
    assert cues(read("a.vtt", vtt(("00:30", "00:31", "a"), ("10:00:05", "10:00:07", "b"))))[1][0] == 36005


def test_automatic_captions_give_each_line_once():
    text = vtt(
        ("00:00", "00:02", " \ngood<00:00:00.500><c> evening</c>"),
        ("00:02", "00:02", "good evening\n "),
        ("00:02", "00:04", "good evening\nhere is<c> the news</c>"),
        ("00:04", "00:04", "here is the news\n "),
        ("00:04", "00:06", "here is the news\nfrom bonn"),
    )
    reading = read("a.vtt", text)
    assert cues(reading) == [(0, 2, "good evening"), (2, 4, "here is the news"), (4, 6, "from bonn")]
    assert "dropped 4 lines" in reading.notes[0]


def test_words_that_are_really_said_again_stay():
    text = vtt(("00:00", "00:01", "Goal!"), ("00:01", "00:02", "Goal!"), ("00:02", "00:03", "Goal!"))
    assert len(cues(read("a.vtt", text))) == 3


def test_webvtt_notes_each_block_that_it_skips():
    reading = read("a.vtt", vtt(("00:00", "00:01", "kept\n\nstray")) + "00:02,000 --> 00:03,000\nlost\n")
    assert cues(reading) == [(0, 1, "kept")]
    assert [note.split(":")[0] for note in reading.notes] == ["a.vtt, line 6", "a.vtt, line 8"]


def test_stl_counts_from_its_stated_start_and_leaves_out_comments():
    data = stl(
        ((1, 0, 2, 5), (1, 0, 4, 0), b"K\xc8oln\x8aam Rhein", 0),
        ((1, 0, 5, 0), (1, 0, 6, 0), b"check spelling", 1),
        start=b"01000000",
    )
    reading = read("a.stl", data)
    assert cues(reading) == [(2.2, 4, "Köln am Rhein")]
    assert reading.items[0].lang == "de"
    assert "1 comment" in reading.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.srt", SRT.replace("00:01:03,000", "00:0x:03"), "a.srt, line 7: cannot read the times"),
        ("a.srt", SRT.replace("00:01:04", "00:01:01"), "a.srt, line 7: the cue ends"),
        ("a.srt", "1" * 100_000, "holds no cues"),
        ("a.vtt", "00:01.000 --> 00:02.000\nx", "must start with the line WEBVTT"),
        ("a.ttml", TTML.format('<div><p begin="soon">x</p></div>'), "begin"),
        ("a.ttml", TTML.format("<div>"), "line 3: is not well-formed"),
        ("a.ttml", TTML.format("<div>" * 5000 + "</div>" * 5000), "depth"),
        ("a.stl", stl(((0, 0, 1, 0), (0, 0, 2, 0), b"x", 0))[:-5], "not a complete EBU STL"),
        ("a.txt", "0:00 One\n0:75 Two", "line 2: start"),
        ("a.mp4", b"\0\0\0\x18ftypmp42\0\0\0\0", "give its subtitles"),
        ("a.srt", "", "is empty"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_name_their_place_and_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


@given(st.lists(st.text("abcäß<>-19 ", min_size=1).map(lambda text: f"x {text} x"), min_size=1, max_size=9))
def test_srt_neither_drops_nor_adds_text(texts):
    texts = [text.replace("<", "< ") for text in texts]
    blocks = (f"{at + 1}\n00:0{at}:00,000 --> 00:0{at}:01,000\n{text}\n\n" for at, text in enumerate(texts))
    assert [text.split() for _, _, text in cues(read("a.srt", "".join(blocks)))] == [
        text.split() for text in texts
    ]
