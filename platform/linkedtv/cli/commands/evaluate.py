"""linkedtv evaluate"""

from pathlib import Path
from typing import Any

import click

from linkedtv.cli.output import format_option, print_json, print_table, tell
from linkedtv.cli.session import Session
from linkedtv.errors import InputError
from linkedtv.evaluation.results import Evaluation, StrategyResult


@click.command("evaluate")
@click.option(
    "--split",
    type=click.Choice(["viewer", "global"]),
    default="viewer",
    show_default=True,
    help="Cut each viewer's history, or all of them at one moment.",
)
@click.option(
    "--held-out",
    default=0.2,
    show_default=True,
    type=click.FloatRange(0.01, 0.9),
    help="The share to predict.",
)
@click.option(
    "--top", default=10, show_default=True, type=click.IntRange(1, 1000), help="The length of a list."
)
@click.option(
    "--viewers", default=2000, show_default=True, type=click.IntRange(1), help="Test at most so many."
)
@click.option(
    "--report",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    metavar="FILE.html",
    help="Also write a page with plots.",
)
@format_option("table", "json")
@click.pass_obj
def command(session: Session, /, report: Path | None, output: str, **plan: Any) -> None:
    """Replay the history, and measure the strategies beside baselines."""
    found = session.api_with_data.get("/evaluation", **plan)
    evaluation = Evaluation(
        **found | {"strategies": [StrategyResult(**each) for each in found["strategies"]]}
    )
    if output == "json":
        print_json(found)
    else:
        print_table(*evaluation.table())
        tell(evaluation.summary)
    if report:
        _write_report(evaluation, report)


def _write_report(evaluation: Evaluation, path: Path) -> None:
    from linkedtv.evaluation.report import report_page

    page = report_page(evaluation)
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}); check the path") from error
    tell(f"Wrote {path}.")
