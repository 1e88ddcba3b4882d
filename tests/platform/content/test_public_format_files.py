"""The formats' public test files, against expectations that do not come from our readers."""

import json
from xml.etree import ElementTree

import pytest
import srt
from ttconv import model
from ttconv.imsc import reader as ttml_reader
from ttconv.isd import ISD

from linkedtv.content.readers import Source, read_items
from linkedtv.errors import InputError

REFUSED = {
    "timings-eof.vtt": "skipped a cue",
    "timings-garbage.vtt": "skipped a cue",
    "altText1.ttml": "images",
    "aspectRatio3.ttml": "images",
    "aspectRatio4.ttml": "images",
    "aspectRatio6.ttml": "images",
}
EDGE_CASES = {
    "angle-and-tags.srt": [(1, 2, "SPD < 20 %, CDU > 30 %")],
    "blank-inside.srt": [(1, 2, "Bonn und Kiel"), (3, 4, "Berlin")],
    "div-offset.ttml": [(61, 62, "Bonn")],
    "dot-millis.srt": [(1.5, 2.5, "Bonn")],
    "empty-cue.srt": [(3, 4, "Berlin")],
    "frames.ttml": [(1.8, 3, "Bonn")],
    "ids-notes.vtt": [(1, 2, "AT&T"), (3, 4, "Wetter")],
    "no-blank-after-header.vtt": [(1, 2, "Bonn")],
    "no-blank-line.srt": [(1, 2, "Bonn"), (3, 4, "Berlin")],
    "short-fraction.srt": [(1.5, 2.5, "Bonn")],
    "spans.ttml": [(1, 2, "Angela Merkel in Bonn")],
    "time-in-text.srt": [(1, 2, "Sieg in 02:01:09,000 vor 02:03:10,000")],
}


def files(folder, pattern):
    found = [path for path in sorted(folder.glob(pattern)) if path.name not in REFUSED]
    assert found
    return found


def items(path):
    return read_items(Source.from_path(path)).items


def cues(path):
    return [(cue.start, cue.end, cue.text) for item in items(path) for cue in item.cues]


@pytest.mark.parametrize(("name", "cause"), REFUSED.items())
def test_files_with_nothing_readable_are_refused_with_the_cause(shared_data, name, cause):
    (path,) = shared_data.glob(f"*/*/{name}")
    with pytest.raises(InputError, match=cause):
        items(path)


def test_edge_cases(shared_data):
    assert {path.name: cues(path) for path in files(shared_data / "subtitles/edge-cases", "*")} == EDGE_CASES


def test_webvtt_has_the_cue_counts_of_the_web_platform_tests(shared_data):
    folder = shared_data / "subtitles/wpt-webvtt"
    expected = json.loads((folder / "expected-cue-counts.json").read_text())
    expected |= {"comment-in-cue-text.vtt": 2, "stylesheets.vtt": 2}
    for path in files(folder, "*.vtt"):
        found = cues(path)
        assert len(found) == expected.get(path.name, path.read_text().count("000 --> 0")), path.name
        assert not any(text.startswith("invalid") and "timings" in path.name for _, _, text in found)


def test_srt_agrees_with_the_srt_package(shared_data):
    for path in [
        *files(shared_data / "subtitles/blender-tos", "*.srt"),
        shared_data / "feeds/podcast/example.srt",
    ]:
        text = path.read_text("utf-16" if path.name == "TOS-no.srt" else "utf-8-sig")
        expected = [
            (one.start.total_seconds(), one.end.total_seconds(), " ".join(one.content.split()))
            for one in srt.parse(text.replace("<i>", "").replace("</i>", ""))
        ]
        assert cues(path) == sorted(expected), path.name


def test_ttml_cues_hold_whatever_a_player_shows_at_any_moment(shared_data):
    for path in files(shared_data / "subtitles/imsc1", "*.ttml") + files(
        shared_data / "subtitles/ebu-tt-d", "*ml"
    ):
        found, root = cues(path), ElementTree.parse(path)
        has_open_ends = any("have no end" in note for note in read_items(Source.from_path(path)).notes)
        written = "".join("".join(root.getroot().itertext()).split())
        assert sum(len("".join(text.split())) for _, _, text in found) <= len(written), path.name
        for moment, screen in ISD.generate_isd_sequence(ttml_reader.to_model(root), is_multithreaded=False):
            showing = "".join(
                "".join(text.split())
                for start, end, text in found
                if start - 0.001 <= moment
                and (moment < end or (has_open_ends and end == pytest.approx(start + 5)))
            )
            for region in screen.iter_regions():
                for text in (one for one in region.dfs_iterator() if isinstance(one, model.Text)):
                    assert "".join(text.get_text().split()) in showing, (path.name, moment)


def test_stl_keeps_the_letters_and_times_of_each_block(shared_data):
    for path in files(shared_data / "subtitles/ebu-stl", "*.stl"):
        data, found = path.read_bytes(), cues(path)
        blocks = [data[start : start + 128] for start in range(1024, len(data), 128)]
        assert len(found) == len(blocks), path.name
        for block, (start, _, text) in zip(blocks, found, strict=True):
            hours, minutes, seconds, frames = block[5:9]
            assert start == pytest.approx(
                (0 if hours == 10 else hours) * 3600 + minutes * 60 + seconds + frames / 25
            )
            assert "".join(text.split()).encode("ascii", "ignore") == bytes(
                byte for byte in block[16:] if 32 < byte < 127
            ), path.name


def test_guides_give_each_distinct_programme_once(shared_data):
    for path in files(shared_data / "feeds/xmltv", "*.xml"):
        slots = {
            (
                one.get("channel"),
                one.get("start"),
                one.get("clumpidx"),
                " ".join(one.findtext("title").split()),
            )
            for one in ElementTree.parse(path).iter("programme")
        }
        assert sorted(item.title for item in items(path)) == sorted(slot[-1] for slot in slots), path.name
    assert (
        items(shared_data / "feeds/xmltv/simple.xml")[0].published.isoformat() == "2001-08-28T23:05:00+00:00"
    )


def test_podlove_chapters(shared_data):
    four = [[0, 187.25, 506, 762.345]]
    assert {
        path.stem: [[chapter.start for chapter in item.chapters] for item in items(path)]
        for path in files(shared_data / "feeds/podlove-psc", "*.xml")
    } == {
        "atomsimplechapter": four,
        "atomsimplechapterexternal": [[]],
        "ignore_multiple_psc_chapters": four,
        "rss2.0simplechapter": four,
        "rss2.0simplechapter2items": [[12, 144], [12, 46]],
        "version_1.0_keyerror": [[0]],
    }


def test_podcast_namespace_examples(shared_data):
    folder = shared_data / "feeds/podcast"
    assert [item.id[-6:] for item in items(folder / "example.xml")] == ["ep0003", "ep0002", "ep0001"]
    assert cues(folder / "example.json") == [(0.5, 2.5, "I am your father."), (2.75, 3, "Nooooo")]
    assert "Podcasting Q&A" in cues(folder / "example.vtt")[2][2]
    transcript = cues(folder / "example.html")
    assert len(transcript) == (folder / "example.html").read_text().count("<p>")
    assert transcript[0][:2] == (0, 53)
    (episode,) = items(folder / "exampleComplex.json")
    assert (episode.title, len(episode.chapters)) == ("Episode 7 - Making Progress", 10)
