"""linkedtv interest"""

from typing import Any

import click

from linkedtv.cli.output import counted, format_option, print_json, print_table, tell
from linkedtv.cli.session import Session


@click.group("interest")
def command() -> None:
    """See and change how actions become interest."""


@command.command("show")
@format_option("table", "json")
@click.pass_obj
def show(session: Session, output: str) -> None:
    """Show the interest table in force, and any deployed rules."""
    table, deployed = session.api.get("/interest-table"), session.api.get("/interest-rules")
    if output == "json":
        print_json(table | deployed)
        return
    columns = ("action", "value", "kind", "change")
    print_table(columns, ([entry[column] for column in columns] for entry in table["entries"]))
    if deployed["rules"]:
        click.echo("\nThese deployed rules stand in for the table's clues and attention:\n")
        _print_rules(deployed, output)


@command.command("evaluate")
@click.option("--folds", default=10, show_default=True, type=click.IntRange(2, 20))
@format_option("table", "json")
@click.pass_obj
def evaluate(session: Session, folds: int, output: str) -> None:
    """Cross-validate the interest classifiers on what viewers have judged."""
    found = session.api.get("/interest-rules/evaluation", folds=folds)
    if output == "json":
        print_json(found)
        return
    print_table(("classifier", "MAE"), ((name, f"{error:.3f}") for name, error in found["mae"].items()))
    tell(
        f"From {counted(found['labelled'], 'labelled pseudo-shot')} of {counted(found['viewers'], 'viewer')}."
    )


@command.command("learn")
@format_option("table", "json")
@click.pass_obj
def learn(session: Session, output: str) -> None:
    """Show the rules that the stored observations give, and change nothing."""
    _print_rules(session.api.get("/interest-rules/learned"), output)


@command.command("deploy")
@format_option("table", "json")
@click.pass_obj
def deploy(session: Session, output: str) -> None:
    """Learn the rules, and use them in place of the table's clues."""
    _print_rules(session.api.post("/interest-rules"), output)
    session.api.settle()
    tell("Deployed, and all profiles follow. Run `linkedtv train` to refit the audience model too.")


@command.command("undeploy")
@click.pass_obj
def undeploy(session: Session) -> None:
    """Let the table's clues count again."""
    session.api.call("DELETE", "/interest-rules")
    session.api.settle()
    tell("The interest table is in force.")


def _print_rules(found: dict[str, Any], output: str) -> None:
    if output == "json":
        print_json(found)
    else:
        rows = ((rule["support"], f"{rule['confidence']:.2f}", rule["sentence"]) for rule in found["rules"])
        print_table(("support", "confidence", "rule (the first match decides)"), rows)
