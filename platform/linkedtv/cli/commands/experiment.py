"""linkedtv experiment"""

from typing import Any
from urllib.parse import quote

import click

from linkedtv.cli.listing import STRATEGIES
from linkedtv.cli.output import format_option, print_json, print_table, tell
from linkedtv.cli.session import Session


@click.group("experiment")
def command() -> None:
    """Split the viewers between strategies, and compare the results."""


@command.command()
@click.argument("name")
@click.argument("arms", nargs=-1, required=True, type=STRATEGIES)
@click.pass_obj
def start(session: Session, name: str, arms: tuple[str, ...]) -> None:
    """Start a split between two or more strategies. The others are compared with the first."""
    session.api.post("/experiments", {"name": name, "arms": arms})
    tell(f"Started. Requests that name no strategy now get one of: {', '.join(arms)}.")


@command.command()
@click.argument("name")
@click.pass_obj
def stop(session: Session, name: str) -> None:
    """End the split."""
    session.api.post(f"/experiments/{quote(name, safe='')}/stop")


@command.command("list")
@click.pass_obj
def list_experiments(session: Session) -> None:
    """List all experiments, newest first."""
    rows = (
        (entry["name"], ", ".join(entry["arms"]), entry["started"][:16], (entry["stopped"] or "running")[:16])
        for entry in session.api.get("/experiments")["experiments"]
    )
    print_table(("name", "arms", "started (UTC)", "stopped"), rows)


@command.command()
@click.argument("name")
@format_option("table", "json")
@click.pass_obj
def results(session: Session, name: str, output: str) -> None:
    """Show each arm's results, with 95% confidence intervals."""
    answer = session.api.get(f"/experiments/{quote(name, safe='')}")
    if output == "json":
        print_json(answer)
        return
    arms = answer["arms"]
    rows = [(arm["strategy"], arm["viewers"] or "under 5", *_cells(arm["measures"])) for arm in arms]
    rows += [
        (f"{arm['strategy']} less {arms[0]['strategy']}", "", *_cells(arm["difference"]))
        for arm in arms
        if arm["difference"]
    ]
    print_table(("arm", "viewers", "mean interest", "positive share"), rows)


def _cells(measures: dict[str, Any] | None) -> list[str]:
    if not measures:
        return ["", ""]
    return [
        "{value:+.3f} ({low:+.3f} to {high:+.3f})".format(**measures[name])
        for name in ("mean_interest", "positive_share")
    ]
