"""linkedtv check"""

import click

from linkedtv.cli.output import counted, format_option, print_json, print_table, tell
from linkedtv.cli.session import Session
from linkedtv.upkeep.existing import require_existing


@click.command("check")
@format_option("table", "json")
@click.pass_obj
def command(session: Session, output: str) -> None:
    """Validate all data against the SHACL shapes and the violation queries. Exits with 1 if there are defects."""
    require_existing(session.folder)
    findings = session.api.post("/check")
    defects, columns = findings["defects"], ("check", "subject", "cause")
    if output == "json":
        print_json(findings)
    elif defects:
        print_table(columns, ([defect[column] for column in columns] for defect in defects))
    if defects:
        raise click.ClickException(
            f"{'more than ' * findings['more']}{counted(len(defects), 'defect')} found"
        )
    tell("No defects found.")
