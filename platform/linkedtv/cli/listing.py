"""The options and the output that the commands for lists share."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from linkedtv.cli.output import print_csv, print_json, print_table, shortened

SHARE = click.FloatRange(0, 1)
STRATEGIES = click.Choice(["default", "lifr", "popular"])
NAMED_REASONS = {"table": 3, "json": 5, "csv": 0}

_PREFIXES = {"similar": "like ", "blocked": "blocked: "}

lang_option = click.option(
    "--lang", default="en", show_default=True, help="The language of labels: en or de."
)
top_option = click.option("--top", default=10, show_default=True, type=click.IntRange(1))
context_option = click.option(
    "--context",
    multiple=True,
    metavar="NAME:VALUE",
    help="Such as company:alone or scope:work; may be repeated.",
)


def _together[Command: Callable[..., Any]](
    *options: Callable[[Command], Command],
) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def scoring_options[Command: Callable[..., Any]](command: Command) -> Command:
    return _together(
        context_option,
        click.option(
            "--strategy", type=STRATEGIES, help="Otherwise the viewer's arm of a running experiment."
        ),
        click.option("--personalization", type=SHARE, default=1.0, help="0 ignores the viewer's taste."),
        lang_option,
    )(command)


def filter_options[Command: Callable[..., Any]](command: Command) -> Command:
    return _together(
        click.option("--kind", multiple=True, help="Only items of this kind; may be repeated."),
        click.option("--language", multiple=True, help="Only items in this language; may be repeated."),
    )(command)


def read_ids(path: Path) -> dict[str, str]:
    """Each id, with the place where it stands."""
    from linkedtv.content.readers import Source

    lines = enumerate(Source.from_path(path).text.splitlines(), 1)
    return {line.strip(): f"{path}, line {number}" for number, line in lines if line.strip()}


def print_items(answer: dict[str, Any], output: str, flags: Sequence[str] = ()) -> None:
    """One list. `flags` names the fields of its items that get a column."""
    if output == "json":
        print_json(answer)
    elif output == "csv":
        rows = (
            (item["id"], round(item["score"], 6), *(int(item[flag]) for flag in flags))
            for item in answer["items"]
        )
        print_csv(("item", "score", *flags), rows)
    else:
        cells = (
            (*("yes" if item[flag] else "no" for flag in flags), *item_cells(item))
            for item in answer["items"]
        )
        print_table((*flags, "score", "item", "title", "reasons"), cells)


def item_cells(item: dict[str, Any]) -> Iterable[str]:
    reasons = [
        f"{_PREFIXES.get(reason['kind'], '')}{reason['label']} {reason['contribution']:+.2f}"
        for reason in item["reasons"]
        if reason["kind"] != "other" and abs(reason["contribution"]) >= 0.005
    ]
    because = ", ".join(["(explored)"] * item["explored"] + reasons)
    return f"{item['score']:+.2f}", item["id"], shortened(item["title"]), because
