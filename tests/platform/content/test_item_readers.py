"""Items from JSON, text, tables, feeds, guides and pages."""

import json
import zipfile
from datetime import UTC, datetime, time, timedelta
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from linkedtv.content.readers import ReadOptions, Source, read_items
from linkedtv.content.readers.article import read_article
from linkedtv.errors import InputError, TooLargeError, UnavailableError

FEED = """<rss version="2.0" xmlns:podcast="https://podcastindex.org/namespace/1.0"><channel>
<link>https://news.example/</link><language>de-DE</language>
<item><guid isPermaLink="false">17</guid><title>Flut &amp; Sturm</title><link>/flut</link>
<pubDate>Mon, 01 Jul 2024 10:00:00 CEST</pubDate>
<description>&lt;p&gt;Köln&lt;/p&gt;&lt;p&gt;Bonn&lt;script&gt;x()&lt;/script&gt;&lt;/p&gt;</description>
<enclosure url="https://news.example/a.mp3" type="audio/mpeg"/>
<podcast:transcript url="https://news.example/en.vtt" type="text/vtt" language="en"/>
<podcast:transcript url="https://news.example/de.vtt" type="text/vtt"/>
<podcast:chapters url="https://news.example/c.json" type="application/json+chapters"/>
</item></channel></rss>"""
GUIDE = '<tv>\n<programme start="20240701201500" channel="one"><title>Köln</title><desc>Am Rhein</desc></programme></tv>'
STORY = "The river rose by two metres overnight, and the city closed three bridges to traffic on Monday. "
PAGE = """<html lang="en"><head><title>Flood</title>
<meta property="article:published_time" content="2024-07-01T10:00:00+02:00"></head>
<body><nav><a href="/">Home</a></nav><article><p>{}</p></article><footer>Imprint</footer></body></html>"""
LAUGHS = '<!DOCTYPE r [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]>'


def read(name, content, **options):
    return read_items(
        Source(name, content.encode() if isinstance(content, str) else content), ReadOptions(**options)
    )


def workbook(rows, formats=()):
    book, file = Workbook(), BytesIO()
    for row in rows:
        book.active.append(row)
    for cell, number_format in formats:
        book.active[cell].number_format = number_format
    book.save(file)
    return file.getvalue()


def archive(content):
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/sharedStrings.xml", content)
    return file.getvalue()


def test_json_lines_have_places_and_notes():
    reading = read(
        "n.jsonl", '{"id": 1, "author": "x"}\n\n{"id": "b", "draft": null}\n{"id": "b"}\n', lang="de"
    )
    assert [(item.id, item.lang) for item in reading.items] == [("1", "de"), ("b", "de")]
    assert reading.places == ["n.jsonl, line 1", "n.jsonl, line 3"]
    assert reading.notes == [
        "n.jsonl, line 4: skipped, because it repeats n.jsonl, line 3",
        "n.jsonl: ignored the fields 'author'",
    ]


@given(st.lists(st.text(), min_size=1, max_size=4), st.sampled_from([None, 2]))
def test_json_text_arrives_unchanged(texts, indent):
    records = [{"id": number, "text": text} for number, text in enumerate(texts)]
    for document in (records, {"items": records}):
        reading = read("a.json", json.dumps(document, indent=indent, ensure_ascii=False))
        assert [item.text for item in reading.items] == texts


def test_a_text_file_is_one_article_even_if_it_mentions_times():
    (item,) = read("flood.txt", f"Flood\n\n{STORY}\n\nIt began at 10:30\n\x1b[0mKöln").items
    assert (item.id, item.title, item.kind, item.chapters) == ("flood", "Flood", "article", [])
    assert item.text.endswith("Köln")


@pytest.mark.parametrize(
    "content",
    [
        'id,title,published,draft,entities\n7,"Köln, Bonn",2024-07-01 10:00,true,dbr:Cologne dbr:Bonn\n',
        "sep=;\r\nID;Überschrift;Datum;Entwurf;Entitäten;;\r\n;;;;;;\r\n"
        "7;Köln, Bonn;1.7.2024 10:00;ja;dbr:Cologne|dbr:Bonn;;\r\n".encode("cp1252"),
        "Id\tTitle\tDate\tDraft\tEntities\n7\tKöln, Bonn\t1. Juli 2024, 10:00 Uhr\tx\tdbr:Cologne, dbr:Bonn".encode(
            "utf-16"
        ),
        workbook(
            [
                ["Export"],
                ["id", "title", "published", "draft", "entities"],
                [7.0, "Köln, Bonn", datetime(2024, 7, 1, 10), True, "dbr:Cologne;dbr:Bonn"],
            ]
        ),
    ],
    ids=["clean", "german", "unicode text", "xlsx"],
)
def test_item_tables_read_alike(content):
    (item,) = read("a.csv", content, timezone="Europe/Berlin").items
    assert (item.id, item.title, item.draft) == ("7", "Köln, Bonn", True)
    assert item.published == datetime(2024, 7, 1, 8, tzinfo=UTC)
    assert [entity.iri for entity in item.entities] == ["dbr:Cologne", "dbr:Bonn"]


def test_a_rundown_typed_into_excel_as_minutes_and_seconds():
    rows = [
        ["Start", "Title"],
        [time(0, 0, 20), "a"],
        [time(1, 30), "b"],
        [timedelta(hours=25, minutes=30), "c"],
    ]
    (item,) = read("show.xlsx", workbook(rows, [("A3", "h:mm")])).items
    assert [chapter.start for chapter in item.chapters] == [20, 90, 1530]


def test_the_total_below_a_rundown_is_no_chapter():
    reading = read("show.csv", "Titel;Dauer\nTotal verregnet;1:30\nWetter;0:30\nGesamt:;2:00\n")
    assert [chapter.title for chapter in reading.items[0].chapters] == ["Total verregnet", "Wetter"]
    assert "show.csv, line 4: skipped the row of totals" in reading.notes


def test_a_feed_entry_and_the_files_that_it_links_to():
    files = {
        "https://news.example/de.vtt": b"WEBVTT\n\n00:01.000 --> 00:09.000\nHallo",
        "https://news.example/c.json": b'{"chapters": [{"startTime": 0, "title": "Flut"}]}',
    }
    reading = read("feed", FEED, fetch=lambda url: Source(url, files[url]))
    (item,) = reading.items
    assert (item.id, item.title, item.text) == ("news.example-17", "Flut & Sturm", "Köln\nBonn")
    assert (item.url, item.media, item.lang) == (
        "https://news.example/flut",
        "https://news.example/a.mp3",
        "de-de",
    )
    assert item.published == datetime(2024, 7, 1, 8, tzinfo=UTC)
    assert (item.cues[0].text, item.chapters[0].end) == ("Hallo", 9)
    assert (reading.places, reading.notes) == (["feed, line 3"], [])


def test_links_that_are_not_or_cannot_be_fetched_are_noted():
    def fail(url):
        raise UnavailableError("timed out")

    assert sum("did not fetch" in note for note in read("feed", FEED).notes) == 2
    assert "c.json: timed out" in read("feed", FEED, fetch=fail).notes[-1]


def test_a_feed_with_a_stray_ampersand_keeps_its_text():
    reading = read("feed", FEED.replace("&amp;", "&"))
    assert reading.items[0].title == "Flut & Sturm"
    assert "not well-formed" in reading.notes[0]


def test_a_declared_encoding_is_honoured():
    text = '<?xml version="1.0" encoding="windows-1251"?>' + GUIDE.replace("Köln", "Новости")
    assert read("tv.xml", text.encode("cp1251")).items[0].title == "Новости"


def test_a_guide_without_zones_takes_the_given_one_or_says_so():
    (item,) = read("tv.xml", GUIDE, timezone="Europe/Berlin").items
    assert (item.id, item.text, item.expires) == ("one-20240701T181500Z-köln", "Am Rhein", None)
    assert "taken as UTC" in read("tv.xml", GUIDE).notes[0]


def test_an_article_is_its_main_text():
    item = read_article(Source("page", PAGE.format(STORY * 3).encode()), "https://news.example/flood")
    assert (item.id, item.title, item.lang) == ("https://news.example/flood", "Flood", "en")
    assert item.text == (STORY * 3).strip()
    assert item.published == datetime(2024, 7, 1, 8, tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.jsonl",
            '{"id": "a"}\n{"id": "a", "title": "x"}',
            "line 2: the id 'a' already names a different item",
        ),
        ("a.jsonl", '{"id": "a"}\n{"id": "b",}\n', "line 2: the record is not valid JSON"),
        ("a.jsonl", '{"id": "a", "titel": "x"}', "line 1: .*did you mean 'title'"),
        ("a.json", '[{"id": "a"}', "not closed"),
        ("a.json", '{"id": ' + "[" * 100_000, "nested too deeply"),
        ("a.csv", "name,size\nx,1\n", "needs a header row .*found: name"),
        ("a.csv", "id,title\n1,Köln, Bonn\n", "line 2: has more cells"),
        ("a.csv", 'id,title\n1,"Köln\n2,Bonn\n3,Kiel\n', "line 2: a quotation mark is not closed"),
        ("a.csv", 'id,title\n1,"Köln\n2, Bonn\n', "line 2: a quotation mark is not closed"),
        ("a.csv", "id,title,Title\n1,a,b\n", "two columns"),
        ("a.csv", "id;title\n1,23457E+15;a\n", "format the column as text"),
        ("a.csv", "id,published\n1,01/02/2024\n", "line 2: published: .*day or the month first"),
        ("a.xlsx", archive(b"0" * 20_000_000), "would unpack to 19 MB"),
        ("a.xlsx", archive(LAUGHS), "declares XML entities"),
        ("a.xlsx", workbook([["id"]])[:500], "not a readable xlsx"),
        ("a.xml", LAUGHS + FEED, "declares XML entities"),
        ("a.xml", (LAUGHS + GUIDE).encode("utf-16"), "declares XML entities"),
        (
            "a.xml",
            '<!DOCTYPE tv SYSTEM "xmltv.dtd">' + GUIDE.replace("ö", "&ouml;"),
            "line 2: .*'ouml' not defined",
        ),
        ("a.xml", FEED[:-30], "not well-formed"),
        ("a.xml", GUIDE.replace("title>", "x>"), "line 2: XMLTV requires"),
        ("a.xml", "<opml/>", "root <opml>"),
        ("a.html", PAGE.format("We use cookies to improve this site. " + STORY), "only a notice"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "",
)
def test_faults_name_their_place_and_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_options_for_one_item_are_refused_for_several():
    assert read("a.jsonl", '{"id": "a"}', id="b", title="T").items[0].id == "b"
    with pytest.raises(InputError, match="holds 2 items"):
        read("a.jsonl", '{"id": "a"}\n{"id": "b"}', media="/a.mp4")


def test_oversized_and_missing_files_are_refused(tmp_path):
    with pytest.raises(TooLargeError, match="larger than 16 MB"):
        read("a.vtt", b"WEBVTT\n" + b"a" * 2**24)
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(TooLargeError, match="larger than 256 MB"):
        Source.from_path(tmp_path / "big.json")
    with pytest.raises(InputError, match="cannot be read"):
        Source.from_path(tmp_path / "none.json")
