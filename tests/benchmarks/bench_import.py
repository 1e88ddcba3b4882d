"""Wall time of `linkedtv import` for 30-minute programmes, into a running server.

The programmes are WebVTT files of Reuters articles at 150 words a minute, with no chapter file, so the time
includes proposing chapters and linking. No text is used twice.
"""

import argparse
import gzip
import json
import shutil
import statistics
import tempfile
import time
from itertools import islice
from pathlib import Path

from tabulate import tabulate

from linkedtv.content.readers.programme import clock
from linkedtv.knowledge.importing import import_dumps
from running import Server, run_linkedtv

DATA = Path(__file__).parents[3] / "shared" / "data"
CUES, CUE_SECONDS, CUE_WORDS = 450, 4, 10
IDLE_SECONDS = 10


def programmes(folder):
    with gzip.open(DATA / "reuters" / "modapte-top10.jsonl.gz", "rt", encoding="utf-8") as file:
        texts = (json.loads(line)["text"].replace("<", "") for line in file)
        words = (word for text in texts if len(text) > 1000 for word in text.split())
        for number in range(100):
            cues = (
                f"{clock(start)}.000 --> {clock(start + CUE_SECONDS)}.000\n{' '.join(islice(words, CUE_WORDS))}\n\n"
                for start in range(0, CUES * CUE_SECONDS, CUE_SECONDS)
            )
            path = folder / f"bulletin-{number}.vtt"
            path.write_text("WEBVTT\n\n" + "".join(cues), encoding="utf-8")
            yield path


def seconds(data, *words):
    start = time.perf_counter()
    run_linkedtv(data, *words)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--knowledge", type=Path, help="an index of the extract; without it, one is built")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        data, files = Path(scratch, "data"), programmes(Path(scratch))
        if options.knowledge:
            shutil.copytree(options.knowledge, data / "knowledge")
        else:
            import_dumps(data / "knowledge", [DATA / "dbpedia"])
        with Server(data):
            at_once = seconds(data, "import", next(files))
        with Server(data):
            time.sleep(IDLE_SECONDS)
            first, *later = (seconds(data, "import", path) for path in islice(files, 10))
            floor = statistics.median(seconds(data, "query", "ASK {}") for _ in range(5))
    rows = [
        ("the first, as soon as the server answers", at_once, ""),
        (f"the first, {IDLE_SECONDS} s after the start", first, "1.00"),
        ("the next nine, median", statistics.median(later), "1.00"),
        ("a command that asks the server next to nothing", floor, "floor"),
    ]
    print(tabulate(rows, ["", "seconds", "target"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
