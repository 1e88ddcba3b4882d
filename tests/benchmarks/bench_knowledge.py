"""Importing and opening the knowledge index: the DBpedia extract, and generated dumps of any size.

Each step runs in a process of its own, so that its peak memory is its own. The full size is
`--labels 16000000`, whose index alone takes about 3 GB of disk.
"""

import argparse
import bz2
import gzip
import multiprocessing
import random
import resource
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from pyoxigraph import RdfFormat, parse
from tabulate import tabulate

from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.importing import import_dumps
from linkedtv.knowledge.iris import DBO, DBR

DATA = Path(__file__).parents[3] / "shared" / "data"
LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvwz" for vowel in "aeiou"]
PREFIXES = ["b", "s", "m", "ma", "be", "new", "ber", "ange", "san f", "zu"]


def title(number):
    """A different name for each number, in no order."""
    number = number * 2654435761 % 80**6
    parts = [SYLLABLES[number // 80**place % 80] for place in range(6)]
    return f"{''.join(parts[:3])}_{''.join(parts[3:])}".title()


def generate(folder, labels):
    """As in English DBpedia, most labels are those of redirects, and links favour a few pages."""
    chance, articles = random.Random(1), labels * 2 // 5
    with ExitStack() as stack:
        files = {
            name: stack.enter_context(gzip.open(folder / f"{name}.gz", "wt", compresslevel=1))
            for name in ("labels.ttl", "redirects.ttl", "types.ttl", "objects.ttl", "pairCounts.tsv")
        }
        for number in range(labels):
            name, known = title(number), DBR + title(int(articles * chance.random() ** 4))
            files["labels.ttl"].write(f'<{DBR}{name}> {LABEL} "{name.replace("_", " ")}"@en .\n')
            if number >= articles:
                files["redirects.ttl"].write(f"<{DBR}{name}> <{DBO}wikiPageRedirects> <{known}> .\n")
                continue
            files["types.ttl"].write(f"<{DBR}{name}> {TYPE} <{DBO}{chance.choice(['Person', 'City'])}> .\n")
            files["objects.ttl"].write(f"<{DBR}{name}> <{DBO}related> <{known}> .\n")
            files["pairCounts.tsv"].write(f"{name.partition('_')[0]}\t{known}\t{chance.randint(2, 500)}\n")


def parse_only(dumps):
    for path in dumps.glob("*.[nt]t*.bz2"):
        with bz2.open(path) as file:
            for _ in parse(file, RdfFormat.N_TRIPLES):
                pass


def import_only(folder, dumps):
    import_dumps(folder, [dumps])


def open_only(folder):
    KnowledgeBase(folder).describe("dbr:Berlin")


def suggest_milliseconds(folder):
    knowledge = KnowledgeBase(folder)
    knowledge.describe("dbr:Berlin")
    return statistics.median(measure(knowledge.suggest, prefix)[1] for prefix in PREFIXES) * 1000


def measure(work, *arguments):
    wall, cpu = time.perf_counter(), time.process_time()
    work(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return time.perf_counter() - wall, time.process_time() - cpu, peak


def apart(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, work, *arguments).result()


def index_rows(name, folder, dumps, target):
    yield f"{name}: import", *apart(import_only, folder, dumps), target
    yield f"{name}: open, and describe one entity", *apart(open_only, folder), "1 s, 300 MB"
    size = sum(path.stat().st_size for path in folder.glob("*.sqlite")) / 1e6
    print(f"{name}: {size:,.0f} MB on disk; suggestions take a median {suggest_milliseconds(folder):.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=int, default=300_000, help="the size of the generated dumps")
    parser.add_argument("--no-extract", action="store_true")
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        if not options.no_extract:
            rows.append(("extract: unpack and parse only", *apart(parse_only, DATA / "dbpedia"), "floor"))
            rows += index_rows("extract", Path(scratch, "extract"), DATA / "dbpedia", "60 s")
            films = apart(import_only, Path(scratch, "extract"), DATA / "movies" / "facts.nt.gz")
            rows.append(("film facts: import over the extract", *films, "2 s"))
        dumps = Path(scratch, "dumps")
        dumps.mkdir()
        generate(dumps, options.labels)
        rows += index_rows(f"{options.labels:,} labels", Path(scratch, "generated"), dumps, "2,000 MB")
    print(tabulate(rows, ["", "seconds", "CPU seconds", "peak MB", "target"], floatfmt=".1f"))


if __name__ == "__main__":
    main()
