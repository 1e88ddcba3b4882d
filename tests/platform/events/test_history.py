"""Event history from files."""

import json
import tracemalloc
from datetime import UTC, date, datetime, time

import pytest
from openpyxl import Workbook

from linkedtv.errors import InputError
from linkedtv.events.history import read_events
from linkedtv.events.model import Event

RECORDS = [
    {"viewer": "Jörg", "item": "7", "action": "rate", "value": -0.5, "time": "2024-07-01T18:15:00Z"},
    {"viewer": "007", "item": "b", "action": "thumbs_up", "position": 75.5, "context": {"place": "home"}},
]
HEADER = "viewer,item,action,value,time,position\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "history"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [event for _, event in read_events(path, **options)]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "\r\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS),
        json.dumps(RECORDS, indent=2).replace("thumbs_up", "THUMBS_UP"),
        "viewer,item,action,value,time,position,context\nJörg,7,rate,-0.5,2024-07-01 20:15,,\n"
        '007,b,thumbs_up,,,75.5,"{""place"": ""home""}"\n',
        "Verlauf Juli\r\n\r\nNutzer-ID;Beitrag;Aktion;Wert;Datum;Uhrzeit;Position (s);Kontext: place\r\n"
        "Jörg;7;Rate;-0,5;01.07.24;20:15;;\r\n;;;;;;;\r\n007;b;Thumbs Up;;;;1:15,5;Home\r\n",
    ],
    ids=["lines", "array", "csv", "german csv"],
)
def test_every_form_gives_the_same_events(read, text, encoding):
    assert read(text.encode(encoding), timezone="Europe/Berlin") == [Event(**record) for record in RECORDS]


def test_every_sheet_of_a_workbook_is_read_or_noted(tmp_path):
    book, path, notes = Workbook(), tmp_path / "h.xlsx", []
    book.active.append(["Read me"])
    for title in ("July", "August"):
        sheet = book.create_sheet(title)
        sheet.append(["User", "Item", "Action", "Date", "Time", "Browser"])
        sheet.append([1, 7.0, "PLAY", date(2024, 7, 1), time(20, 15), "x"])
    book.save(path)
    places, events = zip(*read_events(path, notes=notes), strict=True)
    assert places == (f"{path}, sheet 'July', row 2", f"{path}, sheet 'August', row 2")
    assert events[0] == Event(viewer="1", item="7", action="play", time="2024-07-01T20:15Z")
    assert all(word in " ".join(notes) for word in ("sheet 'Sheet': skipped", "'Browser'", "taken as UTC"))


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-07-25T20:15:00+02:00",
        "25.07.2024 20:15",
        "25.07.2024 20:15 Uhr",
        "7/25/2024 8:15 PM",
        "25/07/2024 20:15",
        "2024/07/25 20:15",
        "Thu, 25 Jul 2024 20:15:00 CEST",
        "Thu Jul 25 2024 20:15:00 GMT+0200 (Central European Summer Time)",
        "Donnerstag, 25. Juli 2024 um 20:15",
        "20240725201500",
        "1721931300",
        "1721931300000",
        "45498.84375",
    ],
)
def test_spellings_of_a_time(read, spelling):
    (event,) = read(f'{HEADER}a,b,play,,"{spelling}"', timezone="Europe/Berlin")
    assert event.time == datetime(2024, 7, 25, 18, 15, tzinfo=UTC)


def test_the_order_of_day_and_month_comes_from_the_option_or_a_later_row(read):
    row = HEADER + "a,b,play,,01/02/2024\n"
    assert read(row, dayfirst=True)[0].time.month == 2
    assert read(row, dayfirst=False)[0].time.month == 1
    assert read(row + "a,b,play,,13/02/2024\n")[0].time.month == 2


def test_a_decimal_point_between_semicolons_needs_a_witness(read):
    row = "viewer;item;action;position\na;b;play;1.234\n"
    assert read(row + "a;b;play;2.5\n")[0].position == 1.234
    with pytest.raises(InputError, match="thousands or a decimal"):
        read(row)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,b,play\na,b,dance", "line 3: action"),
        ("a,b,stars,6", "line 2: value"),
        ("a,b,rate,0,5,,1", "line 2: has more cells"),
        ("a,,play", "line 2: item"),
        ("a,#N/A,play", "line 2: a cell holds a spreadsheet error"),
        ("a,b,play,,01/02/2024", "day or the month first"),
        ("a,b,play,,13/02/2024\na,b,play,,02/13/2024", "line 3: time: .*no month 13"),
        ("a,b,play,," + "1" * 100_000 + "x", "not a full date"),
        ("a,b,play,,2024-03-01 20:15:" + "9" * 30, "not a full date"),
        ("a,b,play,,20:15", "not a full date"),
        ("a,b,play,,31.02.2024", "not a full date"),
        ("a,b,play,,2024-07-25 20:15 IST", "unknown time zone"),
    ],
    ids=lambda value: value[:30],
)
def test_faults_name_their_line_and_cause(read, rows, message):
    with pytest.raises(InputError, match=message):
        read(HEADER + rows)


def test_an_unknown_time_zone_is_refused(read):
    with pytest.raises(InputError, match="unknown time zone 'Berlin'"):
        read(HEADER, timezone="Berlin")


@pytest.mark.parametrize("separator", ["\n", ","])
def test_large_files_stream_and_their_encoding_may_show_late(tmp_path, separator):
    path, record = tmp_path / "h.json", json.dumps(RECORDS[1] | {"padding": "x" * 20_000})
    last = json.dumps(RECORDS[0], ensure_ascii=False)
    path.write_bytes(f"[{separator.join([record] * 1500)},{last}]".encode("cp1252"))
    tracemalloc.start()
    viewers = [event.viewer for _, event in read_events(path)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert viewers == ["007"] * 1500 + ["Jörg"]
    assert peak < path.stat().st_size / 2
