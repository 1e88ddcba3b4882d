"""linkedtv related"""

import sys
from collections import deque
from typing import Any
from urllib.parse import quote

import click

from linkedtv.cli.listing import filter_options, lang_option, print_items, top_option
from linkedtv.cli.output import format_option, print_json, print_table, shortened
from linkedtv.cli.session import Session

_LIVE_LINES = 12


@click.command("related")
@click.argument("item", required=False)
@click.option("--position", type=click.FloatRange(0), metavar="SECONDS", help="A moment of the programme.")
@click.option("--text", help="Relate to these words in place of an item's.")
@click.option("--live", is_flag=True, help="Read subtitles from standard input, and answer after each line.")
@top_option
@filter_options
@lang_option
@format_option("table", "json", "csv", "xlime")
@click.pass_obj
def command(
    session: Session, /, item: str | None, text: str | None, live: bool, output: str, **options: Any
) -> None:
    """List articles, posts and programmes related to an item, a moment or some text."""
    options["format"] = "xlime" if output == "xlime" else "json"
    if live:
        latest: deque[str] = deque(maxlen=_LIVE_LINES)
        for line in filter(str.strip, sys.stdin):
            latest.append(line)
            _print(
                session.api_with_data.post("/related", {"text": "".join(latest), "item": item, **options}),
                output,
            )
            sys.stdout.flush()
    elif text is not None:
        _print(session.api_with_data.post("/related", {"text": text, "item": item, **options}), output)
    elif item:
        _print(session.api_with_data.get(f"/related/{quote(item, safe='')}", **options), output)
    else:
        raise click.UsageError("name an item, or give --text or --live")


def _print(answer: dict[str, Any], output: str) -> None:
    if output == "xlime":
        print_json(answer)
    elif output != "table":
        print_items(answer, output)
    else:
        rows = (
            (f"{item['score']:.2f}", item["id"], item["kind"], shortened(item["title"]), ", ".join(shared))
            for item in answer["items"]
            for shared in [[named["label"] for named in item["concepts"]]]
        )
        print_table(("score", "item", "kind", "title", "shared"), rows)
