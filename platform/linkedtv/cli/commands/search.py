"""linkedtv search"""

from typing import Any

import click

from linkedtv.cli.listing import SHARE, context_option, filter_options, lang_option, print_items, top_option
from linkedtv.cli.output import counted, format_option, print_table, shortened, tell
from linkedtv.cli.session import Session

_LEAD = 20


@click.command("search")
@click.argument("words", nargs=-1)
@click.option("--viewer", metavar="ID", help="Personalize for this viewer.")
@click.option("--personalization", type=SHARE, help="From 0 to 1. By default more for vague words.")
@click.option("--new", is_flag=True, help="Only what is recent and unseen.")
@click.option("--topic", multiple=True, help="Only items under this concept; may be repeated.")
@filter_options
@top_option
@click.option("--offset", default=0, type=click.IntRange(0), help="Skip so many results.")
@context_option
@lang_option
@format_option("table", "json", "csv")
@click.pass_obj
def command(session: Session, /, words: tuple[str, ...], output: str, **options: Any) -> None:
    """Search published content by words and concepts. Without words, browse it."""
    answer = session.api_with_data.get("/search", q=" ".join(words), **options)
    if answer["loose"] and answer["items"]:
        tell("Nothing has all of these words; these come closest.")
    if output != "table":
        print_items(answer, output)
        return
    print_table(("score", "item", "title", "seconds", "match"), map(_cells, answer["items"]))
    tell(("" if answer["complete"] else "At least ") + counted(answer["total"], "result"))


def _cells(item: dict[str, Any]) -> tuple[object, ...]:
    snippet = item["snippet"]
    concepts = ", ".join(named["label"] for named in item["concepts"])
    seconds = None if item["position"] is None else round(item["position"])
    match = _around(snippet["text"], snippet["marks"][0][0]) if snippet["marks"] else concepts
    return f"{item['score']:.2f}", item["id"], shortened(item["title"]), seconds, match


def _around(text: str, mark: int) -> str:
    """From a whole word shortly before the mark."""
    start = (text.find(" ", mark - _LEAD, mark) + 1 or mark) if mark > _LEAD else 0
    return shortened("…" * (start > 0) + text[start:], 70)
