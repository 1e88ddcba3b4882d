"""linkedtv profile"""

from typing import Any

import click

from linkedtv.cli.api import viewer_path
from linkedtv.cli.listing import context_option, lang_option
from linkedtv.cli.output import format_option, print_json, print_table, tell
from linkedtv.cli.session import Session


@click.command("profile")
@click.argument("viewer")
@click.option(
    "--top", default=20, show_default=True, type=click.IntRange(1), help="Rows of each sign in the table."
)
@context_option
@lang_option
@format_option("table", "json", "turtle", "krss")
@click.pass_obj
def command(session: Session, /, viewer: str, top: int, output: str, **options: Any) -> None:
    """Show a viewer's profile."""
    path = viewer_path(viewer, "/profile")
    if output in ("turtle", "krss"):
        click.echo(session.api_with_data.text(path, format=output, **options), nl=False)
    elif output == "json":
        print_json(session.api_with_data.get(path, **options))
    else:
        _print_profile(session.api_with_data.get(path, **options), top)


def _print_profile(profile: dict[str, Any], top: int) -> None:
    preferences = profile["preferences"]
    if not preferences:
        tell("Nothing has been learned or stated yet.")
        return
    shown = [entry for entry in preferences if entry["weight"] >= 0][:top]
    shown += [entry for entry in preferences if entry["weight"] < 0][-top:]
    rows = [
        (
            f"{entry['weight']:+.2f}",
            entry["label"],
            entry["source"],
            evidence.get("frequency"),
            evidence.get("last", "")[:10],
        )
        for entry in shown
        for evidence in [entry["evidence"] or {}]
    ]
    rows += [
        (
            f"{rule['weight']:+.2f}",
            " and ".join(named["label"] for named in rule["concepts"]),
            "rule",
            rule["support"],
            "",
        )
        for rule in profile["rules"]
    ]
    print_table(("weight", "concept", "source", "items", "last"), rows)
    if len(shown) < len(preferences):
        tell(f"{len(preferences) - len(shown)} weaker preferences are not shown; see --top.")
