"""Reading speed on generated files, each beside a bare parser that validates nothing. Times are CPU times."""

import argparse
import csv
import json
import resource
import tempfile
import time
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import feedparser
import srt
import webvtt
from tabulate import tabulate
from ttconv.imsc import reader as ttml_reader

from linkedtv.content.readers import Source, read_items
from linkedtv.content.readers.programme import clock
from linkedtv.errors import InputError
from linkedtv.events.history import read_events

LINE = "Der Pegel in Köln stieg über Nacht um zwei Meter"


def seconds(job, repeats=1):
    times = []
    for _ in range(repeats):
        started = time.process_time()
        job()
        times.append(time.process_time() - started)
    return min(times)


def count(records):
    return sum(1 for _ in records)


def write_history(folder, size):
    with (folder / "h.jsonl").open("w") as lines, (folder / "h.csv").open("w") as table:
        table.write("viewer,item,action,value,time\n")
        for number in range(size):
            moment = f"2024-07-01T{clock(number % 86400)}Z"
            event = {
                "viewer": f"v{number % 999}",
                "item": f"i{number}",
                "action": "rate",
                "value": 0.5,
                "time": moment,
            }
            lines.write(json.dumps(event) + "\n")
            table.write(",".join(map(str, event.values())) + "\n")


def history_rows(size):
    peers = {
        "h.jsonl": ("json.loads", lambda file: map(json.loads, file)),
        "h.csv": ("DictReader", csv.DictReader),
    }
    with tempfile.TemporaryDirectory() as folder:
        write_history(Path(folder), size)
        for name, (peer, parse) in peers.items():
            path = Path(folder) / name
            ours = seconds(lambda path=path: count(read_events(path)))
            with path.open() as file:
                yield (
                    f"{size:,} events, {path.suffix}",
                    ours,
                    peer,
                    seconds(lambda parse=parse: count(parse(file))),
                )


def content_files(cues=3600, entries=1000):
    spans = [(clock(3 * at), clock(3 * at + 2), f"{LINE} {at}") for at in range(cues)]
    subrip = "".join(
        f"{at}\n{start},000 --> {end},000\n{text}\n\n" for at, (start, end, text) in enumerate(spans, 1)
    )
    paragraphs = "".join(f'<p begin="{start}.000" end="{end}.000">{text}</p>' for start, end, text in spans)
    ttml = f'<tt xmlns="http://www.w3.org/ns/ttml" xml:lang="de"><body><div>{paragraphs}</div></body></tt>'
    entry = "<item><guid>g{0}</guid><title>{1}</title><pubDate>Mon, 01 Jul 2024 10:00:00 GMT</pubDate></item>"
    feed = f'<rss version="2.0"><channel>{"".join(entry.format(at, LINE) for at in range(entries))}</channel></rss>'
    return [
        ("3 hours of SRT", subrip, "srt", lambda data: count(srt.parse(data.decode()))),
        ("3 hours of WebVTT", "WEBVTT\n\n" + subrip.replace(",", "."), "webvtt-py", webvtt_texts),
        (
            "3 hours of TTML",
            ttml,
            "ttconv",
            lambda data: ttml_reader.to_model(ElementTree.parse(BytesIO(data))),
        ),
        (f"RSS, {entries:,} entries", feed, "feedparser", lambda data: feedparser.parse(BytesIO(data))),
    ]


def webvtt_texts(data):
    return [caption.text for caption in webvtt.from_string(data.decode())]


def content_rows():
    for label, text, peer, parse in content_files():
        data = text.encode()
        ours = seconds(lambda data=data: read_items(Source("file", data)), 3)
        yield label, ours, peer, seconds(lambda data=data, parse=parse: parse(data), 3)


def webvtt_conformance(folder):
    def ours(path):
        try:
            return sum(len(item.cues) for item in read_items(Source.from_path(path)).items)
        except InputError:
            return 0

    def theirs(path):
        return len(webvtt.from_string(path.read_text("utf-8-sig")))

    expected = json.loads((folder / "expected-cue-counts.json").read_text())
    right = [sum(read(folder / name) == cues for name, cues in expected.items()) for read in (ours, theirs)]
    return (
        f"Web platform tests with the right cue count, of {len(expected)}: {right[0]}; webvtt-py {right[1]}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[3] / "shared" / "data")
    arguments = parser.parse_args()
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    rows = list(history_rows(arguments.events))
    growth = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    print(tabulate([*rows, *content_rows()], ["file", "seconds", "bare parser", "seconds"], floatfmt=".3f"))
    print(f"Peak memory grew by {growth:.0f} MB while reading events")
    if (folder := arguments.data / "subtitles/wpt-webvtt").is_dir():
        print(webvtt_conformance(folder))


if __name__ == "__main__":
    main()
