"""Every feature through each interface that offers it, at a usual size and at ten times it, with peak memory.

The usual size is 500 items, programmes of 18 minutes, 20 viewers with 100 events each and one with 100.
Everything is simulated, and goes through a real server on loopback. Linux only.
"""

import argparse
import re
import sys
import time
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import simulated
from measuring import table
from wide import analysis, content, finding, operation, viewers
from wide.site import TURNS, Site

from api_client import about
from linkedtv.batches import batches
from linkedtv.cli.main import main as linkedtv

FILLING = [content.knowledge, content.importing, content.programmes, viewers.events]
AREAS = {
    "editing": [content.reading, content.editing],
    "viewers": [viewers.lists, viewers.profiles, viewers.reacting, viewers.groups, viewers.own_data],
    "finding": [finding.search, finding.related, finding.images, finding.screen_text],
    "analysis": [analysis.sparql, analysis.audience, analysis.evaluation, analysis.interest_rules],
    "operation": [viewers.erasure, operation.accounts, operation.derivation, operation.starting],
}
GROWTH = 10


def run(site, steps):
    """Returns how many steps failed. The others still run."""
    failed = 0
    site.start("Start the server on an empty folder")
    try:
        for step in steps:
            started = time.perf_counter()
            try:
                step(site)
                site.settle()
            except Exception:
                failed += 1
                traceback.print_exc(limit=3)
            print(
                f"{site.items:,} items: {step.__name__}, {time.perf_counter() - started:.0f} s",
                file=sys.stderr,
            )
        site.routes = site.api(None, "GET", "/openapi.json")["paths"]
    finally:
        site.stop()
    return failed


def time_large_start(site, items):
    """The items are as light as can be, since only their number bears on the start."""
    names = simulated.starter_names()
    site.start()
    try:
        for batch in batches(range(items), 10_000):
            stories = [about(f"story-{at}", names[at % len(names)], title=f"Story {at}") for at in batch]
            site.api(None, "POST", "/items", stories)
        for _ in TURNS[:3]:
            site.stop()
            site.start("start")
    finally:
        site.stop()
    timings = site.timings["start", "command"]
    print(
        f"\nA server with {items:,} items is ready in {timings.median:.1f} s (target 5), with {timings.megabytes} MB"
    )


def report(usual, large):
    def milliseconds(seconds):
        return f"{1000 * seconds:,.{int(seconds < 0.01)}f}"

    sizes = (f"{site.items:,} items, ms" for site in (usual, large))
    with table("Feature", "Interface", *sizes, "Growth", "First call, ms", "Peak MB") as row:
        for key, after in large.timings.items():
            if after.seconds and (before := usual.timings[key]).seconds:
                row(
                    *key,
                    *(milliseconds(timings.median) for timings in (before, after)),
                    f"{after.median / before.median:.1f}",
                    milliseconds(after.seconds[0]) if len(after.seconds) > 1 else "",
                    f"{before.megabytes} to {after.megabytes}" if after.megabytes else "",
                )


def command_names(group, above=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        if isinstance(command := group.get_command(context, name), click.Group):
            yield from command_names(command, f"{above}{name} ")
        else:
            yield above + name


def report_untimed(site):
    routes = [
        f"{method.upper()} {path}"
        for path, methods in site.routes.items()
        for method in methods
        if not any(
            sent == method.upper() and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", path), target)
            for sent, target in site.requests
        )
    ]
    print("\nRoutes not timed:", ", ".join(routes))
    print(
        "Commands not timed:",
        ", ".join(name for name in command_names(linkedtv) if name not in site.commands),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="multiplies both sizes; 1 or more")
    parser.add_argument("--seed", type=int, default=7, help="another one gives other inputs")
    parser.add_argument("--only", nargs="+", choices=AREAS, default=list(AREAS))
    parser.add_argument("--start-items", type=int, default=100_000, help="for the large start; 0 skips it")
    options = parser.parse_args()
    steps = [*FILLING, *(step for area in AREAS if area in options.only for step in AREAS[area])]
    sites, failed = [], 0
    for scale in (options.scale, GROWTH * options.scale):
        with TemporaryDirectory() as scratch:
            sites.append(Site(Path(scratch), scale, options.seed))
            failed += run(sites[-1], steps)
    report(*sites)
    if len(options.only) == len(AREAS):
        report_untimed(sites[-1])
    if options.start_items:
        with TemporaryDirectory() as scratch:
            time_large_start(Site(Path(scratch), 1, options.seed), options.start_items)
    sys.exit(f"{failed} steps failed" if failed else 0)


if __name__ == "__main__":
    main()
